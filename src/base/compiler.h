/* What the code asks of the compiler beyond C11. */
#pragma once

#define PRINTF_LIKE(format_index, first_value)                                                     \
    __attribute__((format(printf, format_index, first_value)))

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Marks a hot static function. It is built twice, and the loader picks the AVX2 and FMA version
 * where the processor has them. VECTORISED lets a*b + c be fused; VECTORISED_EXACT rounds every
 * operation, for results that must be the same on every machine. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define VECTORISED_EXACT __attribute__((target_clones("arch=x86-64-v3", "default"), optimize("O3")))
#define VECTORISED                                                                                 \
    __attribute__((target_clones("arch=x86-64-v3", "default"), optimize("O3", "fp-contract="       \
                                                                              "fast")))
#else
#define VECTORISED_EXACT
#define VECTORISED
#endif

/* In a loop that writes array[indexes[i]] all over a large array: asks for a later element now. */
#define FETCH_AHEAD(array, indexes, i, count)                                                      \
    __builtin_prefetch(&(array)[(indexes)[(i) + 32 < (count) ? (i) + 32 : (i)]], 1)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
