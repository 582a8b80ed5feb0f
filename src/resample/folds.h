/* Going through the folds of a sample. One pass over the rows gives each fold's sums, and those of
 * its training sample are what is left of the whole. */
#pragma once

#include "resample/plan.h"
#include "resample/recipe.h"

typedef struct Fold {
    size_t index;
    Sample train;
    /* If the recipe uses moments, the cross_products() of the held-out rows about `centre`. */
    Dense held_out;
    const double *centre;
} Fold;

/* The task is quiet, and may be another thread's unless the recipe calls Lua. */
typedef bool FoldBody(Task *task, const Fold *fold, void *context);

bool for_each_fold(Task *task, const Recipe *recipe, const Sample *sample, const Folds *folds,
                   FoldBody *body, void *context);

/* The weighted mean of the folds' mean losses, and its standard error: their sd over √K. Fold k's
 * sum of weighted losses is sums[k·stride]. `weights` may be NULL for all 1. */
typedef struct Estimate {
    double mean, error;
} Estimate;

Estimate combine_folds(const double *sums, size_t stride, const double *weights, size_t count);
