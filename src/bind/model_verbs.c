/* The verbs that give a model's coefficients and predictions. */
#include "bind/library.h"
#include "bind/model_data.h"
#include "resample/inference.h"
#include "resample/prediction.h"
#include "resample/smoother.h"

static int coef(Call *call) {
    const Model *model = arg_inner_model(call);
    const Candidate best = model_candidate(call->task, model);
    if (!best.path) return 0;
    const Problem *problem = model_problem(model);
    const Dense values = reported_coefficients(call->task, best.path, (Range){best.index, 1},
                                               arg_boolean(call, "standardized"));
    return push_vector_or_matrix(call, values, coefficient_names(call->task, problem),
                                 problem->design->response_names);
}

static int fitted(Call *call) {
    const Model *model = arg_object(call, "fit");
    Prediction prediction;
    if (!model_predict(call->task, model, NULL, INTERVAL_NONE, 0, &prediction)) return 0;
    return push_by_data_row(call, model, prediction.fit);
}

static double residual(const Call *call, const Problem *problem, size_t row, double y, double fit) {
    const double weight = problem->weights ? problem->weights[row] : 1;
    const bool binomial = problem->family == FAMILY_BINOMIAL;
    if (y == fit) return 0;
    if (binomial && arg_is(call, "type", "deviance"))
        return copysign(sqrt(-2 * weight * log(y != 0 ? fit : 1 - fit)), y - fit);
    return (y - fit) * sqrt(binomial ? weight / (fit * (1 - fit)) : weight);
}

static int residuals(Call *call) {
    const Model *model = arg_object(call, "fit");
    const Problem *problem = model->recipe.problem;
    Prediction prediction;
    if (!model_predict(call->task, model, NULL, INTERVAL_NONE, 0, &prediction)) return 0;
    const bool plain = arg_is(call, "type", "response");
    for (size_t r = 0; r < problem->responses; r++) {
        double *values = dense_column(prediction.fit, r);
        for (size_t i = 0; i < problem->rows; i++)
            values[i] = plain ? problem->y[r][i] - values[i]
                              : residual(call, problem, i, problem->y[r][i], values[i]);
    }
    return push_by_data_row(call, model, prediction.fit);
}

static int push_intervals(Call *call, const Model *model, const Prediction *prediction,
                          bool own_rows) {
    static const char *const names[] = {"fit", "lower", "upper"};
    const Dense columns[] = {prediction->fit, prediction->lower, prediction->upper};
    FrameBuilder builder = {.rows =
                                own_rows ? model->recipe.frame->data_rows : prediction->fit.rows};
    for (size_t j = 0; j < COUNT_OF(columns); j++) {
        const Dense column = own_rows ? by_data_row(call->task, model, columns[j]) : columns[j];
        add_numbers(call->task, &builder, names[j], column.data);
    }
    return push_frame(call->L, builder_finish(call->task, &builder));
}

static int predict(Call *call) {
    const Interval interval = !arg_given(call, "interval")             ? INTERVAL_NONE
                              : arg_is(call, "interval", "confidence") ? INTERVAL_CONFIDENCE
                                                                       : INTERVAL_PREDICTION;
    const Model *model =
        interval == INTERVAL_NONE ? arg_object(call, "fit") : arg_inner_model(call);
    const double level = arg_level(call);
    const NewData *data = arg_new_data(call, "newdata", arg_inner_model(call));
    Prediction prediction;
    if (failed(call->task) || !model_predict(call->task, model, data, interval, level, &prediction))
        return 0;
    if (interval != INTERVAL_NONE) return push_intervals(call, model, &prediction, !data);
    if (!data) return push_by_data_row(call, model, prediction.fit);
    return push_vector_or_matrix(call, prediction.fit, NULL,
                                 model->recipe.problem->design->response_names);
}

static int leverage(Call *call) {
    const Model *model = arg_inner_model(call);
    const double *values = model_leverage(call->task, model);
    return values
               ? push_by_data_row(call, model, dense_view(values, model->recipe.problem->rows, 1))
               : 0;
}

/* Also hat_matrix(), which has no new data. */
static int smoother_weights(Call *call) {
    const Model *model = arg_inner_model(call);
    const NewData *data = arg_new_data(call, "newdata", model);
    if (failed(call->task)) return 0;
    return push_matrix(call->L, model_smoother_weights(call->task, model, data));
}

void open_model_verbs(lua_State *L) {
    static const Function functions[] = {
        {"coef", "fit: model, *, standardized: boolean = false", coef},
        {"fitted", "fit: model", fitted},
        {"residuals", "fit: model, *, type: 'response'|'pearson'|'deviance' = 'response'",
         residuals},
        {"predict",
         "fit: model, newdata: " NEW_DATA "?, *, interval: 'confidence'|'prediction'?, "
         "level: number = 0.95, unseen: 'error'|'na' = 'error'",
         predict},
        {"leverage", "fit: model", leverage},
        {"hat_matrix", "fit: model", smoother_weights},
        {"smoother_weights", "fit: model, newdata: " NEW_DATA "?", smoother_weights},
        {0}};
    define_functions(L, functions);
}
