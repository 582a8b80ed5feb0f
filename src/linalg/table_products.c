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

/* Two vectors share each reading of a bundle. An odd one is paired with itself. */
VECTORISED static void project_pairs(Dense out, const Table *table, ColumnList columns, Dense v) {
    for (size_t at = 0; at < columns.count; at += BUNDLE) {
        const Bundle b = bundle_at(table, columns, at, 0);
        for (size_t one = 0; one < v.columns; one += 2) {
            const size_t other = min_size(one + 1, v.columns - 1);
            const double *u = dense_column(v, one), *w = dense_column(v, other);
            double u0 = 0, u1 = 0, u2 = 0, u3 = 0, w0 = 0, w1 = 0, w2 = 0, w3 = 0;
#pragma omp simd reduction(+ : u0, u1, u2, u3, w0, w1, w2, w3)
            for (size_t i = 0; i < v.rows; i++) {
                const double z0 = b.x[0][i] - b.centre[0], z1 = b.x[1][i] - b.centre[1];
                const double z2 = b.x[2][i] - b.centre[2], z3 = b.x[3][i] - b.centre[3];
                u0 += u[i] * z0, u1 += u[i] * z1, u2 += u[i] * z2, u3 += u[i] * z3;
                w0 += w[i] * z0, w1 += w[i] * z1, w2 += w[i] * z2, w3 += w[i] * z3;
            }
            const double found[2][BUNDLE] = {{u0, u1, u2, u3}, {w0, w1, w2, w3}};
            for (size_t k = 0; k < b.count; k++) {
                AT(out, at + k, one) = found[0][k];
                AT(out, at + k, other) = found[1][k];
            }
        }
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

void inner_product_matrix(Dense out, const Table *table, ColumnList columns, Dense v) {
    project_pairs(out, table, columns, v);
}
