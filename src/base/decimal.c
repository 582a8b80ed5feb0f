/* Numbers of ordinary size are converted exactly in 128-bit integers, as 10^k = 5^k·2^k and 5^27
 * fits 63 bits. The C library converts the rest. */
#include "base/decimal.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

typedef unsigned __int128 Wide;

enum {
    LARGEST_POWER = 27,
    FRACTION_BITS = DBL_MANT_DIG - 1,
    EXPONENT_BIAS = DBL_MAX_EXP - 1,
    DECIDING_DIGITS = 780, /* no midpoint between two doubles has more */
};

#define POWERS(f)                                                                                  \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15), f(16), f(17), f(18), f(19)
#define POSITIVE(k) 1e##k
#define NEGATIVE(k) -1e##k
#define WHOLE(k) (uint64_t)1e##k

static const uint64_t powers_of_ten[] = {POWERS(WHOLE)};
const double signed_powers_of_ten[][WORD_DIGITS + 1] = {{POWERS(POSITIVE)}, {POWERS(NEGATIVE)}};

static uint64_t power_of_five(int k) {
    const int half = k / 2, rest = k - half;
    return (powers_of_ten[half] >> half) * (powers_of_ten[rest] >> rest);
}

static double power_of_two(int k) {
    const uint64_t bits = (uint64_t)(k + EXPONENT_BIAS) << FRACTION_BITS;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* digits·10^exponent */
static double scale_exactly(uint64_t digits, int exponent) {
    /* Where both operands are exact, the quotient is rounded once. */
    if (digits <= EXACT_LIMIT && exponent <= 0 && exponent >= -WORD_DIGITS)
        return (double)(int64_t)digits / signed_powers_of_ten[0][-exponent];
    if (!digits) return 0;
    const uint64_t five = power_of_five(abs(exponent));
    if (exponent >= 0) return (double)((Wide)digits * five) * power_of_two(exponent);
    /* The quotient has 62 or 63 bits. Setting the last for a remainder keeps it off a false tie. */
    const int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(five);
    const Wide dividend = (Wide)digits << shift;
    const uint64_t quotient = (uint64_t)(dividend / five);
    const bool inexact = (uint64_t)dividend != quotient * five;
    return (double)(int64_t)(quotient | inexact) * power_of_two(exponent - shift);
}

/* strtod() is given no decimal mark, which is all that it takes from the locale. */
static double scale_by_library(const char *text, const char *end, long long exponent) {
    char plain[DECIDING_DIGITS + 32] = "0";
    size_t length = 1;
    for (; text < end; text++) {
        if (!is_digit(*text)) continue;
        if (length < DECIDING_DIGITS) {
            plain[length++] = *text;
        } else {
            exponent++;
            if (*text != '0') plain[length - 1] = '1';
        }
    }
    snprintf(plain + length, sizeof plain - length, "e%lld", exponent);
    return strtod(plain, NULL);
}

static const char *scan_exponent(const char *text, long long *exponent) {
    if ((*text | ' ') != 'e') return text;
    const char *digit = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*digit)) return text;
    for (; is_digit(*digit); digit++)
        if (*exponent < INT32_MAX) *exponent = *exponent * 10 + (*digit - '0');
    if (text[1] == '-') *exponent = -*exponent;
    return digit;
}

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* A byte for each digit, the leading one lowest. Neighbours join into 2, 4 and then 8 digits. */
ALWAYS_INLINE uint64_t join_digits(uint64_t word) {
    word = (word * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (word * (UINT64_C(10000) << 32 | 1)) >> 32;
}

/* Appends the run of digits at `text` to *digits, eight at a time. */
ALWAYS_INLINE const char *scan_digits(const char *text, uint64_t *digits) {
    for (;; text += 8) {
        uint64_t word;
        memcpy(&word, text, sizeof word);
        word = le64toh(word) ^ EACH_BYTE('0');
        const uint64_t others = ((word + EACH_BYTE(0x80 - 10)) | word) & EACH_BYTE(0x80);
        if (others) {
            const unsigned bit = (unsigned)__builtin_ctzll(others), count = bit / 8;
            *digits = *digits * powers_of_ten[count] + join_digits(word << (63 - bit) << 8);
            return text + count;
        }
        *digits = *digits * powers_of_ten[8] + join_digits(word);
    }
}

/* How many digits there are from the first that is not zero, if that could be over WORD_DIGITS. */
static size_t significant_digits(const char *text, const char *end, size_t fraction) {
    if (end - text > WORD_DIGITS)
        while (text < end && (*text == '0' || !is_digit(*text))) text++;
    const size_t length = (size_t)(end - text);
    return length - (fraction && fraction < length);
}

const char *scan_decimal(const char *text, char mark, double *value) {
    const size_t negative = *text == '-';
    text += negative | (*text == '+');
    const bool one_digit = is_digit(*text) && text[1] == mark;
    uint64_t digits = one_digit ? (uint64_t)(*text - '0') : 0; /* modulo 2⁶⁴ */
    const char *point = one_digit ? text + 1 : scan_digits(text, &digits);
    const char *end = *point == mark ? scan_digits(point + 1, &digits) : point;
    const size_t fraction = (size_t)(end - point) - (*point == mark);
    if (point == text && !fraction) return NULL;

    long long exponent = 0;
    const char *after = scan_exponent(end, &exponent);
    exponent -= (long long)fraction;
    const bool fits =
        significant_digits(text, end, fraction) <= WORD_DIGITS && llabs(exponent) <= LARGEST_POWER;
    *value = signed_powers_of_ten[negative][0] *
             (fits ? scale_exactly(digits, (int)exponent) : scale_by_library(text, end, exponent));
    return after;
}

/* digits·10^exponent */
typedef struct Decimal {
    uint64_t digits;
    int exponent;
} Decimal;

/* The whole numbers above `low`, up to `high`, are the digits that read back as the value. */
typedef struct Interval {
    uint64_t low, high;
    uint64_t twice_value; /* rounded down */
    int exponent;
} Interval;

ALWAYS_INLINE void try_dropping(Interval *interval, uint64_t power, int count) {
    const Interval shorter = {interval->low / power, interval->high / power,
                              interval->twice_value / power, interval->exponent + count};
    if (shorter.low < shorter.high) *interval = shorter;
}

/* Scales the value and the midpoints to its neighbours to 17 or 18 digits, and drops digits while
 * a whole number still lies between the midpoints. */
static Decimal shortest_exactly(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int binary = (int)(bits >> FRACTION_BITS) - EXPONENT_BIAS;
    const uint64_t leading = UINT64_C(1) << FRACTION_BITS, fraction = bits & (leading - 1);
    const int decimal = ((binary + 1000) * 30103 + 97000) / 100000 - 302; /* ⌊binary·log₁₀2⌋ */
    const int k = 16 - decimal, shift = FRACTION_BITS + 2 - binary - k;
    const Wide five = power_of_five(k), scaled = 4 * (leading | fraction) * five;
    Interval interval = {.low = (uint64_t)((scaled - (fraction ? 2 : 1) * five) >> shift),
                         .high = (uint64_t)((scaled + 2 * five - 1) >> shift),
                         .twice_value = (uint64_t)(scaled >> (shift - 1)),
                         .exponent = -k};
    try_dropping(&interval, 10000000000000000, 16);
    try_dropping(&interval, 100000000, 8);
    try_dropping(&interval, 10000, 4);
    try_dropping(&interval, 100, 2);
    try_dropping(&interval, 10, 1);
    const uint64_t nearest = (interval.twice_value + 1) / 2;
    return (Decimal){nearest + (nearest <= interval.low) - (nearest > interval.high),
                     interval.exponent};
}

static Decimal shortest_by_library(double value) {
    char text[DECIMAL_SIZE];
    int count = value < DBL_MIN ? 0 : DBL_DIG - 1;
    do snprintf(text, sizeof text, "%.*e", count++, value);
    while (count < DBL_DECIMAL_DIG && strtod(text, NULL) != value);
    Decimal decimal = {0};
    const char *c = text;
    for (; *c != 'e'; c++)
        if (is_digit(*c)) decimal.digits = decimal.digits * 10 + (uint64_t)(*c - '0');
    decimal.exponent = (int)strtol(c + 1, NULL, 10) - (count - 1);
    for (; decimal.digits % 10 == 0; decimal.digits /= 10) decimal.exponent++;
    return decimal;
}

/* The inverse of join_digits(), as text. The products and shifts divide by 100 and by 10. */
static uint64_t split_digits(uint64_t number) {
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 5243 >> 19 & 0x0000007F0000007F;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return htole64((tens | (twos - 10 * tens) << 8) | EACH_BYTE('0'));
}

static int digit_count(uint64_t number) {
    const int most = (64 - __builtin_clzll(number | 1)) * 1233 / 4096 + 1; /* 1233/4096 ≈ log₁₀2 */
    return most - ((number | 1) < powers_of_ten[most - 1]);
}

/* The last `count` digits, with leading zeros. Up to 7 bytes after them are overwritten. */
static char *write_digits(char *out, uint64_t number, int count) {
    const uint64_t eight = 100000000;
    const uint64_t groups[] = {number % eight, number / eight % eight, number / eight / eight};
    for (int group = (count - 1) / 8, length = count - 8 * group; group >= 0; group--, length = 8) {
        const uint64_t text = htole64(le64toh(split_digits(groups[group])) >> (64 - 8 * length));
        memcpy(out, &text, sizeof text);
        out += length;
    }
    return out;
}

/* With the point after the first `whole` of its `count` digits. */
static char *write_with_point(char *out, uint64_t number, int count, int whole) {
    char *end = write_digits(out + 1, number, count);
    for (int i = 0; i < whole; i++) out[i] = out[i + 1];
    out[whole] = '.';
    return whole < count ? end : end - 1;
}

char *write_decimal(char *out, double value) {
    *out = '-';
    out += signbit(value) != 0;
    value = fabs(value);
    if (value < 1e15 && value == (double)(int64_t)value)
        return write_digits(out, (uint64_t)value, digit_count((uint64_t)value));
    const bool ordinary = value >= 1e-10 && value < 1e15;
    const Decimal decimal = ordinary ? shortest_exactly(value) : shortest_by_library(value);
    const int count = digit_count(decimal.digits), power = count - 1 + decimal.exponent;
    if (ordinary && power >= -5) {
        const int whole = (power > 0 ? power : 0) + 1;
        return write_with_point(out, decimal.digits, whole - decimal.exponent, whole);
    }
    out = write_with_point(out, decimal.digits, count, 1);
    *out++ = 'e';
    *out++ = power < 0 ? '-' : '+';
    return write_digits(out, (uint64_t)abs(power), abs(power) < 100 ? 2 : 3);
}
