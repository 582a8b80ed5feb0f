#include "linalg/table_products.h"

/* Columns are read several at a time, which keeps that many streams from memory in flight. */
enum { BUNDLE = 4 };

typedef struct Bundle {
    const double *x[BUNDLE];
    double centre[BUNDLE];
    size_t count;
} Bundle;

/* A short bundle repeats its last column. */
ALWAYS_INLINE Bundle bundle_at(const Table *table, ColumnList columns, size_t at, size_t first) {
    Bundle bundle = {.count = min_size(BUNDLE, columns.count - at)};
    for (size_t k = 0; k < BUNDLE; k++) {
        const size_t j = columns.index[at + min_size(k, bundle.count - 1)];
        bundle.x[k] = table->columns[j] + first;
        bundle.centre[k] = table->centre[j];
    }
    return bundle;
}

VECTORISED static void combine(double *restrict out, const Table *table, ColumnList columns,
                               const double *factors, size_t first, size_t count) {
    for (size_t at = 0; at < columns.count; at += BUNDLE) {
        const Bundle b = bundle_at(table, columns, at, first);
        double f[BUNDLE] = {0};
        for (size_t k = 0; k < b.count; k++) f[k] = factors[columns.index[at + k]];
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            out[i] += f[0] * (b.x[0][i] - b.centre[0]) + f[1] * (b.x[1][i] - b.centre[1]) +
                      f[2] * (b.x[2][i] - b.centre[2]) + f[3] * (b.x[3][i] - b.centre[3]);
    }
}

VECTORISED static void project(double *restrict sums, const Table *table, ColumnList columns,
                               const double *v, size_t first, size_t count) {
    for (size_t at = 0; at < columns.count; at += BUNDLE) {
        const Bundle b = bundle_at(table, columns, at, first);
        double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
#pragma omp simd reduction(+ : s0, s1, s2, s3)
        for (size_t i = 0; i < count; i++) {
            s0 += v[i] * (b.x[0][i] - b.centre[0]);
            s1 += v[i] * (b.x[1][i] - b.centre[1]);
            s2 += v[i] * (b.x[2][i] - b.centre[2]);
            s3 += v[i] * (b.x[3][i] - b.centre[3]);
        }
        const double found[BUNDLE] = {s0, s1, s2, s3};
        for (size_t k = 0; k < b.count; k++) sums[columns.index[at + k]] += found[k];
    }
}

void add_combination(double *out, const Table *table, ColumnList columns, const double *factors,
                     size_t first, size_t count) {
    combine(out, table, columns, factors, first, count);
}

void add_inner_products(double *sums, const Table *table, ColumnList columns, const double *v,
                        size_t first, size_t count) {
    project(sums, table, columns, v, first, count);
}
