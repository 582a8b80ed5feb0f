/* Ridge as a posterior: y ~ N(β₀ + Xβ, σ²), with βⱼ ~ N(0, σ²/λwⱼ) and a flat prior on β₀. */
#pragma once

#include "resample/model.h"

/* M, with a row for the intercept and each column, such that the posterior covariance is σ²·MMᵀ. */
Dense posterior_factor(Task *task, const Model *model);
