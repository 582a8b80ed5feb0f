/* First and second moments of samples. */
#pragma once

#include "resample/sample.h"

/* The sample's own, if the engine made them; else they are computed now. NULL on failure. */
const Moments *sample_moments(Task *task, const Sample *sample);

/* From the sample's cross_products() about `centre`. If they are what was left of larger sums after
 * a subtraction, `whole` has those; else it is `sums`. Where too many digits cancelled, the rows
 * are read again. */
const Moments *moments_from_sums(Task *task, const Sample *sample, const double *centre, Dense sums,
                                 Dense whole);

/* The diagonal alone, for wide data: for each column and then each response, the weighted mean (0
 * with no intercept) and Σ w(z − mean)², which is exactly 0 for a constant. */
typedef struct Spread {
    const double *mean, *squares;
} Spread;

bool sample_spread(Task *task, const Sample *sample, Spread *spread);
