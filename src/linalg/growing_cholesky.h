/* A Cholesky factor H = LLᵀ that follows H as it gains and loses a row and column. */
#pragma once

#include "linalg/matrix.h"

typedef struct GrowingCholesky {
    Dense l; /* square, of the largest order; only the lower triangle counts */
    size_t order;
    double *inverse_diagonal, *row;
} GrowingCholesky;

bool growing_begin(Task *task, GrowingCholesky *factor, size_t capacity);

/* `products` is the new column of H above its diagonal. If the earlier columns leave less than
 * `least` of the diagonal, nothing is added and the result is false. With a `least` of 0 the column
 * is always added, and a pivot that is lost in rounding is raised to that level. */
bool growing_append(GrowingCholesky *factor, const double *products, double diagonal, double least);

void growing_remove(GrowingCholesky *factor, size_t index);

/* Factors the upper triangle of `h`, with `extra` added to its diagonal, afresh. */
void growing_reset(GrowingCholesky *factor, Dense h, const double *extra);

/* v ← H⁻¹·v */
void growing_solve(const GrowingCholesky *factor, double *v);

/* The diagonal of H⁻¹. */
bool growing_inverse_diagonal(Task *task, const GrowingCholesky *factor, double *diagonal);
