#include "linalg/blas.h"

#include <cblas.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"

static enum CBLAS_TRANSPOSE flag(Orientation orientation) {
    return orientation == TRANSPOSED ? CblasTrans : CblasNoTrans;
}

/* OpenBLAS starts a pool of threads as it is loaded. We never use them, but they would spin beside
 * ours, and each takes a buffer: on many cores, more address space than a cap allows. Only its
 * variable prevents that, and setenv() cannot run early enough. So before any library starts, the
 * variable borrows the place of one that none of them reads. */
static char **borrowed_place, *borrowed_entry;

static void prevent_pool(int count, char **arguments, char **environment) {
    static const char *const lenders[] = {"OPENBLAS_NUM_THREADS=", "PATH=", "HOME="};
    (void)count, (void)arguments;
    for (char **entry = environment; *entry && !borrowed_place; entry++)
        for (size_t i = 0; i < COUNT_OF(lenders); i++)
            if (strncmp(*entry, lenders[i], strlen(lenders[i])) == 0) borrowed_place = entry;
    if (!borrowed_place) return;
    borrowed_entry = *borrowed_place;
    *borrowed_place = "OPENBLAS_NUM_THREADS=1";
}

__attribute__((section(".preinit_array"),
               used)) static void (*const before_libraries)(int, char **, char **) = prevent_pool;

/* The program's own constructors run after those of its libraries. */
__attribute__((constructor)) static void return_borrowed_place(void) {
    if (borrowed_place) *borrowed_place = borrowed_entry;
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
    /* dgemm would pack a, which costs more than one column's arithmetic. */
    if (c.columns == 1 && b_as == AS_IS)
        multiply_vector(c.data, a, a_as, b.data);
    else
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
