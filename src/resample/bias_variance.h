/* The bias and variance of a procedure, from its fits to data sets whose truth is known. */
#pragma once

#include "resample/model.h"

/* What one fit contributes. A simulated fit has no `variance`. An exact one is the fit to the truth
 * itself, which is the mean over all noise, with the variance that the noise would add. */
typedef struct Outcome {
    const double *fit; /* at each point */
    double *variance;  /* likewise */
    double *train;     /* at each training row: the squared residual, or its expectation */
    size_t train_rows;
    double df; /* NaN if there is none */
} Outcome;

/* Running totals of one procedure's outcomes. */
typedef struct Tally {
    size_t points, count;
    double *mean, *squares; /* Σ(fit − mean)² + Σ variance */
    double *train_at;       /* NULL unless the points are the training rows */
    double df, train;
} Tally;

bool start_tally(Task *task, size_t points, bool at_training_rows, Tally *tally);
void add_outcome(Tally *tally, const Outcome *outcome);

/* For a model fitted to the noiseless responses `truth` of the frame `train`: sets the outcome's
 * variance at the rows of `at`, and adds the noise's part to its `train`. Fails unless the model is
 * a linear smoother of those responses with fixed tuning. */
bool add_exact_noise(Task *task, const Model *model, const Frame *train, const double *truth,
                     const Frame *at, double noise, const Outcome *outcome);

typedef enum {
    PART_DF,
    PART_BIAS2,
    PART_VARIANCE,
    PART_MSE,
    PART_NOISE,
    PART_RISK,
    PART_TRAIN,
    PART_COUNT
} Part;

extern const char *const PART_NAMES[PART_COUNT];

/* Fills `at_points`, which has a row for each point and a column for each part, and `averaged`,
 * which is one such row. `noise` is σ². */
void decompose_risk(const Tally *tally, const double *truth, double noise, Dense at_points,
                    Dense averaged);
