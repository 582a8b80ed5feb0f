/* Iterative refinement of least squares. */
#pragma once

#include "models/spectrum.h"

/* Corrects the coefficients by (XᵀWX)⁻¹XᵀWe until they stop changing, with the inverse taken from
 * the spectrum, and e and XᵀWe in twice the precision. Sets the RSS over all responses. */
bool refine_least_squares(Task *task, const Sample *sample, const Spectrum *spectrum,
                          Dense coefficients, double *rss);
