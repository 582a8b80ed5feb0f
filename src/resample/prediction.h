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
