/* The smooth part of a penalised fit, βᵀHβ/2 − cᵀβ, as the active-set method sees it. It is least
 * squares, or a Newton step's model of the deviance, held as H itself or as the rows behind it. */
#pragma once

#include "linalg/table_products.h"

/* Relative to the lengths that went into a gradient. */
#define GRADIENT_ROUNDING 5e-13

typedef struct Quadratic Quadratic;

struct Quadratic {
    size_t columns;
    double *length; /* about √Hⱼⱼ, or 0 for a column that must stay out */
    double scale;   /* the length of the response, which sets the level of rounding */

    /* The columns that may be non-zero, and on them c − Hβ as of the last update(). */
    ColumnList candidates;
    double *gradient;

    /* With `only_zeros` it may leave the gradient of a column whose β is not 0 as it is. */
    void (*update)(Quadratic *quadratic, ColumnList support, const double *beta, bool only_zeros);
    /* out[i, k] = H[rows i, columns k] */
    bool (*products)(Task *task, const Quadratic *quadratic, ColumnList rows, ColumnList columns,
                     Dense out);
};

typedef struct GramQuadratic {
    Quadratic base;
    Table h;
    const double *c;
} GramQuadratic;

/* It keeps views of `h` and `c`, and takes the lengths from the diagonal of `h` as it is now. */
bool gram_quadratic_begin(Task *task, GramQuadratic *gram, Dense h, const double *c);
