/* Between numbers and their decimal text, correctly rounded and whatever the locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

/* Reads a number such as -12.5e3, with `mark` for the point. Returns its end, or NULL. */
const char *scan_decimal(const char *text, char mark, double *value);

/* [0][k] is 10^k, and [1][k] its negative. */
extern const double signed_powers_of_ten[2][WORD_DIGITS + 1];
