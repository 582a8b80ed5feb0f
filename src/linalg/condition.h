/* How near a triangle is to singular. */
#pragma once

#include "linalg/matrix.h"

/* An estimate of ‖R⁻¹‖₂, from below, in O(order²). For columns of length 1 it is κ(R) but for a
 * factor of at most √order. Infinite if R is singular or not square. `work` is one row long. */
double inverse_norm(Dense r, double *work);
