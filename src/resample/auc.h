/* The area under the ROC curve. */
#pragma once

#include "base/task.h"

/* The chance that an event (y = 1) scores above a non-event, a tie counting half. Rows whose y or
 * score is NaN are passed over. NaN unless both classes occur. `weights` may be NULL. */
bool area_under_curve(Task *task, const double *y, const double *scores, const double *weights,
                      size_t count, double *area);
