/* Matrix products that use the threads when they are large. */
#pragma once

#include "linalg/blas.h"

/* c = op(a)·b. The result does not depend on the number of threads, and aᵀ·a is exactly symmetric.
 */
bool threaded_product(Task *task, Dense c, Dense a, Orientation a_as, Dense b);
