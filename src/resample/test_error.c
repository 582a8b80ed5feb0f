#include "resample/test_error.h"

#include "resample/prediction.h"
#include "resample/score.h"

/* The rows that have every response and prediction, whose predictions are moved to the top. */
static Rows keep_complete_rows(const Problem *test, Dense predictions, uint32_t *index) {
    size_t count = 0;
    for (size_t i = 0; i < test->rows; i++) {
        bool complete = !test->weights || test->weights[i] > 0;
        for (size_t r = 0; r < test->responses; r++) {
            complete &= !isnan(test->y[r][i]) && !isnan(AT(predictions, i, r));
            AT(predictions, count, r) = AT(predictions, i, r);
        }
        index[count] = (uint32_t)i;
        count += complete;
    }
    return (Rows){index, 0, count};
}

/* The weighted mean m, and its standard error: √(n/(n − 1)·Σ w²(loss − m)²)/Σ w. */
static Estimate mean_loss(const double *losses, const double *weights, Rows rows) {
    double total = 0, weight = 0, squares = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const double own = weights ? weights[row_at(rows, i)] : 1;
        total += own * losses[i];
        weight += own;
    }
    const double mean = total / weight, n = (double)rows.count;
    for (size_t i = 0; i < rows.count; i++) {
        const double part = (weights ? weights[row_at(rows, i)] : 1) / weight * (losses[i] - mean);
        squares += part * part;
    }
    return (Estimate){mean, n > 1 ? sqrt(squares * n / (n - 1)) : NAN};
}

bool assess_test(Task *task, const Model *model, const AssessOptions *options, Assessment *result) {
    Prediction prediction;
    if (!model_predict(task, model, options->test, INTERVAL_NONE, 0, &prediction)) return false;
    const Problem test = {.rows = prediction.fit.rows,
                          .responses = prediction.fit.columns,
                          .y = prediction.observed,
                          .weights = options->test_weights};
    uint32_t *index = NEW(task, uint32_t, test.rows);
    if (!index) return false;
    const Rows rows = keep_complete_rows(&test, prediction.fit, index);
    if (rows.count == 0) return fail(task, "no row is complete");
    if (!predictions_to_losses(task, &options->loss, &test, rows, prediction.fit)) return false;
    const Estimate estimate = mean_loss(prediction.fit.data, test.weights, rows);
    result->test = estimate.mean;
    result->test_se = estimate.error;
    result->test_rows = rows.count;
    result->test_dropped = test.rows - rows.count;
    return true;
}
