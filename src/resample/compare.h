/* Assessing several models on the same rows and the same resamples. */
#pragma once

#include "resample/assess.h"

/* Refuses models of different data, responses or weights. Any that has rows which another lacks is
 * replaced by its refit on the rows that all share, whose number is returned. 0 after a failure. */
size_t put_on_shared_rows(Task *task, const Model **models, size_t count, const Random *random);

/* Whether two models of data with as many rows have the same responses in the rows they share. */
bool same_responses(Task *task, const Model *a, const Model *b);

/* Fills in what `grouping` lacks for `model` with the groups and strata that any of the models was
 * fitted with, so that all are resampled alike. They must be on shared rows. */
bool share_grouping(Task *task, const Model *const *models, size_t count, const Model *model,
                    Grouping *grouping);

/* RSS/(n − df) of the model with the most degrees of freedom, for Cp. NaN if there is none. */
double largest_model_variance(const Model *const *models, size_t count);

/* The difference in cross-validated error, and its standard error from the folds' differences. */
Estimate paired_difference(Task *task, const Assessment *assessment, const Assessment *best);
