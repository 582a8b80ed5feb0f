/* Scoring candidates on rows: the loss of a row is the mean over its responses. */
#pragma once

#include "resample/path.h"

/* `predictions` has a column for each candidate and response. Its first columns are replaced by the
 * loss of each candidate. */
bool predictions_to_losses(Task *task, const Loss *loss, const Problem *problem, Rows rows,
                           Dense predictions);

/* Σ w·loss and Σ w·loss² for each candidate of a path. */
typedef struct Totals {
    double *sums, *squares;
} Totals;

/* Writes predictions for a block of rows and candidates. */
typedef bool Predictor(Task *task, const Path *path, Range candidates, Rows rows, Dense out,
                       const void *context);

/* A Predictor for the path's own problem. */
bool predict_own_rows(Task *task, const Path *path, Range candidates, Rows rows, Dense out,
                      const void *context);

typedef struct Scoring {
    const Loss *loss;
    const Sample *sample; /* gives the weights */
    Rows rows;
    Range candidates;
    Predictor *predictor;
    const void *context;
} Scoring;

/* Works in blocks and on the threads. The totals are in the task's arena. */
bool score_path(Task *task, const Path *path, const Scoring *scoring, Totals *totals);
