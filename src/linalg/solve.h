/* Linear systems and determinants of general matrices, whose entries must be finite. */
#pragma once

#include "linalg/matrix.h"

/* x = a⁻¹·b for a square a, or the least-squares solution for a tall one. It fails if a is singular
 * to working precision, which is judged after scaling, so that units do not matter. */
bool solve_system(Task *task, Dense a, Dense b, Dense x);

/* fraction·2^exponent, which cannot overflow. */
typedef struct Determinant {
    double fraction;
    int exponent;
} Determinant;

Determinant determinant(Task *task, Dense a);
