/* Which columns least squares can use: not a constant, nor one aliased with those before it. */
#pragma once

#include "resample/learner.h"
#include "resample/reduction.h"

/* Looks at the columns that `wanted` marks (NULL for all), and sets their `status`, which has
 * `columns` entries. With k of them usable, `triangle` is (k + 1) × (k + responses):
 *
 *     R  Qᵀy      R is that of the usable columns alone,
 *     0  ‖e‖      and e is what they leave of each response, all on the reduction's scale. */
bool find_usable_columns(Task *task, const Reduction *reduction, size_t columns, const bool *wanted,
                         ColumnStatus *status, Dense *triangle);

/* RSS/(n − rank) of least squares on all columns, pooled over responses; NaN if n ≤ rank. */
bool least_squares_variance(Task *task, const Sample *sample, double *variance);
