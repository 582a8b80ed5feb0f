#include "models/spectrum.h"

#include "linalg/blas.h"
#include "linalg/table_product.h"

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
        const double *column = dense_column(slopes, k);
        AT(out, 0, k) =
            spectrum->mean[p + k % spectrum->along.columns] - dot(spectrum->mean, column, p);
    }
    return true;
}

Dense spectrum_scores(Task *task, const Spectrum *spectrum, const Design *design, Rows rows) {
    const Dense product = dense_zeros(task, rows.count, spectrum->count);
    const Dense turned =
        spectrum->rotation.data ? dense_new(task, rows.count, spectrum->count) : product;
    if (failed(task)) return (Dense){0};
    add_table_product(product, &(Table){design->x, spectrum->mean, design->rows, design->columns},
                      rows, spectrum->directions);
    if (spectrum->rotation.data) multiply(turned, product, AS_IS, spectrum->rotation, AS_IS);
    return turned;
}

Dense spectrum_basis(Task *task, const Spectrum *spectrum) {
    if (!spectrum->rotation.data) return dense_transposed(task, spectrum->directions);
    const Dense basis = dense_new(task, spectrum->directions.columns, spectrum->count);
    if (basis.data) multiply(basis, spectrum->directions, TRANSPOSED, spectrum->rotation, AS_IS);
    return basis;
}
