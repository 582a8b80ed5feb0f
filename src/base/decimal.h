/* Between numbers and their decimal text, correctly rounded and whatever the locale. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

enum {
    DECIMAL_SIZE = 40,     /* the room that write_decimal() may use */
    DECIMAL_LOOKAHEAD = 8, /* how far past a number scan_decimal() may read */
    WORD_DIGITS = 19,      /* so many digits always fit 64 bits */
};

/* Every whole number up to this is a double. */
#define EXACT_LIMIT (UINT64_C(1) << 53)

/* Writes the shortest text that reads back as `value`, which must be finite, and returns its end.
 * No zero byte follows. */
char *write_decimal(char *out, double value);

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* The rest of this file is scan_decimal(), whose common case is inlined into the table reader. */

extern const uint64_t powers_of_ten[WORD_DIGITS + 1];
extern const double signed_powers_of_ten[2][WORD_DIGITS + 1];

/* The digits at `text` stand for `digits` modulo 2⁶⁴; `fraction` of them follow the mark. */
const char *finish_decimal(const char *text, const char *end, uint64_t digits, size_t fraction,
                           double *magnitude);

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

/* Reads a number such as -12.5e3, with `mark` for the point. Returns its end, or NULL. */
ALWAYS_INLINE const char *scan_decimal(const char *text, char mark, double *value) {
    const bool negative = *text == '-';
    text += negative;
    uint64_t digits = (uint64_t)(unsigned char)*text - '0';
    const char *point = text + 1;
    if (digits > 9 || *point != mark) {
        digits = 0;
        text += *text == '+' && !negative;
        point = scan_digits(text, &digits);
    }
    const char *end = point;
    size_t fraction = 0;
    if (*point == mark) {
        end = scan_digits(point + 1, &digits);
        fraction = (size_t)(end - point - 1);
    }
    const size_t count = (size_t)(point - text) + fraction;
    if (count - 1 < WORD_DIGITS && digits <= EXACT_LIMIT && (*end | ' ') != 'e') {
        /* Both operands are exact, so the quotient is rounded once. */
        *value = (double)(int64_t)digits / signed_powers_of_ten[negative][fraction];
        return end;
    }
    if (!count) return NULL;
    double magnitude;
    end = finish_decimal(text, end, digits, fraction, &magnitude);
    *value = magnitude * signed_powers_of_ten[negative][0];
    return end;
}
