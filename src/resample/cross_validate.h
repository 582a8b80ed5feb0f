/* The cross-validated error of each candidate of a path, for tuning. */
#pragma once

#include "resample/folds.h"

/* An estimate for each candidate; NaN for a runner-up. */
bool cross_validate(Task *task, const Recipe *recipe, const Sample *sample, const Path *path,
                    const Folds *folds, Estimate *estimates);
