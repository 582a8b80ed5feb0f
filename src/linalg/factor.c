#include "linalg/factor.h"

#include <lapacke.h>
#include <math.h>

#include "linalg/blas.h"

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

bool qr(Task *task, Dense a, Dense *q) {
    const size_t order = min_size(a.rows, a.columns);
    const size_t work_size = max_size(a.columns, 1) * QR_BLOCK;
    double *reflectors = NEW(task, double, order);
    double *work = NEW(task, double, work_size);
    if (q) *q = dense_new(task, a.rows, order);
    if (failed(task)) return false;
    LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, (int)a.rows, (int)a.columns, a.data, (int)a.stride,
                        reflectors, work, (int)work_size);
    if (q) {
        dense_assign(*q, dense_block(a, 0, 0, a.rows, order));
        LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, (int)a.rows, (int)order, (int)order, q->data,
                            (int)q->stride, reflectors, work, (int)work_size);
    }
    zero_below_diagonal(a);
    return true;
}

bool symmetric_eigen(Task *task, Dense a, double *values) {
    const size_t n = a.rows, work_size = 1 + 38 * n + 2 * n * n, index_size = 3 + 5 * n;
    if (work_size > MAX_LENGTH) return fail(task, "the matrix is too large to decompose");
    const Arena mark = task_mark(task);
    double *work = NEW(task, double, work_size);
    lapack_int *indexes = NEW(task, lapack_int, index_size);
    if (failed(task)) return false;
    const int status =
        LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', (int)n, a.data, (int)a.stride, values, work,
                            (int)work_size, indexes, (int)index_size);
    task_rewind(task, mark);
    return status == 0 || fail(task, "the eigenvalues did not converge");
}

static int run_svd(Dense a, Dense u, double *values, Dense vt, double *work, int work_size,
                   lapack_int *indexes) {
    return LAPACKE_dgesdd_work(LAPACK_COL_MAJOR, 'S', (int)a.rows, (int)a.columns, a.data,
                               (int)a.stride, values, u.data, (int)u.stride, vt.data,
                               (int)vt.stride, work, work_size, indexes);
}

bool svd(Task *task, Dense a, Dense u, double *values, Dense v_transposed) {
    const size_t order = min_size(a.rows, a.columns);
    if (order == 0) return true;
    if (5 * order * order > MAX_LENGTH) return fail(task, "the matrix is too large to decompose");
    const Arena mark = task_mark(task);
    lapack_int *indexes = NEW(task, lapack_int, 8 * order);
    if (!indexes) return false;
    double work_size;
    run_svd(a, u, values, v_transposed, &work_size, -1, indexes);
    double *work = NEW(task, double, (size_t)work_size);
    if (!work) return false;
    const int status = run_svd(a, u, values, v_transposed, work, (int)work_size, indexes);
    task_rewind(task, mark);
    return status == 0 || fail(task, "the singular values did not converge");
}
