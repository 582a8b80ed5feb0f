#include "linalg/spectrum.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

#include "base/sort.h"
#include "linalg/factor.h"
#include "linalg/long_call.h"

/* A relative difference that is put down to rounding. Computed inverses and hat matrices are off by
 * their condition number times the precision, so it is generous. */
static const double rounding = 1e-8;

enum { WORK_PER_ROW = 130 };

bool make_symmetric(Dense a) {
    for (size_t j = 0; j < a.rows; j++)
        for (size_t i = 0; i < j; i++) {
            const double gap = fabs(AT(a, i, j) - AT(a, j, i));
            if (gap > rounding * fabs(AT(a, i, j)) &&
                gap > rounding * sqrt(fabs(AT(a, i, i))) * sqrt(fabs(AT(a, j, j))))
                return false;
        }
    for (size_t j = 0; j < a.rows; j++)
        for (size_t i = 0; i < j; i++) AT(a, i, j) += (AT(a, j, i) - AT(a, i, j)) / 2;
    dense_mirror(a);
    return true;
}

static double length_of(const double *x, size_t count) {
    return cblas_dnrm2((int)count, x, 1);
}

static int run_general_eigen(const Dense *operands) {
    const Dense a = operands[0], real = operands[1], imaginary = operands[2], vectors = operands[3],
                work = operands[4];
    return LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'V', (int)a.rows, a.data, (int)a.stride,
                              real.data, imaginary.data, NULL, 1, vectors.data, (int)vectors.stride,
                              work.data, (int)work.rows);
}

/* A repeated eigenvalue may come out as a pair that is complex only by rounding. The real and
 * imaginary parts of its vector are then both eigenvectors. */
static bool general_eigen(Task *task, Dense a, double *values, Dense vectors) {
    const size_t n = a.rows;
    double *imaginary = NEW(task, double, n);
    const LongCall call = {run_general_eigen,
                           flops_of(a, 25),
                           5,
                           {a, dense_view(values, n, 1), dense_view(imaginary, n, 1), vectors,
                            workspace(n * WORK_PER_ROW)}};
    if (failed(task) || make_long_call(task, call) != 0)
        return fail(task, "the eigenvalues did not converge");
    const double largest = fabs(values[cblas_idamax((int)n, values, 1)]);
    for (size_t j = 0; j < n; j++) {
        if (fabs(imaginary[j]) > rounding * largest)
            return fail(task, "the matrix has complex eigenvalues, such as %.6g%+.6gi", values[j],
                        imaginary[j]);
        double *vector = dense_column(vectors, j);
        if (imaginary[j] != 0) cblas_dscal((int)n, 1 / length_of(vector, n), vector, 1);
    }
    return true;
}

bool eigen_system(Task *task, Dense a, double *values, Dense vectors) {
    const size_t n = a.rows;
    const Dense copy = dense_copy(task, a);
    double *found = NEW(task, double, n), *keys = NEW(task, double, n);
    if (failed(task) || n == 0) return !failed(task);
    const bool is_symmetric = make_symmetric(copy);
    const Dense unsorted = is_symmetric ? copy : dense_new(task, n, n);
    if (is_symmetric ? !symmetric_eigen(task, copy, found)
                     : !general_eigen(task, copy, found, unsorted))
        return false;
    for (size_t j = 0; j < n; j++) keys[j] = is_symmetric ? (double)j : fabs(found[j]);
    const uint32_t *order = order_numbers(task, keys, n, DESCENDING);
    for (size_t j = 0; order && j < n; j++) {
        values[j] = found[order[j]];
        dense_assign(dense_block(vectors, 0, j, n, 1), dense_block(unsorted, 0, order[j], n, 1));
    }
    return order;
}

static int find_singular_values(const Dense *operands) {
    const Dense a = operands[0], values = operands[1], work = operands[2];
    return LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, 'N', 'N', (int)a.rows, (int)a.columns, a.data,
                               (int)a.stride, values.data, NULL, 1, NULL, 1, work.data,
                               (int)min_size(work.rows, MAX_LENGTH));
}

static double spectral_norm(Task *task, Dense a) {
    const size_t order = min_size(a.rows, a.columns);
    const Dense values = dense_new(task, order, 1),
                work = workspace(WORK_PER_ROW * order + max_size(a.rows, a.columns));
    const LongCall call = {
        find_singular_values, flops_of(a, 4), 3, {dense_copy(task, a), values, work}};
    if (!failed(task) && make_long_call(task, call) == 0) return values.data[0];
    fail(task, "the singular values did not converge");
    return NAN;
}

static double frobenius_norm(Dense a) {
    double norm = 0;
    for (size_t j = 0; j < a.columns; j++)
        norm = hypot(norm, length_of(dense_column(a, j), a.rows));
    return norm;
}

double matrix_norm(Task *task, Dense a, Norm norm) {
    static const char codes[] = {[NORM_ONE] = '1', [NORM_INFINITY] = 'I', [NORM_MAX] = 'M'};
    if (a.rows == 0 || a.columns == 0) return 0;
    if (norm == NORM_FROBENIUS) return frobenius_norm(a);
    if (norm == NORM_SPECTRAL) return spectral_norm(task, a);
    double *work = NEW(task, double, norm == NORM_INFINITY ? a.rows : 1);
    if (!work) return NAN;
    return LAPACKE_dlange_work(LAPACK_COL_MAJOR, codes[norm], (int)a.rows, (int)a.columns, a.data,
                               (int)a.stride, work);
}
