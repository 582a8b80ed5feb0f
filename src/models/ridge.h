/* Ridge regression: β minimises RSS + λ Σ wⱼβⱼ². */
#pragma once

#include "resample/learner.h"

/* The learner's tuning options. */
enum { OPTION_LAMBDA, OPTION_DF };

/* For a numeric response. Its settings are a Penalty (models/spectrum.h). */
extern const Fitter ridge_fitter;

/* The upper triangle of XᵀX + λW, about the means, scaled to a diagonal of 1 by `scale`. A
 * constant's row is that of the identity, and its scale is 0. */
void penalised_system(const Path *path, const Moments *moments, double lambda, Dense system,
                      double *scale);
