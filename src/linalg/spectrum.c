#include "linalg/spectrum.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

#include "base/sort.h"
#include "linalg/factor.h"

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

/* A repeated eigenvalue may come out as a pair that is complex only by rounding. The real and
 * imaginary parts of its vector are then both eigenvectors. */
static bool general_eigen(Task *task, Dense a, double *values, Dense vectors) {
    const size_t n = a.rows;
    double *imaginary = NEW(task, double, n), *work = NEW(task, double, n *WORK_PER_ROW);
    if (failed(task)) return false;
    if (LAPACKE_dgeev_work(LAPACK_COL_MAJOR, 'N', 'V', (int)n, a.data, (int)a.stride, values,
                           imaginary, NULL, 1, vectors.data, (int)vectors.stride, work,
                           (int)(n * WORK_PER_ROW)) != 0)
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

static double spectral_norm(Task *task, Dense a) {
    const size_t order = min_size(a.rows, a.columns);
    const size_t work_size = WORK_PER_ROW * order + max_size(a.rows, a.columns);
    const Dense copy = dense_copy(task, a);
    double *values = NEW(task, double, order), *work = NEW(task, double, work_size);
    if (failed(task)) return NAN;
    if (LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, 'N', 'N', (int)a.rows, (int)a.columns, copy.data,
                            (int)copy.stride, values, NULL, 1, NULL, 1, work,
                            (int)min_size(work_size, MAX_LENGTH)) != 0)
        fail(task, "the singular values did not converge");
    return values[0];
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
