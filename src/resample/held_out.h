/* The prediction of each row by the model that was made without its fold. */
#pragma once

#include "resample/refit.h"

/* `predictions` has a row for each row of the problem and a column for each response. Rows outside
 * the sample get NaN. The folds' streams are numbered from `first_stream`. */
bool predict_held_out(Task *task, Refitter *refitter, const Sample *sample, const Folds *folds,
                      size_t first_stream, Dense predictions);
