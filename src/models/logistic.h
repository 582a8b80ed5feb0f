/* Logistic regression by maximum likelihood, on all the columns or on some of them. */
#pragma once

#include "resample/learner.h"

typedef struct LogisticRequest {
    const bool *wanted;  /* for each column; NULL for all */
    const double *start; /* optional: laid out as `coefficients`; unused columns are ignored */
    bool firth;
} LogisticRequest;

typedef struct LogisticFit {
    double *coefficients; /* the intercept, then every column of the problem, with 0 if not used */
    ColumnStatus *status; /* for each column; one that was not wanted is COLUMN_USED */
    size_t rank;          /* how many were estimated, the intercept included */
    double deviance;
    bool separated;
} LogisticFit;

/* The two arrays are all that it leaves in the task's arena. */
bool fit_logistic(Task *task, const Sample *sample, LogisticRequest request, LogisticFit *fit);

/* Its settings may be NULL. */
extern const Fitter logistic_fitter;
