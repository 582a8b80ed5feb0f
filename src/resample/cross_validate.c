#include "resample/cross_validate.h"

#include "linalg/blas.h"
#include "resample/score.h"

/* A sum of squared errors below this fraction of its terms has lost too many digits. */
static const double CANCELLATION = 1e-6;

typedef struct Job {
    const Recipe *recipe;
    const Sample *sample;
    const Folds *folds;
    Grid grid;
    Dense sums;      /* a row for each value and a column for each fold */
    double *weights; /* for each fold */
} Job;

/* The error of a row is vᵀz, where z is the row about the centre with a 1 appended. */
static void error_vector(double *v, const double *coefficients, const Problem *problem,
                         size_t response, const double *centre) {
    const size_t p = problem->columns, q = problem->responses;
    double constant = centre[p + response] - coefficients[0];
    for (size_t j = 0; j < p; j++) {
        v[j] = -coefficients[j + 1];
        constant += v[j] * centre[j];
    }
    for (size_t r = 0; r < q; r++) v[p + r] = r == response;
    v[p + q] = constant;
}

/* So the held-out squared error is vᵀSv. False, without failing, if that is inaccurate. */
static bool score_by_moments(Task *task, const Path *path, const Fold *fold, double *sums) {
    const Problem *problem = path->sample->problem;
    const size_t q = problem->responses, order = fold->held_out.rows;
    const Dense v = dense_new(task, order, path->count * q), sv = dense_new(task, order, v.columns);
    Dense coefficients;
    if (failed(task) || !path_coefficients(task, path, (Range){0, path->count}, &coefficients))
        return false;
    for (size_t k = 0; k < v.columns; k++)
        error_vector(dense_column(v, k), dense_column(coefficients, k), problem, k % q,
                     fold->centre);
    multiply(sv, fold->held_out, AS_IS, v, AS_IS);
    for (size_t k = 0; k < v.columns; k++) {
        double error = 0, terms = 0;
        for (size_t j = 0; j < order; j++) {
            error += AT(v, j, k) * AT(sv, j, k);
            terms += AT(v, j, k) * AT(v, j, k) * AT(fold->held_out, j, j);
        }
        if (error < CANCELLATION * terms) return false;
        sums[k / q] = (k % q ? sums[k / q] : 0) + error / (double)q;
    }
    return true;
}

static bool score_by_rows(Task *task, const Job *job, const Path *path, size_t fold, double *sums) {
    Scoring scoring = {&path->method->tuning.loss, job->sample, .candidates = {0, path->count},
                       .predictor = predict_own_rows};
    Totals totals;
    if (!fold_rows(task, job->sample, job->folds, fold, &scoring.rows) ||
        !score_path(task, path, &scoring, &totals))
        return false;
    for (size_t k = 0; k < path->count; k++) sums[k] = totals.sums[k];
    return true;
}

static bool score_fold(Task *task, const Fold *fold, void *context) {
    const Job *job = context;
    const Path *path = fit_path(task, job->recipe, &fold->train, PURPOSE_SCORE, job->grid);
    if (!path) return false;
    if (path->count != job->grid.count) return fail(task, "the method did not fit the whole grid");
    double *sums = dense_column(job->sums, fold->index);
    const bool by_moments = fold->held_out.data && is_linear(fitter_of(path)) &&
                            path->sample->problem->family == FAMILY_GAUSSIAN &&
                            path->method->tuning.loss.kind == LOSS_SQUARED;
    if (by_moments && score_by_moments(task, path, fold, sums)) return true;
    return !failed(task) && score_by_rows(task, job, path, fold->index, sums);
}

bool cross_validate(Task *task, const Recipe *recipe, const Sample *sample, const Path *path,
                    const Folds *folds, Estimate *estimates) {
    const Arena mark = task_mark(task);
    double *values = NEW(task, double, path->count);
    Job job = {recipe,
               sample,
               folds,
               {values, 0},
               dense_new(task, path->count, folds->count),
               NEW_ZEROS(task, double, folds->count)};
    if (failed(task)) return false;
    for (size_t k = 0; k < path->count; k++)
        if (is_eligible(path, k)) values[job.grid.count++] = path->values[k];
    for (size_t i = 0; i < sample->problem->rows; i++)
        if (sample->counts[i]) job.weights[folds->fold_of[i]] += sample_weight(sample, i);

    if (!for_each_fold(task, recipe, sample, folds, score_fold, &job)) return false;
    const double *sums = job.sums.data;
    for (size_t k = 0; k < path->count; k++)
        estimates[k] = is_eligible(path, k)
                           ? combine_folds(sums++, job.sums.stride, job.weights, folds->count)
                           : (Estimate){NAN, NAN};
    task_rewind(task, mark);
    return true;
}
