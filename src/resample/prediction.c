#include "resample/prediction.h"

#include "base/distributions.h"
#include "base/progress.h"
#include "linalg/blas.h"
#include "resample/criteria.h"
#include "resample/smoother.h"
#include "resample/target_rows.h"

static bool smoother_interval(Task *task, const Model *model, const Design *design, Rows rows,
                              Interval interval, double level, const Prediction *prediction) {
    const Candidate best = model->choice.best;
    const double variance = residual_variance(best);
    if (isnan(variance))
        return fail(task, "the fit leaves no degrees of freedom to estimate the noise from, so it "
                          "has no intervals");
    if (!smoother_variance(task, best, design, rows, prediction->upper.data)) return false;
    const double quantile = t_quantile((1 + level) / 2, residual_df(best.path, best.index));
    for (size_t i = 0; i < rows.count; i++) {
        const double spread = prediction->upper.data[i] + (interval == INTERVAL_PREDICTION);
        const double half = quantile * sqrt(variance * spread);
        prediction->lower.data[i] = prediction->fit.data[i] - half;
        prediction->upper.data[i] = prediction->fit.data[i] + half;
    }
    return true;
}

/* Wald limits for the log odds, xᵀβ ± z·√(xᵀVx), turned into probabilities. */
static bool binomial_interval(Task *task, Candidate best, const Design *design, Rows rows,
                              double level, const Prediction *prediction) {
    if (best.path->separated && best.path->separated[best.index])
        return fail(task,
                    "the classes are separated, so there are no Wald intervals; try firth=true");
    const size_t order = design->columns + 1;
    const Dense covariance = dense_zeros(task, order, order);
    double *x = NEW(task, double, order), *product = NEW(task, double, order);
    Dense coefficients;
    if (failed(task) ||
        !fitter_of(best.path)->covariance(task, best.path, best.index, covariance) ||
        !path_coefficients(task, best.path, (Range){best.index, 1}, &coefficients))
        return false;
    const double quantile = normal_quantile((1 + level) / 2);
    for (size_t i = 0; i < rows.count && keep_going(task); i++) {
        for (size_t j = 0; j < order; j++) x[j] = j ? design->x[j - 1][row_at(rows, i)] : 1;
        multiply_vector(product, covariance, AS_IS, x);
        const double centre = dot(x, coefficients.data, order);
        const double half = quantile * sqrt(fmax(0, dot(x, product, order)));
        prediction->lower.data[i] = centre - half;
        prediction->upper.data[i] = centre + half;
    }
    apply_inverse_link(FAMILY_BINOMIAL, prediction->lower.data, rows.count);
    apply_inverse_link(FAMILY_BINOMIAL, prediction->upper.data, rows.count);
    return !failed(task);
}

static bool check_interval(Task *task, const Model *model, Interval interval) {
    const Fitter *fitter = model->recipe.method.fitter;
    const bool binomial = model->coding.family == FAMILY_BINOMIAL;
    if (interval == INTERVAL_NONE) return true;
    if (model_problem(model)->responses > 1)
        return fail(task, "intervals are for one response at a time");
    if (binomial && interval == INTERVAL_PREDICTION)
        return fail(task,
                    "a binary response has no prediction interval; use interval=\"confidence\"");
    if (binomial ? fitter->has_tests : is_smoother(fitter)) return true;
    return fail(task,
                "this %s model has no textbook intervals, as they would ignore its selection or "
                "penalty; bootstrap(data, 1000, fn) can give them",
                model->recipe.method.learner->name);
}

static bool code_observed(Task *task, const Model *model, const Design *design,
                          Prediction *prediction) {
    const double **observed = NEW(task, const double *, design->responses);
    for (size_t r = 0; !failed(task) && r < design->responses; r++)
        observed[r] =
            coded_response(task, &model->coding, design->y[r], design->response_names->items[r]);
    prediction->observed = observed;
    return !failed(task);
}

static bool predict_by_frame(Task *task, const Model *model, const NewData *data,
                             Prediction *prediction) {
    const Candidate best = model->choice.best;
    if (!data->frame) return fail(task, "this model predicts from a frame, not a matrix");
    const Design *design =
        data->with_response ? design_for_new_data(task, model->recipe.schema, *data) : NULL;
    if (design) code_observed(task, model, design, prediction);
    prediction->fit = dense_new(task, data->frame->rows, model_problem(model)->responses);
    return !failed(task) && fitter_of(best.path)->predict_frame(task, best.path, best.index,
                                                                data->frame, prediction->fit);
}

bool model_predict(Task *task, const Model *model, const NewData *data, Interval interval,
                   double level, Prediction *prediction) {
    const Candidate best = model_candidate(task, model);
    *prediction = (Prediction){0};
    if (!best.path || !check_interval(task, model, interval)) return false;
    if (data && fitter_of(best.path)->predict_frame)
        return predict_by_frame(task, model, data, prediction);

    Dense coefficients = {0};
    if (is_linear(fitter_of(best.path)) &&
        !path_coefficients(task, best.path, (Range){best.index, 1}, &coefficients))
        return false;
    Rows rows;
    const Design *design = target_design(task, model, data, coefficients, &rows);
    if (!design || (data && data->with_response && !code_observed(task, model, design, prediction)))
        return false;
    prediction->fit = dense_new(task, design->rows, model_problem(model)->responses);
    Dense filled = prediction->fit;
    filled.rows = rows.count;
    if (failed(task) ||
        !path_predict(task, best.path, (Range){best.index, 1}, design, rows, filled))
        return false;
    if (interval != INTERVAL_NONE) {
        prediction->lower = dense_new(task, design->rows, 1);
        prediction->upper = dense_new(task, design->rows, 1);
        if (failed(task) ||
            !(model->coding.family == FAMILY_BINOMIAL
                  ? binomial_interval(task, best, design, rows, level, prediction)
                  : smoother_interval(task, model, design, rows, interval, level, prediction)))
            return false;
    }
    spread_rows(prediction->fit, rows);
    spread_rows(prediction->lower, rows);
    spread_rows(prediction->upper, rows);
    return true;
}
