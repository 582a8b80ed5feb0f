/* Matrix products that use the threads when they are large. */
#pragma once

#include "linalg/blas.h"

/* c = op(a)·b. The result is the same on any number of threads, and aᵀ·a is exactly symmetric. */
bool threaded_product(Task *task, Dense c, Dense a, Orientation a_as, Dense b);
