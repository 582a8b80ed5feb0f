/* Householder reflections, for eliminations whose order is decided as they go. */
#pragma once

#include "linalg/matrix.h"

/* Turns x, which is not zero, into the v of length √2 for which (I − vvᵀ)x = (top, 0, 0...)ᵀ, and
 * returns top. */
double make_reflector(double *x, size_t count);

/* a ← (I − vvᵀ)a */
void reflect(Dense a, const double *v);

/* Reflects a so that its first column is zero below the top. */
void eliminate_first_column(Dense a);
