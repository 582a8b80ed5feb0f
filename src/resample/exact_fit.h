/* Residuals that are nothing but rounding, and so must not pass for noise. */
#pragma once

#include "resample/path.h"

/* Whether a sum of squared errors in the response is within the rounding of its values, or of the
 * terms that predict it. `slopes` may be NULL. */
bool is_rounding_error(const Sample *sample, size_t response, const double *slopes, double rss);

/* Sets the candidate's RSS to 0 if it fits a single numeric response exactly. */
bool settle_exact_fit(Task *task, Candidate candidate);
