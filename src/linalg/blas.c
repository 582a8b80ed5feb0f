#include "linalg/blas.h"

#include <cblas.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

static enum CBLAS_TRANSPOSE flag(Orientation orientation) {
    return orientation == TRANSPOSED ? CblasTrans : CblasNoTrans;
}

/* OpenBLAS calls this as it is loaded, to size a pool of threads that we never use. They would spin
 * beside ours, and each takes a buffer: on many cores, more address space than a cap allows. */
__attribute__((visibility("default"))) int openblas_num_threads_env(void);
int openblas_num_threads_env(void) {
    return 1;
}

void blas_start(void) {
    openblas_set_num_threads(1);
}

/* OpenBLAS exports these, but has no header for them. */
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);

bool blas_reserve(size_t threads) {
    void *buffers[MAX_THREADS];
    void *room = memory_acquire(threads * BLAS_BUFFER_BYTES);
    if (!room) return false;
    memory_release(room, threads * BLAS_BUFFER_BYTES);
    for (size_t i = 0; i < threads; i++) buffers[i] = blas_memory_alloc(0);
    for (size_t i = 0; i < threads; i++) blas_memory_free(buffers[i]);
    return true;
}

double dot(const double *x, const double *y, size_t count) {
    return cblas_ddot((int)count, x, 1, y, 1);
}

void add_scaled(double *y, double factor, const double *x, size_t count) {
    cblas_daxpy((int)count, factor, x, 1, y, 1);
}

void multiply_add(Dense c, double keep, double alpha, Dense a, Orientation a_as, Dense b,
                  Orientation b_as) {
    const size_t inner = a_as == TRANSPOSED ? a.rows : a.columns;
    cblas_dgemm(CblasColMajor, flag(a_as), flag(b_as), (int)c.rows, (int)c.columns, (int)inner,
                alpha, a.data, (int)a.stride, b.data, (int)b.stride, keep, c.data, (int)c.stride);
}

void multiply(Dense c, Dense a, Orientation a_as, Dense b, Orientation b_as) {
    multiply_add(c, 0, 1, a, a_as, b, b_as);
}

void multiply_vector(double *y, Dense a, Orientation a_as, const double *x) {
    /* Adding to zeros also covers an empty a, for which BLAS leaves y alone. */
    memset(y, 0, (a_as == TRANSPOSED ? a.columns : a.rows) * sizeof *y);
    cblas_dgemv(CblasColMajor, flag(a_as), (int)a.rows, (int)a.columns, 1, a.data, (int)a.stride, x,
                1, 1, y, 1);
}

void add_outer_products(Dense c, double keep, Dense a, Orientation a_as) {
    const size_t inner = a_as == TRANSPOSED ? a.rows : a.columns;
    cblas_dsyrk(CblasColMajor, CblasUpper, flag(a_as), (int)c.rows, (int)inner, 1, a.data,
                (int)a.stride, keep, c.data, (int)c.stride);
}

void triangular_solve(Dense r, Orientation r_as, Dense b) {
    if (b.columns == 1)
        cblas_dtrsv(CblasColMajor, CblasUpper, flag(r_as), CblasNonUnit, (int)b.rows, r.data,
                    (int)r.stride, b.data, 1);
    else
        cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, flag(r_as), CblasNonUnit, (int)b.rows,
                    (int)b.columns, 1, r.data, (int)r.stride, b.data, (int)b.stride);
}

void multiply_by_triangle(Dense b, Dense r) {
    cblas_dtrmm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, (int)b.rows,
                (int)b.columns, 1, r.data, (int)r.stride, b.data, (int)b.stride);
}
