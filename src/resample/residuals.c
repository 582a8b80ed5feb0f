#include "resample/residuals.h"

#include "resample/criteria.h"
#include "resample/exact_fit.h"

/* Anything less is the rounding in two ways of adding up the same squares. */
static const double LEAST_R2 = 1e-14;

double null_rss(const Sample *sample, size_t response) {
    const Problem *problem = sample->problem;
    const double *y = problem->y[response];
    const bool binomial = problem->family == FAMILY_BINOMIAL;
    double mean = 0, total = 0;
    for (size_t i = 0; i < problem->rows; i++) mean += sample_weight(sample, i) * (y[i] - y[0]);
    mean = problem->design->intercept ? y[0] + mean / sample->weight : binomial ? 0.5 : 0;
    for (size_t i = 0; i < problem->rows; i++)
        if (sample->counts[i])
            total += sample_weight(sample, i) *
                     (binomial ? -2 * log(y[i] != 0 ? mean : 1 - mean) : pow(y[i] - mean, 2));
    return !binomial && is_rounding_error(sample, response, NULL, total) ? 0 : total;
}

double response_rss(Task *task, const Model *model, size_t response) {
    const Candidate best = model_candidate(task, model);
    if (!best.path) return NAN;
    const Problem *problem = model_problem(model);
    if (problem->responses == 1) return best.path->rss[best.index];
    const Arena mark = task_mark(task);
    const Dense fitted = dense_new(task, problem->rows, 1);
    Dense coefficients;
    if (failed(task) ||
        !path_coefficients(task, best.path, (Range){best.index, 1}, &coefficients) ||
        !linear_predict(task, FAMILY_GAUSSIAN,
                        dense_block(coefficients, 0, response, coefficients.rows, 1),
                        problem->design, (Rows){.count = problem->rows}, fitted))
        return NAN;
    double rss = 0;
    for (size_t i = 0; i < problem->rows; i++)
        rss += sample_weight(&model->sample, i) * pow(problem->y[response][i] - fitted.data[i], 2);
    if (is_rounding_error(best.path->sample, response, dense_column(coefficients, response) + 1,
                          rss))
        rss = 0;
    task_rewind(task, mark);
    return rss;
}

double response_variance(Task *task, const Model *model, size_t response) {
    const Candidate best = model_candidate(task, model);
    if (!best.path || isnan(residual_variance(best))) return NAN;
    return response_rss(task, model, response) / residual_df(best.path, best.index);
}

double response_r2(Task *task, const Model *model, size_t response) {
    const double total = null_rss(&model->sample, response);
    if (model->coding.family == FAMILY_BINOMIAL || total == 0) return NAN;
    const double r2 = 1 - response_rss(task, model, response) / total;
    return fabs(r2) < LEAST_R2 ? 0 : r2;
}
