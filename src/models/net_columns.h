/* What the elastic net knows of a sample's columns, whichever the response and the λ. */
#pragma once

#include "linalg/sketch.h"
#include "resample/learner.h"

typedef struct NetSettings {
    double alpha;
    const double *weights; /* wⱼ; NULL for all 1 */
    bool standardize;
    /* With no intercept, a column is scaled by its standard deviation, as in glmnet, and not by its
     * root mean square. */
    bool scales_about_mean;
} NetSettings;

typedef struct NetColumns {
    const Sample *sample;
    const NetSettings *settings;
    /* One of these is NULL. */
    const Moments *moments;
    const Sketch *sketch;

    const double *mean; /* these two for the columns and then the responses */
    double *length;     /* 0 for a constant */
    /* λ·α·unit is a column's l1 penalty on half the RSS, and λ(1 − α)·square_unit its l2. */
    double *unit, *square_unit;
    double most_lambda; /* past this a penalty overflows */
    ColumnStatus *status;
} NetColumns;

/* A Fitter's prepare(): a sketch of the design, if it is too wide for its moments to pay. */
bool net_prepare(Task *task, const Method *method, const Problem *problem, const void **prepared);

bool net_columns(Task *task, const Path *path, NetColumns *columns);

static inline bool is_penalised(const NetColumns *columns, size_t j) {
    return columns->unit[j] > 0 && columns->length[j] > 0;
}

/* What the objective that a model prints says of its columns. */
static inline const char *scaling_note(const NetSettings *settings) {
    return settings->standardize ? ", on standardised predictors" : "";
}
