#include "resample/bias_variance.h"

#include <string.h>

#include "resample/smoother.h"

const char *const PART_NAMES[PART_COUNT] = {"df",    "bias2", "variance", "mse",
                                            "noise", "risk",  "train"};

bool start_tally(Task *task, size_t points, bool at_training_rows, Tally *tally) {
    *tally = (Tally){points, 0, NEW_ZEROS(task, double, points), NEW_ZEROS(task, double, points),
                     .train_at = at_training_rows ? NEW_ZEROS(task, double, points) : NULL};
    return !failed(task);
}

/* Welford's update. Adding the exact variances gives the law of total variance when x is random. */
void add_outcome(Tally *tally, const Outcome *outcome) {
    const double share = 1 / (double)++tally->count;
    for (size_t i = 0; i < tally->points; i++) {
        const double deviation = outcome->fit[i] - tally->mean[i];
        tally->mean[i] += share * deviation;
        tally->squares[i] +=
            (1 - share) * deviation * deviation + (outcome->variance ? outcome->variance[i] : 0);
        if (tally->train_at) tally->train_at[i] += share * (outcome->train[i] - tally->train_at[i]);
    }
    double train = 0;
    for (size_t i = 0; i < outcome->train_rows; i++) train += outcome->train[i];
    tally->train += share * (train / (double)outcome->train_rows - tally->train);
    tally->df += share * (outcome->df - tally->df);
}

static bool check_exact(Task *task, const Model *model, const double *truth, size_t rows) {
    const Problem *problem = model_problem(model);
    const Method *method = &model->recipe.method;
    if (!is_smoother(method->fitter) || method->fitter->selection)
        return fail(task, "exact=true needs a linear smoother, and this %s model is not one",
                    method->learner->name);
    if (!method->tuning.fixed)
        return fail(task, "exact=true needs a fixed '%s', since choosing it is not linear in y",
                    method->learner->tuning[method->tuning.option].name);
    if (problem->rows != rows || memcmp(problem->y[0], truth, rows * sizeof *truth) != 0)
        return fail(task, "exact=true needs a model of y itself, fitted to all the training rows");
    return true;
}

/* Σ ℓᵢ(x)² at each row. A weighted fit's own variance would assume noise of variance σ²/wᵢ. */
static bool squared_weights(Task *task, const Model *model, const Frame *frame, double *out) {
    const NewData data = {.frame = frame};
    if (!model_problem(model)->weights) {
        const Design *design = design_for_new_data(task, model->recipe.schema, data);
        return design && smoother_variance(task, model->choice.best, design,
                                           (Rows){.count = frame->rows}, out);
    }
    const Matrix *weights = model_smoother_weights(task, model, &data);
    memset(out, 0, frame->rows * sizeof *out);
    for (size_t j = 0; weights && j < weights->columns; j++)
        for (size_t i = 0; i < frame->rows; i++) out[i] += pow(AT(matrix_view(weights), i, j), 2);
    return weights;
}

/* E(yᵢ − ŷᵢ)² = biasᵢ² + σ²·(1 − 2hᵢᵢ + Σⱼ hᵢⱼ²). */
bool add_exact_noise(Task *task, const Model *model, const Frame *train, const double *truth,
                     const Frame *at, double noise, const Outcome *outcome) {
    if (!check_exact(task, model, truth, train->rows)) return false;
    const double *leverage = model_leverage(task, model);
    double *own = NEW(task, double, train->rows);
    if (failed(task) || !squared_weights(task, model, train, own) ||
        !squared_weights(task, model, at, outcome->variance))
        return false;
    for (size_t i = 0; i < at->rows; i++) outcome->variance[i] *= noise;
    for (size_t i = 0; i < train->rows; i++)
        outcome->train[i] += noise * fmax(0, 1 - 2 * leverage[i] + own[i]);
    return true;
}

void decompose_risk(const Tally *tally, const double *truth, double noise, Dense at_points,
                    Dense averaged) {
    for (size_t i = 0; i < tally->points; i++) {
        const double bias2 = pow(tally->mean[i] - truth[i], 2),
                     variance = tally->squares[i] / (double)tally->count;
        const double parts[PART_COUNT] = {tally->df,
                                          bias2,
                                          variance,
                                          bias2 + variance,
                                          noise,
                                          noise + (bias2 + variance),
                                          tally->train_at ? tally->train_at[i] : NAN};
        for (Part part = 0; part < PART_COUNT; part++) AT(at_points, i, part) = parts[part];
    }
    for (Part part = 0; part < PART_COUNT; part++) {
        double mean = 0;
        for (size_t i = 0; i < tally->points; i++)
            mean += (AT(at_points, i, part) - mean) / (double)(i + 1);
        AT(averaged, 0, part) = part == PART_TRAIN ? tally->train : mean;
    }
}
