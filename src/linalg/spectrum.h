/* Eigenvalues and norms of general matrices. */
#pragma once

#include "linalg/matrix.h"

/* If the square a is symmetric but for rounding, makes it exactly so and returns true. */
bool make_symmetric(Dense a);

/* The eigenvalues and unit eigenvectors of a finite, square a, in R's order: falling if a is
 * symmetric, and else falling in magnitude. Complex ones are a failure. */
bool eigen_system(Task *task, Dense a, double *values, Dense vectors);

typedef enum {
    NORM_FROBENIUS,
    NORM_ONE,      /* the largest sum of magnitudes in a column */
    NORM_INFINITY, /* and in a row */
    NORM_MAX,
    NORM_SPECTRAL,
} Norm;

/* The entries must be finite. */
double matrix_norm(Task *task, Dense a, Norm norm);
