/* What a method is fitted to: a problem, and a count for each of its rows. */
#pragma once

#include "formula/design.h"
#include "linalg/cross_products.h"

typedef enum { FAMILY_GAUSSIAN, FAMILY_BINOMIAL } Family;

typedef struct Problem {
    const Design *design;
    size_t rows, columns, responses;
    /* One list: the design's columns, then the responses, so y is x + columns. A binomial response
     * is 1 for the event, else 0. */
    const double *const *x, *const *y;
    const double *weights; /* the user's; NULL for all 1 */
    Family family;
    /* Optional: for each row, a number from 0. Groups are drawn whole, and strata one by one. */
    const double *groups, *strata;
} Problem;

/* How often a sample holds a row: 0 or 1 in a fold, and 0, 1, 2... in a bootstrap resample. */
typedef uint8_t Count;

/* Weighted moments of the columns and then the responses. With no intercept the means are 0. A
 * column that is constant in the sample, up to rounding, has exact zeros in `cross`. */
typedef struct Moments {
    double *mean;
    Dense cross; /* Σ w(z − mean)(z − mean)ᵀ, both triangles */
    /* What they came from: the cross_products() about a point near the mean. */
    const double *centre;
    Dense sums;
} Moments;

typedef struct Sample {
    const Problem *problem;
    const Count *counts;
    size_t size;     /* Σ count */
    size_t distinct; /* rows with a count */
    double weight;   /* Σ count·weight; a row with a count has a positive weight */
    /* Made by the engine, for many samples in one pass, if the fitter asks and the problem has more
     * rows than columns. Else NULL. */
    const Moments *moments;
} Sample;

Sample sample_of(const Problem *problem, const Count *counts);

/* As in Problem. */
typedef struct Grouping {
    const double *groups, *strata;
} Grouping;

/* Points the sample at a copy of its problem, with whichever of the two is not NULL. */
bool regroup(Task *task, Sample *sample, Grouping grouping);

static inline double sample_weight(const Sample *sample, size_t row) {
    const double *weights = sample->problem->weights;
    return weights ? sample->counts[row] * weights[row] : sample->counts[row];
}

/* The sample's distinct rows. `weights`, if not NULL, gets count·weight for each of them. */
bool sample_rows(Task *task, const Sample *sample, Rows *rows, const double **weights);

/* Each row as often as the sample holds it, ascending. */
const uint32_t *repeated_rows(Task *task, const Sample *sample);

/* RowWeights for cross_products(): `context` is an array of samples. */
void weights_of_samples(const void *context, size_t sample, size_t first, size_t count,
                        double *weights);

/* The columns and responses, about `centre`. */
static inline Table problem_table(const Problem *problem, const double *centre) {
    return (Table){problem->x, centre, problem->rows, problem->columns + problem->responses};
}

/* The name of a column, or past the columns, of a response. */
const char *variable_name(const Problem *problem, size_t index);
