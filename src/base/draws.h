/* Draws that are built on the uniform stream, each as R makes it. */
#pragma once

#include "base/random.h"

/* As rnorm(count). Any thread may call it on a stream of its own. */
void random_normals(Random *random, double *out, size_t count);

/* As sample(n, size, replace, prob=weights) − 1. */
bool sample_with_weights(Task *task, Random *random, const double *weights, size_t n, size_t size,
                         bool replace, uint32_t *indexes);
