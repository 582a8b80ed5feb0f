/* What the engine reads from a fitted path, whichever hooks its fitter has. */
#pragma once

#include "resample/learner.h"

/* One candidate of a path. */
typedef struct Candidate {
    const Path *path;
    size_t index;
} Candidate;

static inline const Fitter *fitter_of(const Path *path) {
    return path->method->fitter;
}

static inline bool is_linear(const Fitter *fitter) {
    return !fitter->predict;
}

static inline bool is_smoother(const Fitter *fitter) {
    return fitter->leverage;
}

static inline bool is_eligible(const Path *path, size_t candidate) {
    return !path->rank || path->rank[candidate] == 1;
}

static inline double residual_df(const Path *path, size_t candidate) {
    if (path->residual_df) return path->residual_df[candidate];
    return (double)path->sample->size - path->df[candidate];
}

/* For a linear model, in the layout of Path.coefficients. It may be a view of them. */
bool path_coefficients(Task *task, const Path *path, Range candidates, Dense *coefficients);

/* From the linear predictor to the scale of the response, in place. */
void apply_inverse_link(Family family, double *values, size_t count);

/* out = intercepts + X·slopes, through the inverse link, on a block of rows. */
bool linear_predict(Task *task, Family family, Dense coefficients, const Design *design, Rows rows,
                    Dense out);

/* On the scale of the response: a row for each of `rows`, and a column for each candidate and
 * response. It uses the threads. */
bool path_predict(Task *task, const Path *path, Range candidates, const Design *design, Rows rows,
                  Dense out);

/* The numeric PathColumn of that name, or NULL. */
const double *path_column(const Path *path, const char *name);
