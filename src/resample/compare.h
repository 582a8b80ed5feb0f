/* Assessing several models on the same rows and the same resamples. */
#pragma once

#include "resample/assess.h"

/* Refuses models of different data, responses or weights. Any that has rows which another lacks is
 * replaced by its refit on the rows that all share, whose number is returned. 0 after a failure. */
size_t put_on_shared_rows(Task *task, const Model **models, size_t count, const Random *random);

/* RSS/(n − df) of the model with the most degrees of freedom, for Cp. NaN if there is none. */
double largest_model_variance(const Model *const *models, size_t count);

/* The difference in cross-validated error, and its standard error from the folds' differences. */
Estimate paired_difference(Task *task, const Assessment *assessment, const Assessment *best);
