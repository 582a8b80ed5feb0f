/* Leave-one-out errors of a linear smoother, from one fit: the deleted residual is e/(1 − h). */
#pragma once

#include "resample/folds.h"
#include "resample/path.h"

/* Whether the formula applies, which it does not where whole groups must be left out. */
bool can_leave_out(const Path *path);

/* An estimate for each candidate. Scaling, knots and bandwidths are held fixed. */
bool leave_one_out(Task *task, const Path *path, Range candidates, const Loss *loss,
                   Estimate *estimates);

/* Turns fitted values, less `shift`, into y − e/(1 − h), or NaN where h is too near 1 for that. */
void delete_own_rows(double *fitted, double shift, const double *y, const double *leverage,
                     size_t count);
