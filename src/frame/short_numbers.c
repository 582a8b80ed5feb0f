#include "frame/short_numbers.h"

#ifdef __x86_64__
#include <immintrin.h>

#include "base/decimal.h"
#include "frame/spelling.h"

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

enum { LANES = 16, CELLS_A_WINDOW = SHORT_NUMBERS_LOOKAHEAD / LANES, BATCH = 64 };

/* Each cell's digits, at the right end of its lanes, and their scale, a signed power of ten. */
typedef struct Batch {
    __m128i digits[BATCH];
    double divisors[BATCH];
} Batch;

#define EIGHT(x) x, x, x, x, x, x, x, x

/* Sixteen lanes from `length` on move a cell to the right end; a negative index gives a zero. */
static const signed char to_right_end[2 * LANES] = {
    EIGHT(-1), EIGHT(-1), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
/* Sixteen from `fraction` on move the digits before the mark over it. */
static const signed char over_mark[2 * LANES] = {EIGHT(-1), EIGHT(-1)};

AVX2 static __m128i load(const void *bytes) {
    return _mm_loadu_si128(bytes);
}

AVX2 static uint64_t ends_among(const __m256i *text, char separator) {
    const __m256i bytes = _mm256_loadu_si256(text);
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(separator)) |
                                          _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n')) |
                                          _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\r')));
}

/* A bit for each of the next 64 bytes that ends a cell. */
AVX2 static uint64_t places_of_ends(const void *text, char separator) {
    return ends_among(text, separator) | ends_among((const __m256i *)text + 1, separator) << 32;
}

AVX2 static unsigned places_of_other_than_digits(__m128i bytes) {
    const __m128i from_lowest = _mm_add_epi8(bytes, _mm_set1_epi8(INT8_MIN + UINT8_MAX + 1 - '0'));
    return (unsigned)_mm_movemask_epi8(_mm_cmpgt_epi8(from_lowest, _mm_set1_epi8(INT8_MIN + 9)));
}

/* Fills in the batch's cell `i`. */
AVX2 static bool align_digits(const char *cell, size_t length, char mark, Batch *batch, size_t i) {
    if (length >= LANES || has_leading_zero(cell)) return false;
    const __m128i bytes = load(cell);
    const size_t negative = *cell == '-';
    const size_t others =
        _bzhi_u32(places_of_other_than_digits(bytes), (unsigned)length) - negative;
    __m128i order = load(to_right_end + length);
    size_t fraction = 0;
    if (others) {
        const size_t point = _tzcnt_u64(others);
        if (_blsr_u64(others) || cell[point] != mark || length - 1 == negative) return false;
        fraction = length - 1 - point;
        order = _mm_add_epi8(order, load(over_mark + fraction));
    } else if (length == negative) {
        return false;
    }
    /* Subtraction that stops at zero turns the sign into a leading zero. */
    batch->digits[i] = _mm_shuffle_epi8(_mm_subs_epu8(bytes, _mm_set1_epi8('0')), order);
    batch->divisors[i] = signed_powers_of_ten[negative][fraction];
    return true;
}

/* With the ends of several cells found at once, no cell waits for the one before it. */
AVX2 static size_t fill_batch(const char **text, char mark, char separator, Batch *batch,
                              size_t count) {
    const char *cell = *text, *window = cell;
    uint64_t ends = 0;
    size_t taken = 0;
    for (bool more = true; more && taken < count; taken++, ends = _blsr_u64(ends)) {
        if (taken % CELLS_A_WINDOW == 0) ends = places_of_ends(window = cell, separator);
        const char *end = window + _tzcnt_u64(ends);
        if (!align_digits(cell, (size_t)(end - cell), mark, batch, taken)) break;
        more = *end == separator;
        cell = end + 1;
    }
    *text = cell;
    return taken;
}

/* Neighbouring digits join into 2, 4, 8 and 16. That number and its divisor are exact, so the
 * quotient is rounded once. */
AVX2 static double value_at(const Batch *batch, size_t i) {
    const __m128i twos = _mm_maddubs_epi16(batch->digits[i], _mm_set1_epi16(1 << 8 | 10));
    const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    const __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    const uint64_t both = (uint64_t)_mm_cvtsi128_si64(eights);
    return (double)(int64_t)((both & UINT32_MAX) * 100000000 + (both >> 32)) / batch->divisors[i];
}

/* Two short loops overlap their cells better than one long one. */
AVX2 static size_t take_batch(const char **text, char mark, char separator, double *const *columns,
                              size_t count, size_t row) {
    Batch batch;
    const size_t taken = fill_batch(text, mark, separator, &batch, count < BATCH ? count : BATCH);
    for (size_t i = 0; i < taken; i++) columns[i][row] = value_at(&batch, i);
    return taken;
}
#endif

size_t take_short_numbers(const char **text, char mark, char separator, double *const *columns,
                          size_t count, size_t row) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return take_batch(text, mark, separator, columns, count, row);
#else
    (void)text, (void)mark, (void)separator, (void)columns, (void)count, (void)row;
#endif
    return 0;
}
