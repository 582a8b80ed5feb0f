/* A table's columns in 16 bits each, for bounding their inner products with a vector several times
 * faster than they can be computed. */
#pragma once

#include "linalg/table_products.h"

typedef struct Sketch {
    size_t rows, columns, stride;
    int16_t *values; /* each column at the same length, and rounded */
    double *length;
} Sketch;

/* With `centred`, the columns lose their means, and the vectors must sum to 0. The table's centre
 * is not used. */
bool sketch_table(Task *task, const Table *table, bool centred, Sketch *sketch);

/* For each of the columns, xⱼᵀv is within length[j]·*error of estimates[j]. */
bool sketch_products(Task *task, const Sketch *sketch, ColumnList columns, const double *v,
                     double *estimates, double *error);
