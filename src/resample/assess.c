#include "resample/assess.h"

#include "linalg/blas.h"
#include "resample/auc.h"
#include "resample/boot_error.h"
#include "resample/criteria.h"
#include "resample/held_out.h"
#include "resample/leave_out.h"
#include "resample/score.h"
#include "resample/test_error.h"

/* The chances that a large resample holds a given row and that it lacks it, as published. */
static const double HELD = 0.632, LACKED = 0.368;

typedef struct Job {
    const Model *model;
    Candidate best;
    const AssessOptions *options;
    Random *random;
    Refitter refitter;
    Sample sample;
    Units units;
    Assessment *result;
} Job;

static bool assess_training(Task *task, const Job *job) {
    const Sample *sample = job->best.path->sample;
    const double q = (double)sample->problem->responses;
    if (job->options->loss.kind == LOSS_SQUARED && sample->problem->family == FAMILY_GAUSSIAN) {
        job->result->train = job->best.path->rss[job->best.index] / (q * sample->weight);
        return true;
    }
    Scoring scoring = {&job->options->loss, sample, .candidates = {job->best.index, 1},
                       .predictor = predict_own_rows};
    Totals totals;
    if (!sample_rows(task, sample, &scoring.rows, NULL) ||
        !score_path(task, job->best.path, &scoring, &totals))
        return false;
    job->result->train = totals.sums[0] / sample->weight;
    return true;
}

static double finite_criterion(Criterion criterion, Candidate best, const Yardstick *yardstick) {
    const double value = criterion_value(criterion, best, yardstick);
    return isfinite(value) ? value : NAN;
}

static bool assess_criteria(Task *task, const Job *job) {
    const Path *path = job->best.path;
    const AssessOptions *options = job->options;
    Assessment *result = job->result;
    const double sigma2 = isnan(options->sigma2) ? path->method->tuning.sigma2 : options->sigma2;
    Yardstick yardstick;
    if (!make_yardstick(task, path, sigma2, isnan(options->cp_variance), &yardstick)) return false;
    if (!isnan(options->cp_variance)) yardstick.cp_variance = options->cp_variance;
    result->cp = finite_criterion(BY_CP, job->best, &yardstick);
    result->aic = finite_criterion(BY_AIC, job->best, &yardstick);
    result->bic = finite_criterion(BY_BIC, job->best, &yardstick);
    result->gcv = finite_criterion(BY_GCV, job->best, &yardstick);

    /* Leaving out one row of a group would flatter the model, just as ignoring the tuning would. */
    if (!is_smoother(fitter_of(path)) || !job->refitter.recipe->method.tuning.fixed ||
        job->sample.problem->groups || path->sample->distinct < 2)
        return true;
    Estimate estimate;
    if (!leave_one_out(task, path, (Range){job->best.index, 1}, &(Loss){.kind = LOSS_SQUARED},
                       &estimate))
        return false;
    result->loocv = estimate.mean;
    result->press = estimate.mean * path->sample->weight * (double)path->sample->problem->responses;
    return true;
}

/* A method for numbers classifies too if its response is boolean, or the loss is for classes. */
static bool classifies(const Job *job) {
    const Problem *problem = job->sample.problem;
    const LossKind loss = job->options->loss.kind;
    return problem->responses == 1 &&
           (problem->family == FAMILY_BINOMIAL || problem->design->y[0]->kind == COLUMN_BOOLEAN ||
            loss == LOSS_LOG || loss == LOSS_BRIER || loss == LOSS_MISCLASS);
}

/* Turns one repeat's predictions into losses, and adds its share to each estimate. */
static bool score_repeat(Task *task, const Job *job, const Folds *folds, Dense predictions,
                         size_t repeat) {
    const Problem *problem = job->sample.problem;
    Assessment *result = job->result;
    const double share = 1 / (double)job->options->repeats;
    double *sums = dense_column(result->fold_means, repeat),
           *weights = NEW_ZEROS(task, double, folds->count);
    Rows rows;
    if (!weights || !sample_rows(task, &job->sample, &rows, NULL)) return false;
    if (classifies(job)) {
        double area;
        if (!area_under_curve(task, problem->y[0], predictions.data, problem->weights,
                              problem->rows, &area))
            return false;
        result->auc += share * area;
    }
    for (size_t r = 0; r < predictions.columns; r++) {
        double *column = dense_column(predictions, r);
        add_scaled(dense_column(result->predictions, r), share, column, problem->rows);
        for (size_t i = 0; rows.index && i < rows.count; i++) column[i] = column[rows.index[i]];
    }
    if (!predictions_to_losses(task, &job->options->loss, problem, rows, predictions)) return false;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = row_at(rows, i);
        sums[folds->fold_of[row]] += sample_weight(&job->sample, row) * predictions.data[i];
        weights[folds->fold_of[row]] += sample_weight(&job->sample, row);
    }
    const Estimate estimate = combine_folds(sums, 1, weights, folds->count);
    result->cv += share * estimate.mean;
    result->cv_se += share * estimate.error;
    for (size_t k = 0; k < folds->count; k++) sums[k] /= weights[k];
    return true;
}

static bool assess_folds(Task *task, Job *job) {
    const Problem *problem = job->sample.problem;
    const AssessOptions *options = job->options;
    Assessment *result = job->result;
    const char *unit = problem->groups ? "groups" : "rows";
    result->folds = options->folds.count ? options->folds.count : job->units.count;
    if (job->units.count < 2) return fail(task, "cross-validation needs at least two %s", unit);
    result->cv = result->cv_se = 0;
    if (classifies(job)) result->auc = 0;
    result->fold_means = dense_zeros(task, result->folds, options->repeats);
    result->predictions = dense_zeros(task, problem->rows, problem->responses);
    const Arena mark = task_mark(task);
    for (size_t repeat = 0; repeat < options->repeats; repeat++) {
        Folds folds = options->folds;
        const Dense predictions = dense_new(task, problem->rows, problem->responses);
        if (failed(task) ||
            (!folds.fold_of && !draw_folds(task, job->random, &job->units, folds.count, &folds)) ||
            !predict_held_out(task, &job->refitter, &job->sample, &folds, result->refits,
                              predictions) ||
            !score_repeat(task, job, &folds, predictions, repeat))
            return false;
        result->refits += folds.count;
        task_rewind(task, mark);
    }
    return true;
}

/* γ of the .632+ rule: the error if the predictions had nothing to do with the responses. */
static bool no_information_error(Task *task, const Job *job, double *gamma) {
    const Sample *sample = job->best.path->sample;
    const Problem *problem = sample->problem;
    Rows rows;
    const double *weights;
    if (!sample_rows(task, sample, &rows, &weights)) return false;
    const Dense fitted = dense_new(task, rows.count, problem->responses);
    const Dense y = dense_new(task, rows.count, problem->responses);
    if (failed(task) ||
        !predict_own_rows(task, job->best.path, (Range){job->best.index, 1}, rows, fitted, NULL))
        return false;
    gather_rows(y, &(Table){problem->y, .count = problem->responses}, rows);
    *gamma = 0;
    for (size_t r = 0; r < y.columns; r++) {
        double mean;
        if (!loss_over_all_pairs(task, &job->options->loss, dense_column(y, r),
                                 dense_column(fitted, r), weights, rows.count, &mean))
            return false;
        *gamma += mean / (double)y.columns;
    }
    return true;
}

static bool assess_bootstrap(Task *task, Job *job) {
    Assessment *result = job->result;
    BootError error;
    double gamma;
    if (!bootstrap_error(task, &job->refitter, &job->units, job->random, job->options->resamples,
                         &job->options->loss, &error) ||
        !no_information_error(task, job, &gamma))
        return false;
    const double train = result->train, capped = fmin(error.left_out, gamma);
    const double overfitting = capped > train ? (capped - train) / (gamma - train) : 0;
    result->boot = error.original;
    result->boot_loo = error.left_out;
    result->boot632 = LACKED * train + HELD * error.left_out;
    result->boot632plus = result->boot632 + (capped - train) * LACKED * HELD * overfitting /
                                                (1 - LACKED * overfitting);
    result->boot_optimism = train + error.original - error.resampled;
    result->never_left_out = error.never_left_out;
    result->refits += job->options->resamples;
    return true;
}

static bool start_job(Task *task, Job *job) {
    const AssessOptions *options = job->options;
    const Recipe *recipe = options->retune ? &job->model->recipe : frozen_recipe(task, job->model);
    if (!recipe) return false;
    job->refitter.recipe = recipe;
    job->refitter.full_status = recipe->columns ? NULL : job->best.path->status;
    job->refitter.full_left_out = columns_left_out(job->best);
    job->refitter.origin = *job->random;
    job->sample = job->model->sample;
    job->sample.problem = recipe->problem;
    if (recipe->columns) job->sample.moments = NULL;
    return regroup(task, &job->sample, options->grouping) &&
           find_units(task, &job->sample, &job->units);
}

bool assess(Task *task, const Model *model, const AssessOptions *options, Random *random,
            Assessment *result) {
    Job job = {model, model_candidate(task, model), options, random, .result = result};
    if (failed(task) || !start_job(task, &job)) return false;
    *result =
        (Assessment){.n = (double)model->sample.size, .df = job.best.path->df[job.best.index]};
    result->press = result->loocv = result->cv = result->cv_se = result->auc = NAN;
    result->boot = result->boot_loo = result->boot632 = result->boot632plus = NAN;
    result->boot_optimism = result->test = result->test_se = NAN;

    if (!assess_training(task, &job) || !assess_criteria(task, &job)) return false;
    if (options->test && !assess_test(task, model, options, result))
        return fail_within(task, "in the test data");
    if (options->cross_validates && !assess_folds(task, &job)) return false;
    if (options->resamples && !assess_bootstrap(task, &job)) return false;
    result->left_out = job.refitter.left_out;
    result->separated = job.refitter.separated;
    return true;
}
