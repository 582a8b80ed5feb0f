/* Products of a vector with some columns of a table, which are centred as they are read. */
#pragma once

#include "linalg/cross_products.h"

/* Some of a table's columns, in any order. */
typedef struct ColumnList {
    size_t *index;
    size_t count;
} ColumnList;

/* Both work on `count` rows from `first`, and index their rows from there. `factors` and `sums`
 * have an entry for each column of the table, whose centre must not be NULL. */

/* out[i] += Σⱼ factors[j]·(xᵢⱼ − centreⱼ) */
void add_combination(double *out, const Table *table, ColumnList columns, const double *factors,
                     size_t first, size_t count);

/* sums[j] += Σᵢ v[i]·(xᵢⱼ − centreⱼ) */
void add_inner_products(double *sums, const Table *table, ColumnList columns, const double *v,
                        size_t first, size_t count);

/* out[k, c] = Σᵢ v[i, c]·(xᵢⱼ − centreⱼ), over all rows, where j is the k-th of the columns. */
void inner_product_matrix(Dense out, const Table *table, ColumnList columns, Dense v);
