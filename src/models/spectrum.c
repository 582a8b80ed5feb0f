#include "models/spectrum.h"

#include "linalg/blas.h"

bool spectrum_coefficients(Task *task, const Spectrum *spectrum, Dense g, Dense out) {
    const size_t p = spectrum->directions.columns;
    if (spectrum->rotation.data) {
        const Dense turned = dense_new(task, g.rows, g.columns);
        if (!turned.data) return false;
        multiply(turned, spectrum->rotation, AS_IS, g, AS_IS);
        g = turned;
    }
    const Dense slopes = dense_block(out, 1, 0, p, out.columns);
    multiply(slopes, spectrum->directions, TRANSPOSED, g, AS_IS);
    for (size_t k = 0; k < out.columns; k++) {
        double *column = dense_column(slopes, k);
        for (size_t j = 0; spectrum->scale && j < p; j++) column[j] *= spectrum->scale[j];
        AT(out, 0, k) =
            spectrum->mean[p + k % spectrum->along.columns] - dot(spectrum->mean, column, p);
    }
    return true;
}

/* x·diag(scale)·directionsᵀ·rotation; x is overwritten. */
static Dense times_basis(Task *task, const Spectrum *spectrum, Dense x) {
    const Dense product = dense_new(task, x.rows, spectrum->count);
    const Dense turned =
        spectrum->rotation.data ? dense_new(task, x.rows, spectrum->count) : product;
    if (failed(task)) return (Dense){0};
    for (size_t j = 0; spectrum->scale && j < x.columns; j++)
        for (size_t i = 0; i < x.rows; i++) AT(x, i, j) *= spectrum->scale[j];
    multiply(product, x, AS_IS, spectrum->directions, TRANSPOSED);
    if (spectrum->rotation.data) multiply(turned, product, AS_IS, spectrum->rotation, AS_IS);
    return turned;
}

Dense spectrum_scores(Task *task, const Spectrum *spectrum, const Design *design, Rows rows) {
    const Dense x = dense_new(task, rows.count, design->columns);
    if (!x.data) return x;
    gather_rows(x, &(Table){design->x, spectrum->mean, design->rows, design->columns}, rows);
    return times_basis(task, spectrum, x);
}

Dense spectrum_basis(Task *task, const Spectrum *spectrum) {
    if (!spectrum->rotation.data) return dense_transposed(task, spectrum->directions);
    const Dense basis = dense_new(task, spectrum->directions.columns, spectrum->count);
    if (!basis.data) return basis;
    multiply(basis, spectrum->directions, TRANSPOSED, spectrum->rotation, AS_IS);
    for (size_t k = 0; k < basis.columns; k++)
        for (size_t j = 0; j < basis.rows; j++) AT(basis, j, k) *= spectrum->scale[j];
    return basis;
}
