#include "resample/exact_fit.h"

#include <float.h>

static const double OF_RESPONSE = 32 * DBL_EPSILON, OF_TERMS = 4 * DBL_EPSILON;
/* Above this share of the response's squares, the terms are not worth a pass over the rows. */
static const double PLAINLY_NOISE = 1e-12;

/* Σ w·z², for a column or a response. */
static double squares_about_zero(const Sample *sample, size_t j) {
    const Moments *moments = sample->moments;
    if (moments) return AT(moments->cross, j, j) + sample->weight * pow(moments->mean[j], 2);
    const double *z = sample->problem->x[j];
    double sum = 0;
    for (size_t i = 0; i < sample->problem->rows; i++)
        sum += sample_weight(sample, i) * z[i] * z[i];
    return sum;
}

bool is_rounding_error(const Sample *sample, size_t response, const double *slopes, double rss) {
    const size_t columns = sample->problem->columns;
    const double own = squares_about_zero(sample, columns + response);
    if (!isfinite(own) || rss > PLAINLY_NOISE * own) return false;
    double terms = 0;
    for (size_t j = 0; slopes && j < columns; j++)
        if (slopes[j] != 0) terms += slopes[j] * (slopes[j] * squares_about_zero(sample, j));
    return rss <= OF_RESPONSE * OF_RESPONSE * own + OF_TERMS * OF_TERMS * terms;
}

bool settle_exact_fit(Task *task, Candidate candidate) {
    const Path *path = candidate.path;
    const Problem *problem = path->sample->problem;
    double *rss = &path->rss[candidate.index];
    /* Near interpolation, a tiny RSS is real, and GCV divides it by a tiny number. */
    const double left = residual_df(path, candidate.index);
    if (problem->family != FAMILY_GAUSSIAN || problem->responses > 1 || (left > 0 && left < 0.5) ||
        *rss > PLAINLY_NOISE * squares_about_zero(path->sample, problem->columns))
        return true;
    Dense coefficients = {0};
    if (is_linear(fitter_of(path)) &&
        !path_coefficients(task, path, (Range){candidate.index, 1}, &coefficients))
        return false;
    if (is_rounding_error(path->sample, 0, coefficients.data ? coefficients.data + 1 : NULL, *rss))
        *rss = 0;
    return true;
}
