/* How closely a model fits its own rows, for one response at a time. Each measure is NaN if it does
 * not apply, or after a failure. */
#pragma once

#include "resample/model.h"

/* The RSS or deviance of the model with no predictors. */
double null_rss(const Sample *sample, size_t response);

/* Σ w·e², or the deviance. */
double response_rss(Task *task, const Model *model, size_t response);
/* RSS/(n − df) */
double response_variance(Task *task, const Model *model, size_t response);
/* 1 − RSS/(null RSS) */
double response_r2(Task *task, const Model *model, size_t response);
