/* What a model says about rows: its own, or new ones. */
#pragma once

#include "resample/model.h"

typedef enum { INTERVAL_NONE, INTERVAL_CONFIDENCE, INTERVAL_PREDICTION } Interval;

/* A row for each row, and a column for each response. NaN where a value was missing. */
typedef struct Prediction {
    Dense fit, lower, upper;
    const double *const *observed; /* coded; only if the new data was asked for its response */
} Prediction;

/* With `data` NULL, the rows are those of the model's problem. */
bool model_predict(Task *task, const Model *model, const NewData *data, Interval interval,
                   double level, Prediction *prediction);

/* For a linear smoother: ℓ(x) for each new row, or each row of its own data, with a column for each
 * row of its data. A row that was dropped has weight 0, and its own ℓ is NaN. */
Matrix *model_smoother_weights(Task *task, const Model *model, const NewData *data);
/* And the diagonal of its hat matrix, for each row of the problem. */
const double *model_leverage(Task *task, const Model *model);

/* The chosen candidate, if it is a linear smoother; else the task fails. */
Candidate smoother_candidate(Task *task, const Model *model);
/* Var f(x)/σ² at rows of a design, for a linear smoother. */
bool smoother_variance(Task *task, Candidate best, const Design *design, Rows rows, double *out);

/* RSS/(n − df) for one response. */
bool response_variance(Task *task, const Model *model, size_t response, double *variance);
/* Σ w·e², or the deviance, for one response. */
bool response_rss(Task *task, const Model *model, size_t response, double *rss);
