/* Ridge regression for a binary response: β minimises deviance + λ Σ wⱼβⱼ². */
#pragma once

#include "resample/learner.h"

/* The ridge learner's tuning options. */
enum { RIDGE_LAMBDA, RIDGE_DF };

bool configure_binomial_ridge(Task *task, const Problem *problem, const Options *options,
                              Method *method);
