/* The table reader's innermost loop, in vector instructions. */
#pragma once

#include <stddef.h>

enum { SHORT_NUMBERS_LOOKAHEAD = 64 }; /* how far past *text it may read */

/* Stores cells such as -12.5, of at most 15 bytes, in columns[0][row], columns[1][row], and so on,
 * and moves *text past the separator or line end of each. Returns how many it took: at most
 * `count`, none after a line end or any other kind of cell, and none without AVX2. */
size_t take_short_numbers(const char **text, char mark, char separator, double *const *columns,
                          size_t count, size_t row);
