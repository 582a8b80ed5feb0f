/* The binomial likelihood of a sample, and the damped step along which every binomial fit climbs
 * it. A fit differs from another only in how it turns the score and the variances into a step. */
#pragma once

#include "linalg/table_products.h"
#include "models/net_penalty.h"
#include "resample/sample.h"

/* A point has a slope for each column of the table, and then the log odds at the table's centre. */
typedef struct Likelihood {
    const Sample *sample; /* its response may be a proportion */
    Table table;
    ColumnList scored; /* the columns whose score is kept up to date: at first, all */

    double *point;
    double deviance;
    double *score;    /* Xᵀ·residual: the gradient of −deviance/2, laid out as a point */
    double *log_odds; /* these three for each row of the problem */
    double *residual, *variance; /* count·weight·(y − p), and weight·p(1 − p) */
    double total_variance;       /* Σ count·variance */
    /* In the last step, the largest move of a row's log odds towards its class, and away. */
    double gain, loss;
    /* Σ √Σ(change in residual)²/weight over all evaluations. Times the length of its column, the
     * growth of this bounds the change in a score. */
    double drift;

    double *trial, *trial_log_odds;
} Likelihood;

/* At the fit of the intercept alone, which likelihood_move() has yet to evaluate. */
bool likelihood_begin(Task *task, Likelihood *likelihood, const Sample *sample,
                      const double *centre);

/* Evaluates everything at `point`, whether or not it is better. */
bool likelihood_move(Task *task, Likelihood *likelihood, const double *point);

/* Adds `step` to the point, shortened in place until the objective does not rise. `size` is
 * stepᵀ·H·step under the caller's Hessian. `penalty` may be NULL. */
bool likelihood_step(Task *task, Likelihood *likelihood, double *step, double size,
                     const NetPenalty *penalty);

/* The sample's columns under the variances as weights, so that its moments are the Hessian. */
typedef struct Reweighted {
    Problem problem;
    Sample sample;
} Reweighted;

const Sample *likelihood_reweighted(const Likelihood *likelihood, Reweighted *storage);

/* Whether the sample has one class only, and an intercept that can run off to infinity for it. */
bool has_one_class(const Sample *sample);
