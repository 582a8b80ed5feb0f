/* Weighted cross-products of many rows: the one pass over the data that most fits need. */
#pragma once

#include "linalg/matrix.h"

/* A tall matrix given as a list of columns, to be taken about `centre`. */
typedef struct Table {
    const double *const *columns;
    const double *centre;
    size_t rows, count;
} Table;

/* Some of a table's rows, in ascending order. */
typedef struct Rows {
    const uint32_t *index; /* NULL for the run first, first + 1, ... */
    size_t first, count;
} Rows;

static inline size_t row_at(Rows rows, size_t i) {
    return rows.index ? rows.index[rows.first + i] : rows.first + i;
}

static inline Rows rows_part(Rows rows, size_t first, size_t most) {
    return (Rows){rows.index, rows.first + first, min_size(most, rows.count - first)};
}

/* out[i, j] = columns[j][row i] − centre[j]. The centre may be NULL. */
void gather_rows(Dense out, const Table *table, Rows rows);

/* Writes the weights of sample `sample` on the table's rows from `first`. */
typedef void RowWeights(const void *context, size_t sample, size_t first, size_t count,
                        double *weights);

/* For each of several samples, sums[s] = Σᵢ wᵢ·zᵢzᵢᵀ, where zᵢ is row i about the centre with a 1
 * appended. So each is symmetric of order count + 1, and its last column has Σ wᵢzᵢ and Σ wᵢ. Rows
 * of weight 0 cost almost nothing. It uses the threads, and its result does not depend on their
 * number. */
bool cross_products(Task *task, const Table *table, RowWeights *weights, const void *context,
                    size_t samples, const Dense *sums);

enum { MOST_PARTS_AT_ONCE = 128 };

/* The parts first, first + 1... of a partition of the table's rows. */
typedef struct Parts {
    const uint32_t *part_of; /* for each row */
    size_t first, count;
} Parts;

/* The same for the rows of one sample that are in each part. */
bool cross_products_of_parts(Task *task, const Table *table, RowWeights *weights,
                             const void *context, Parts parts, const Dense *sums);
