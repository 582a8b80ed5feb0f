/* A quadratic held as the rows behind it, for when H would be too large: H = XᵀWX and c =
 * Xᵀ·target. Only a shortlist of columns is read exactly. A sketch of X proves that the rest may
 * stay at 0. */
#pragma once

#include "linalg/sketch.h"
#include "models/quadratic.h"

typedef struct RowQuadratic {
    Quadratic base;
    Table table; /* it may have more columns than the sketch, which are always candidates */
    double *weights, *target;
    double *residual; /* target − WXβ, as of the last update */

    const Sketch *sketch;
    /* At the residual `screened`, a column's gradient is within doubt·length of its estimate. */
    double *screened, *estimates, *doubt;
    double *earlier;     /* the estimates at the last shortlisting */
    ColumnList doubtful; /* at the last screening */
    bool *listed;
    size_t *spare;
} RowQuadratic;

/* The caller fills in the weights, the target, the lengths and the scale. */
bool row_quadratic_begin(Task *task, RowQuadratic *rows, const Table *table, const Sketch *sketch);

/* Brings the estimates up to the last update, closely for any column that may pass `l1`. */
bool row_quadratic_screen(Task *task, RowQuadratic *rows, const double *l1);

/* Adds to the candidates each column that, by the last screening, may have |gradient| > l1, and
 * returns whether one does. */
bool row_quadratic_widen(RowQuadratic *rows, const double *l1);

/* Starts the list afresh for a penalty `ratio` times the last: with the non-zero columns,
 * and those whose gradient is heading for the bound.  */
void row_quadratic_shortlist(RowQuadratic *rows, const double *beta, const double *l1,
                             double ratio);

/* Σ (residual − from)²/weight: the RSS, or with `from`, the size of the step since then. */
double row_quadratic_distance(const RowQuadratic *rows, const double *from);
