/* A sample's predictors as uncorrelated components. OLS, ridge, PCR and PLS all fit
 *
 *     f(x) = ȳ + Σₖ gₖ·zₖ(x),   zₖ(x) = (x − x̄)ᵀbₖ,   Σ w·zⱼzₖ = 1 if j = k, else 0,
 *
 * and differ only in how far each gₖ falls short of aₖ = Σ w·zₖ·y, which is least squares. So one
 * decomposition serves a whole path. */
#pragma once

#include "resample/learner.h"

/* How the columns are measured for the penalty λ Σ wⱼβⱼ². */
typedef struct Penalty {
    bool standardize;
    const double *weights; /* NULL for all 1 */
} Penalty;

typedef struct Spectrum {
    const double *mean; /* of the columns, then the responses */
    const ColumnStatus *status;
    size_t count;
    size_t free; /* the first components span the columns that are not penalised */
    size_t rank; /* those from here on are empty: the columns do not reach them */
    /* For the penalised components, descending: d², the sum of squares for a unit of penalty. */
    const double *squares;
    Dense along;        /* aₖ, with a column for each response */
    double unexplained; /* the RSS with every gₖ = aₖ */

    /* bₖ is column k of directionsᵀ·rotation. With more columns than rows that product is not worth
     * forming. Otherwise it has been, and `rotation` is absent. */
    Dense directions, rotation;

    /* With more columns than rows: zₖ at each distinct row of the sample, and where each row is. */
    Dense scores;
    const uint32_t *place;
} Spectrum;

const Spectrum *decompose(Task *task, const Sample *sample, const Penalty *penalty);

/* The intercept and slopes for each column of g, which takes the responses in turn. */
bool spectrum_coefficients(Task *task, const Spectrum *spectrum, Dense g, Dense out);

/* zₖ(x), with a row for each of `rows` of the design. */
Dense spectrum_scores(Task *task, const Spectrum *spectrum, const Design *design, Rows rows);

/* The bₖ as columns. */
Dense spectrum_basis(Task *task, const Spectrum *spectrum);
