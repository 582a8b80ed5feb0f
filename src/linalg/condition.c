#include "linalg/condition.h"

#include <math.h>

/* LINPACK's estimate: solve Rᵀy = e, choosing each sign of e to make y grow, and then Rz = y. */
VECTORISED static double estimate(Dense r, double *y) {
    double y_squares = 0, z_squares = 0, largest = 0;
    for (size_t j = 0; j < r.columns; j++) {
        const double *column = dense_column(r, j);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < j; i++) sum += column[i] * y[i];
        y[j] = -(sum + copysign(1, sum)) / column[j];
        y_squares += y[j] * y[j];
        largest = fmax(largest, fabs(1 / column[j]));
    }
    for (size_t j = r.columns; j-- > 0;) {
        const double *column = dense_column(r, j), z = y[j] / column[j];
        for (size_t i = 0; i < j; i++) y[i] -= column[i] * z;
        z_squares += z * z;
    }
    return isfinite(z_squares) ? fmax(largest, sqrt(z_squares / y_squares)) : INFINITY;
}

double inverse_norm(Dense r, double *work) {
    if (r.rows < r.columns) return INFINITY;
    return r.columns ? estimate(r, work) : 1;
}
