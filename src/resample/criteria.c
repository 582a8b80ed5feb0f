#include "resample/criteria.h"

#include "resample/aliasing.h"

/* Fewer residual degrees of freedom than this are rounding: the fit interpolates. */
static const double LEAST_RESIDUAL_DF = 1e-9;

const char *criterion_name(Criterion criterion) {
    static const char *const names[] = {"",    "cv", "loocv", "gcv", "aic",
                                        "bic", "cp", "adjr2", "none"};
    return names[criterion];
}

static double largest_candidate_variance(const Path *path) {
    size_t largest = 0;
    for (size_t k = 1; k < path->count; k++)
        if (path->df[k] > path->df[largest]) largest = k;
    return residual_variance((Candidate){path, largest});
}

bool make_yardstick(Task *task, const Path *path, double sigma2, bool for_cp,
                    Yardstick *yardstick) {
    const Sample *sample = path->sample;
    const Problem *problem = sample->problem;
    *yardstick = (Yardstick){.sigma2 = sigma2, .cp_variance = sigma2};
    for (size_t i = 0; problem->weights && i < problem->rows; i++)
        if (sample->counts[i])
            yardstick->log_weights += sample->counts[i] * log(problem->weights[i]);

    if (!for_cp || !isnan(sigma2) || path->method->tuning.fixed ||
        problem->family != FAMILY_GAUSSIAN)
        return true;
    /* A method that works on frames has no columns of its own to fit by least squares. */
    if (fitter_of(path)->predict_frame) yardstick->cp_variance = largest_candidate_variance(path);
    if (!is_linear(fitter_of(path))) return true;
    if (problem->columns < sample->size &&
        !least_squares_variance(task, sample, &yardstick->cp_variance))
        return false;
    if (isnan(yardstick->cp_variance)) yardstick->cp_variance = INFINITY; /* Cp does not apply */
    return true;
}

double residual_variance(Candidate candidate) {
    const Path *path = candidate.path;
    const double left = residual_df(path, candidate.index);
    if (!(left > LEAST_RESIDUAL_DF)) return NAN;
    return path->rss[candidate.index] / (left * (double)path->sample->problem->responses);
}

/* −2 log-likelihood, with the variance at its maximum unless it is given. */
static double minus_twice_likelihood(Candidate candidate, const Yardstick *yardstick) {
    const Sample *sample = candidate.path->sample;
    const double rss = candidate.path->rss[candidate.index];
    if (sample->problem->family == FAMILY_BINOMIAL) return rss;
    const double q = (double)sample->problem->responses, n = (double)sample->size * q;
    const double value = isnan(yardstick->sigma2)
                             ? n * (log(2 * M_PI * rss / n) + 1)
                             : n * log(2 * M_PI * yardstick->sigma2) + rss / yardstick->sigma2;
    return value - q * yardstick->log_weights;
}

/* The copies of a row count once in n, or GCV would reward interpolating them. */
static double generalised_cross_validation(Candidate candidate, double mean_square) {
    const Sample *sample = candidate.path->sample;
    const double copies = (double)(sample->size - sample->distinct);
    const double left = residual_df(candidate.path, candidate.index) - copies;
    if (!(left > LEAST_RESIDUAL_DF)) return NAN;
    return mean_square * pow((double)sample->distinct / left, 2);
}

double criterion_value(Criterion criterion, Candidate candidate, const Yardstick *yardstick) {
    const Sample *sample = candidate.path->sample;
    const double q = (double)sample->problem->responses, df = candidate.path->df[candidate.index];
    if (criterion == BY_AIC || criterion == BY_BIC)
        return minus_twice_likelihood(candidate, yardstick) +
               q * df * (criterion == BY_AIC ? 2 : log((double)sample->size));
    if (sample->problem->family == FAMILY_BINOMIAL) return NAN;
    if (criterion == BY_ADJR2) return residual_variance(candidate);

    const double mean_square = candidate.path->rss[candidate.index] / (q * sample->weight);
    if (criterion == BY_GCV) return generalised_cross_validation(candidate, mean_square);
    const double variance =
        isnan(yardstick->cp_variance) ? residual_variance(candidate) : yardstick->cp_variance;
    return isfinite(variance) ? mean_square + 2 * df * variance / sample->weight : NAN;
}
