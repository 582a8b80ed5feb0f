#include "linalg/solve.h"

#include <float.h>
#include <lapacke.h>
#include <math.h>

#include "base/parallel.h"
#include "linalg/blas.h"
#include "linalg/factor.h"
#include "linalg/long_call.h"
#include "linalg/spectrum.h"

enum { PANEL = 128 };

/* The factors of R·a·C. The diagonal R and C hold powers of two, so scaling rounds nothing. */
typedef struct System {
    Dense lu, b, x;
    const lapack_int *pivots;
    double *row_scale, *column_scale;
} System;

/* The power of two that brings a magnitude near 1. */
static double scale_for(double magnitude) {
    return magnitude >= DBL_MIN ? ldexp(1, -ilogb(magnitude)) : 1;
}

static void find_row_scales(Dense a, double *scale) {
    for (size_t i = 0; i < a.rows; i++) scale[i] = 0;
    for (size_t j = 0; j < a.columns; j++)
        for (size_t i = 0; i < a.rows; i++)
            scale[i] = fabs(AT(a, i, j)) > scale[i] ? fabs(AT(a, i, j)) : scale[i];
    for (size_t i = 0; i < a.rows; i++) scale[i] = scale_for(scale[i]);
}

static void scale_rows(Dense to, Dense from, const double *scale) {
    for (size_t j = 0; j < to.columns; j++)
        for (size_t i = 0; i < to.rows; i++) AT(to, i, j) = AT(from, i, j) * scale[i];
}

static void scale_columns(Dense a, double *scale) {
    for (size_t j = 0; j < a.columns; j++) {
        double *column = dense_column(a, j), largest = 0;
        for (size_t i = 0; i < a.rows; i++)
            largest = fabs(column[i]) > largest ? fabs(column[i]) : largest;
        const double factor = scale[j] = scale_for(largest);
        for (size_t i = 0; i < a.rows; i++) column[i] *= factor;
    }
}

static int run_lu(const Dense *operands) {
    const Dense a = operands[0];
    return LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, (int)a.rows, (int)a.rows, a.data, (int)a.stride,
                               (lapack_int *)operands[1].data);
}

/* The pivots. NULL if one is zero, or after a failure. */
static const lapack_int *factor_lu(Task *task, Dense a) {
    const Dense pivots = dense_zeros(task, a.rows, 1);
    if (failed(task) ||
        make_long_call(task, (LongCall){run_lu, flops_of(a, 0.7), 2, {a, pivots}}) != 0)
        return NULL;
    return (const lapack_int *)pivots.data;
}

static bool factor_system(Task *task, Dense a, System *system) {
    const size_t n = a.rows;
    const Dense lu = system->lu = dense_new(task, n, n);
    system->row_scale = NEW(task, double, n);
    system->column_scale = NEW(task, double, n);
    double *work = NEW(task, double, 4 * n);
    lapack_int *indexes = NEW(task, lapack_int, n);
    if (failed(task)) return false;
    find_row_scales(a, system->row_scale);
    scale_rows(lu, a, system->row_scale);
    scale_columns(lu, system->column_scale);
    const double norm = matrix_norm(task, lu, NORM_ONE);
    double reciprocal_condition = 0;
    if ((system->pivots = factor_lu(task, lu)))
        LAPACKE_dgecon_work(LAPACK_COL_MAJOR, '1', (int)n, lu.data, (int)lu.stride, norm,
                            &reciprocal_condition, work, indexes);
    return reciprocal_condition >= DBL_EPSILON ||
           fail(task, "the matrix is singular: its columns are linearly dependent, or nearly so");
}

static bool solve_panel(Task *task, size_t index, void *context) {
    (void)task;
    const System *system = context;
    const size_t n = system->lu.rows, first = index * PANEL;
    const size_t count = min_size(PANEL, system->x.columns - first);
    const Dense x = dense_block(system->x, 0, first, n, count);
    scale_rows(x, dense_block(system->b, 0, first, n, count), system->row_scale);
    LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'N', (int)n, (int)count, system->lu.data,
                        (int)system->lu.stride, system->pivots, x.data, (int)x.stride);
    scale_rows(x, x, system->column_scale);
    return true;
}

static bool solve_square(Task *task, Dense a, Dense b, Dense x) {
    System system = {.b = b, .x = x};
    return factor_system(task, a, &system) &&
           parallel_for(task, block_count(x.columns, PANEL), solve_panel, &system);
}

/* The triangle of [a b] is [R Qᵀb], so Q is never needed. */
static bool solve_tall(Task *task, Dense a, Dense b, Dense x) {
    const size_t p = a.columns;
    const Dense both = dense_new(task, a.rows, p + b.columns);
    double *scale = NEW(task, double, p), *work = NEW(task, double, 3 * p);
    lapack_int *indexes = NEW(task, lapack_int, p);
    if (failed(task)) return false;
    dense_assign(both, a);
    dense_assign(dense_block(both, 0, p, b.rows, b.columns), b);
    scale_columns(dense_block(both, 0, 0, a.rows, p), scale);
    if (!qr(task, both, NULL)) return false;
    double reciprocal_condition = 0;
    LAPACKE_dtrcon_work(LAPACK_COL_MAJOR, '1', 'U', 'N', (int)p, both.data, (int)both.stride,
                        &reciprocal_condition, work, indexes);
    if (!(reciprocal_condition >= 4 * sqrt((double)a.rows) * DBL_EPSILON))
        return fail(task, "the columns are linearly dependent, so least squares has no single "
                          "solution (ols leaves such columns out)");
    dense_assign(x, dense_block(both, 0, p, p, b.columns));
    triangular_solve(dense_block(both, 0, 0, p, p), AS_IS, x);
    scale_rows(x, x, scale);
    return true;
}

bool solve_system(Task *task, Dense a, Dense b, Dense x) {
    if (a.columns == 0) return true;
    return a.rows == a.columns ? solve_square(task, a, b, x) : solve_tall(task, a, b, x);
}

Determinant determinant(Task *task, Dense a) {
    const Dense lu = dense_copy(task, a);
    const lapack_int *pivots = factor_lu(task, lu);
    if (!pivots) return (Determinant){0, 0};
    Determinant result = {1, 0};
    for (size_t i = 0; i < a.rows; i++) {
        const double sign = (size_t)pivots[i] == i + 1 ? 1 : -1;
        int exponent;
        result.fraction = frexp(result.fraction * sign * AT(lu, i, i), &exponent);
        result.exponent += exponent;
    }
    return result;
}
