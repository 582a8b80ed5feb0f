/* The inner kernel of cross_products(), on strips: four neighbouring columns, with a row in each
 * vector. Strips start STRIP_STRIDE apart. */
#pragma once

#include <stddef.h>

#include "base/lanes.h"

enum {
    STRIP_ROWS = 512,
    STRIP_STRIDE = STRIP_ROWS + 14, /* not a power of two, or the strips would share cache sets */
    MOST_TARGETS = 3,
};

/* Squares of order 4·strips, each to get some multiple of the products. */
typedef struct Targets {
    double *sums[MOST_TARGETS];
    double factors[MOST_TARGETS];
    size_t count;
} Targets;

/* The result is cut into `count` interleaved bands, of which one is computed. */
typedef struct Band {
    size_t strips, index, count;
} Band;

/* The rows that will be packed next. They are fetched a few at a time during the arithmetic, which
 * would otherwise take turns with waiting for memory. */
typedef struct Lookahead {
    const double *const *columns;
    size_t columns_left, first, end, next;
} Lookahead;

/* Adds the lower triangle of Σ zzᵀ over the first rows of the strips. */
void add_strip_products(const Targets *targets, const Lanes *strips, size_t rows, Band band,
                        Lookahead *lookahead);
