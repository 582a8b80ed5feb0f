/* Estimates of how well a model predicts. */
#pragma once

#include "resample/model.h"

typedef struct AssessOptions {
    bool cross_validates;
    Folds folds; /* the user's own; or only a count, of which 0 is leave-one-out */
    size_t repeats, resamples;
    Loss loss;
    Grouping grouping;  /* in place of the model's own */
    double sigma2;      /* NaN unless given */
    double cp_variance; /* NaN, or σ² for Cp alone */
    bool retune;
    const NewData *test;        /* may be NULL */
    const double *test_weights; /* NULL for all 1 */
} AssessOptions;

/* A number that does not apply is NaN. */
typedef struct Assessment {
    double n, df, train, cp, aic, bic, gcv, press, loocv;
    double cv, cv_se, auc;
    double boot, boot_loo, boot632, boot632plus, boot_optimism;
    double test, test_se;

    size_t folds;
    Dense fold_means;  /* a row for each fold and a column for each repeat */
    Dense predictions; /* held out, for each row of the problem: the mean over the repeats */
    size_t never_left_out, test_rows, test_dropped;
    size_t refits, left_out, separated;
} Assessment;

/* Draws the folds of each repeat and then the resamples from `random`. */
bool assess(Task *task, const Model *model, const AssessOptions *options, Random *random,
            Assessment *assessment);
