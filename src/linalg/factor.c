#include "linalg/factor.h"

#include <lapacke.h>
#include <math.h>

#include "linalg/blas.h"
#include "linalg/long_call.h"

/* Below this order LAPACK spends longer on calls and locks than on arithmetic. */
enum { SMALL_ORDER = 32, QR_BLOCK = 32 };

static void zero_below_diagonal(Dense a) {
    for (size_t j = 0; j < a.columns; j++)
        for (size_t i = j + 1; i < a.rows; i++) AT(a, i, j) = 0;
}

static bool small_cholesky(Dense a) {
    for (size_t k = 0; k < a.rows; k++) {
        double inverse = 0;
        for (size_t j = k; j < a.rows; j++) {
            double entry = AT(a, k, j);
            for (size_t i = 0; i < k; i++) entry -= AT(a, i, k) * AT(a, i, j);
            if (j == k && !(entry > 0)) return false;
            if (j == k) inverse = 1 / sqrt(entry);
            AT(a, k, j) = entry * inverse;
        }
    }
    return true;
}

bool cholesky(Dense a) {
    zero_below_diagonal(a);
    if (a.rows <= SMALL_ORDER) return small_cholesky(a);
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)a.rows, a.data, (int)a.stride) == 0;
}

void cholesky_solve(Dense r, Dense b) {
    triangular_solve(r, TRANSPOSED, b);
    triangular_solve(r, AS_IS, b);
}

void invert_triangle(Dense r) {
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (int)r.rows, r.data, (int)r.stride);
}

static int find_reflectors(const Dense *operands) {
    const Dense a = operands[0], reflectors = operands[1], work = operands[2];
    return LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, (int)a.rows, (int)a.columns, a.data, (int)a.stride,
                               reflectors.data, work.data, (int)work.rows);
}

static int multiply_reflectors(const Dense *operands) {
    const Dense q = operands[0], reflectors = operands[1], work = operands[2];
    return LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, (int)q.rows, (int)q.columns, (int)q.columns,
                               q.data, (int)q.stride, reflectors.data, work.data, (int)work.rows);
}

bool qr(Task *task, Dense a, Dense *q) {
    const size_t order = min_size(a.rows, a.columns);
    const Dense reflectors = dense_new(task, order, 1),
                work = workspace(max_size(a.columns, 1) * QR_BLOCK);
    if (q) *q = dense_new(task, a.rows, order);
    if (failed(task) ||
        make_long_call(
            task, (LongCall){find_reflectors, flops_of(a, 1.5), 3, {a, reflectors, work}}) != 0)
        return false;
    if (q) dense_assign(*q, dense_block(a, 0, 0, a.rows, order));
    zero_below_diagonal(a);
    return !q ||
           make_long_call(
               task, (LongCall){multiply_reflectors, flops_of(*q, 2), 3, {*q, reflectors, work}}) ==
               0;
}

static int run_eigen(const Dense *operands) {
    const Dense a = operands[0], values = operands[1], work = operands[2], indexes = operands[3];
    return LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', (int)a.rows, a.data, (int)a.stride,
                               values.data, work.data, (int)work.rows, (lapack_int *)indexes.data,
                               (int)indexes.rows);
}

bool symmetric_eigen(Task *task, Dense a, double *values) {
    const size_t n = a.rows, work_size = 1 + 38 * n + 2 * n * n;
    if (work_size > MAX_LENGTH) return fail(task, "the matrix is too large to decompose");
    const LongCall call = {
        run_eigen,
        flops_of(a, 5),
        4,
        {a, dense_view(values, n, 1), workspace(work_size), workspace(3 + 5 * n)}};
    return make_long_call(task, call) == 0 || fail(task, "the eigenvalues did not converge");
}

/* With a workspace of no rows, it only writes there the size that it wants. */
static int run_svd(const Dense *operands) {
    const Dense a = operands[0], u = operands[1], values = operands[2], vt = operands[3],
                work = operands[4];
    return LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, 'S', (int)a.rows, (int)a.columns, a.data,
                               (int)a.stride, values.data, u.data, (int)u.stride, vt.data,
                               (int)vt.stride, work.data, work.rows ? (int)work.rows : -1,
                               (lapack_int *)operands[5].data);
}

bool svd(Task *task, Dense a, Dense u, double *values, Dense v_transposed) {
    const size_t order = min_size(a.rows, a.columns);
    if (order == 0) return true;
    if (5 * order * order > MAX_LENGTH) return fail(task, "the matrix is too large to decompose");
    double work_size = 0;
    LongCall call = {run_svd,
                     flops_of(a, 12),
                     6,
                     {a, u, dense_view(values, order, 1), v_transposed,
                      dense_view(&work_size, 0, 1), workspace(8 * order)}};
    run_svd(call.operands);
    call.operands[4] = workspace((size_t)work_size);
    return make_long_call(task, call) == 0 || fail(task, "the singular values did not converge");
}
