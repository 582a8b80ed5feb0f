/* The criteria that need only a candidate's RSS and degrees of freedom. */
#pragma once

#include "resample/path.h"

/* "gcv", as the user writes it. */
const char *criterion_name(Criterion criterion);

/* What the criteria need to know of the sample. */
typedef struct Yardstick {
    double sigma2;      /* the user's, or NaN */
    double cp_variance; /* σ² in Cp; NaN for each candidate's own */
    double log_weights; /* Σ log w, which the likelihood of weighted rows includes */
} Yardstick;

/* With `for_cp`, and no sigma2, a tuned linear model takes σ² from least squares on all columns. */
bool make_yardstick(Task *task, const Path *path, double sigma2, bool for_cp, Yardstick *yardstick);

/* RSS/(n − df), pooled over the responses. NaN if nothing is left to estimate it from. */
double residual_variance(Candidate candidate);

/* Smaller is better; BY_ADJR2 gives the residual variance, which orders candidates the same way.
 * NaN where the criterion does not apply. */
double criterion_value(Criterion criterion, Candidate candidate, const Yardstick *yardstick);
