/* Ridge regression for a binary response: β minimises deviance + λ Σ wⱼβⱼ². */
#pragma once

#include "resample/learner.h"

bool configure_binomial_ridge(Task *task, const Problem *problem, const Options *options,
                              Method *method);
