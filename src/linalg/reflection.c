#include "linalg/reflection.h"

#include <math.h>

#include "linalg/blas.h"

double make_reflector(double *x, size_t count) {
    const double top = -copysign(sqrt(dot(x, x, count)), x[0]);
    x[0] -= top;
    const double scale = 1 / sqrt(-top * x[0]);
    for (size_t i = 0; i < count; i++) x[i] *= scale;
    return top;
}

void reflect(Dense a, const double *v) {
    for (size_t j = 0; j < a.columns; j++) {
        double *column = dense_column(a, j);
        add_scaled(column, -dot(v, column, a.rows), v, a.rows);
    }
}

void eliminate_first_column(Dense a) {
    if (a.rows < 2) return;
    const double top = make_reflector(a.data, a.rows);
    reflect(dense_block(a, 0, 1, a.rows, a.columns - 1), a.data);
    for (size_t i = 0; i < a.rows; i++) a.data[i] = i ? 0 : top;
}
