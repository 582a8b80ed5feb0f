/* Covariances, correlations and standardising. */
#pragma once

#include "linalg/matrix.h"

typedef enum { COVARIANCE, PEARSON, SPEARMAN } Association;

/* Between each column of x and each column of y, which may be x itself. With `skip_na`, only the
 * rows that are complete in both are used. A constant column has no correlation, and a warning says
 * so. */
Matrix *associate_columns(Task *task, Association measure, const Matrix *x, const Matrix *y,
                          bool skip_na);

/* How to shift and divide a column: a number, or NaN to take it from the values that are there. */
typedef struct Scaling {
    double centre, spread;
} Scaling;

/* As R's scale(): the spread is the root mean square about the centre, with divisor n − 1. A
 * constant column is only centred, and a warning gives its `name`. */
bool scale_numbers(Task *task, const double *x, size_t count, Scaling scaling, const char *name,
                   double *out);
