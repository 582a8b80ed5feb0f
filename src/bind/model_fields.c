/* The class of models, and their fields. */
#include <string.h>

#include "bind/builtin.h"
#include "bind/fitting.h"
#include "bind/formula.h"
#include "bind/model_data.h"
#include "bind/procedure.h"
#include "resample/criteria.h"
#include "resample/residuals.h"

/* Each field pushes its value and returns 1, or returns 0 if it does not apply. */
typedef int Field(Call *call, const Model *model);

static int push_measure(Call *call, double value) {
    if (isnan(value)) return 0;
    lua_pushnumber(call->L, value);
    return 1;
}

static int push_count(Call *call, double value) {
    return isnan(value) ? 0 : push_number(call->L, value);
}

static int push_text(Call *call, const char *text) {
    return text && lua_pushstring(call->L, text);
}

static int push_names(Call *call, const Names *names) {
    return names && push_string_list(call->L, names);
}

static int field_n(Call *call, const Model *model) {
    return push_count(call, (double)model->sample.size);
}

static int field_dropped(Call *call, const Model *model) {
    return push_count(call, (double)(model->recipe.frame->data_rows - model->recipe.problem->rows));
}

static int field_df(Call *call, const Model *model) {
    const Candidate best = model->choice.best;
    return best.path && push_count(call, best.path->df[best.index]);
}

typedef double ResponseMeasure(Task *task, const Model *model, size_t response);

/* A number, or for several responses a named vector. */
static int push_for_each_response(Call *call, const Model *model, ResponseMeasure *measure) {
    const Problem *problem = model->recipe.problem;
    const Dense values = dense_new(call->task, problem->responses, 1);
    if (!model->choice.best.path || !values.data) return 0;
    for (size_t r = 0; r < values.rows; r++) values.data[r] = measure(call->task, model, r);
    if (values.rows == 1) return push_measure(call, values.data[0]);
    return push_vector_or_matrix(call, values, problem->design->response_names, NULL);
}

static double response_sigma(Task *task, const Model *model, size_t response) {
    if (model->coding.family != FAMILY_GAUSSIAN) return NAN;
    return sqrt(response_variance(task, model, response));
}

static double response_null_rss(Task *task, const Model *model, size_t response) {
    (void)task;
    return null_rss(&model->sample, response);
}

static int field_rss(Call *call, const Model *model) {
    return push_for_each_response(call, model, response_rss);
}

static int field_sigma(Call *call, const Model *model) {
    return push_for_each_response(call, model, response_sigma);
}

static int field_r2(Call *call, const Model *model) {
    return push_for_each_response(call, model, response_r2);
}

static int field_null_deviance(Call *call, const Model *model) {
    return push_for_each_response(call, model, response_null_rss);
}

static int field_formula(Call *call, const Model *model) {
    const Model *inner = procedure_model(model->choice.best);
    if (inner && is_tune(model)) return field_formula(call, inner);
    return push_object(call->L, &formula_class, model->formula);
}

static int field_path(Call *call, const Model *model) {
    return model->recipe.method.learner->tuning[0].name &&
           push_frame(call->L, path_table(call, model));
}

static int push_marked_columns(Call *call, const Model *model, const bool *marked) {
    const Problem *problem = model->recipe.problem;
    lua_newtable(call->L);
    for (size_t j = 0, count = 0; marked && j < problem->columns; j++) {
        if (!marked[j]) continue;
        lua_pushstring(call->L, variable_name(problem, j));
        lua_rawseti(call->L, -2, (lua_Integer)++count);
    }
    return 1;
}

static int field_selected(Call *call, const Model *model) {
    const Candidate best = model->choice.best;
    if (procedure_model(best)) return field_selected(call, procedure_model(best));
    if (!best.path || !is_linear(fitter_of(best.path))) return 0;
    if (fitter_of(best.path)->selection)
        return push_names(call, fitter_of(best.path)->selection(call->task, best.path, best.index));
    bool *used = NEW_ZEROS(call->task, bool, model->recipe.problem->columns);
    Dense coefficients;
    if (!used || !path_coefficients(call->task, best.path, (Range){best.index, 1}, &coefficients))
        return 0;
    for (size_t r = 0; r < coefficients.columns; r++)
        for (size_t j = 1; j < coefficients.rows; j++) used[j - 1] |= AT(coefficients, j, r) != 0;
    return push_marked_columns(call, model, used);
}

static int push_with_status(Call *call, const Model *model, ColumnStatus wanted) {
    const Path *path = model->choice.best.path ? model->choice.best.path : model->choice.path;
    bool *marked = path->status ? NEW(call->task, bool, model->recipe.problem->columns) : NULL;
    for (size_t j = 0; marked && j < model->recipe.problem->columns; j++)
        marked[j] = path->status[j] == wanted;
    return push_marked_columns(call, model, marked);
}

static int field_constant(Call *call, const Model *model) {
    return push_with_status(call, model, COLUMN_CONSTANT);
}

static int field_aliased(Call *call, const Model *model) {
    return push_with_status(call, model, COLUMN_ALIASED);
}

static int field_separating(Call *call, const Model *model) {
    return push_with_status(call, model, COLUMN_SEPARATES);
}

static int field_method(Call *call, const Model *model) {
    return push_text(call, model->recipe.method.learner->name);
}

static int field_title(Call *call, const Model *model) {
    return push_text(call, model->recipe.method.learner->title);
}

static int field_objective(Call *call, const Model *model) {
    return push_text(call, model->recipe.method.objective);
}

static const char *tuning_name(const Model *model) {
    const Method *method = &model->recipe.method;
    return method->learner->tuning[method->tuning.option].name;
}

static int field_tuning(Call *call, const Model *model) {
    return push_text(call, tuning_name(model));
}

static int field_by(Call *call, const Model *model) {
    const Tuning *tuning = &model->recipe.method.tuning;
    return !tuning->fixed && push_text(call, criterion_name(tuning->by));
}

static int field_rule(Call *call, const Model *model) {
    const Tuning *tuning = &model->recipe.method.tuning;
    return !tuning->fixed && push_text(call, tuning->one_se ? "1se" : "min");
}

static int field_chosen(Call *call, const Model *model) {
    return model->choice.best.path && tuning_name(model) &&
           push_count(call, (double)chosen_row(model) + 1);
}

static int field_family(Call *call, const Model *model) {
    return push_text(call, model->coding.family == FAMILY_BINOMIAL ? "binomial" : "gaussian");
}

static int field_event(Call *call, const Model *model) {
    return push_text(call, model->coding.event_name);
}

static int field_response(Call *call, const Model *model) {
    const Names *names = model->recipe.problem->design->response_names;
    return names->count == 1 ? push_text(call, names->items[0]) : push_names(call, names);
}

static int field_y(Call *call, const Model *model) {
    const Problem *problem = model->recipe.problem;
    const Dense y = dense_new(call->task, problem->rows, problem->responses);
    if (y.data) gather_rows(y, &(Table){problem->y, .count = y.columns}, (Rows){.count = y.rows});
    return push_by_data_row(call, model, y);
}

static int field_weights(Call *call, const Model *model) {
    const Problem *problem = model->recipe.problem;
    return problem->weights &&
           push_by_data_row(call, model, dense_view(problem->weights, problem->rows, 1));
}

static int field_data(Call *call, const Model *model) {
    const ModelFrame *frame = model->recipe.frame;
    const Frame *data = model->data                      ? model->data
                        : model->formula && !frame->kept ? frame->variables
                                                         : NULL;
    return data && push_frame(call->L, frame_snapshot(call->task, data));
}

static int field_variables(Call *call, const Model *model) {
    const Model *inner = procedure_model(model->choice.best);
    if (inner && is_tune(model)) return field_variables(call, inner);
    return push_names(call, predictor_variables(call->task, model));
}

static int field_model(Call *call, const Model *model) {
    return procedure_model(model->choice.best) &&
           push_procedure_result(call->L, model->choice.best);
}

static const struct {
    const char *name;
    Field *push;
} fields[] = {
    {"n", field_n},
    {"df", field_df},
    {"rss", field_rss},
    {"sigma", field_sigma},
    {"r2", field_r2},
    {"formula", field_formula},
    {"path", field_path},
    {"selected", field_selected},
    {"dropped", field_dropped},
    {"deviance", field_rss},
    {"null_deviance", field_null_deviance},
    {"constant", field_constant},
    {"aliased", field_aliased},
    {"separating", field_separating},
    {"method", field_method},
    {"title", field_title},
    {"objective", field_objective},
    {"tuning", field_tuning},
    {"by", field_by},
    {"rule", field_rule},
    {"chosen", field_chosen},
    {"family", field_family},
    {"event", field_event},
    {"response", field_response},
    {"y", field_y},
    {"weights", field_weights},
    {"data", field_data},
    {"variables", field_variables},
    {"model", field_model},
};

/* The fields, then the tuning option and the path's numeric columns. */
static Names *field_names(Task *task, const Model *model) {
    const char *names[COUNT_OF(fields) + 1 + MAX_PATH_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++) names[count++] = fields[i].name;
    if (tuning_name(model)) names[count++] = tuning_name(model);
    for (size_t c = 0; c < MAX_PATH_COLUMNS; c++)
        if (model->choice.path->columns[c].numbers)
            names[count++] = model->choice.path->columns[c].name;
    return names_new(task, names, count);
}

static int push_field(Call *call, const Model *model, const char *name) {
    const Candidate best = model->choice.best;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (strcmp(fields[i].name, name) == 0) return fields[i].push(call, model);
    if (tuning_name(model) && strcmp(tuning_name(model), name) == 0) {
        if (!best.path) return 0;
        const double value = best.path->values[best.index];
        return is_tune(model) ? push_tuning_value(call->L, model, value) : push_count(call, value);
    }
    if (path_column(model->choice.path, name))
        return best.path && push_count(call, path_column(best.path, name)[best.index]);

    if (strcmp(name, "coefficients") == 0 || strcmp(name, "residuals") == 0 ||
        strcmp(name, "fitted") == 0)
        return fail(call->task, "a model has no field '%s' (write %s(fit))", name,
                    *name == 'c' ? "coef" : name);

    /* Another method's tuning option is only absent; any other name is a slip. */
    const Names *names = is_tuning_option(name) ? NULL : field_names(call->task, model);
    if (names)
        fail(call->task, "a model has no field '%s'%s", name,
             did_you_mean(call->task, name, names->items, names->count));
    return 0;
}

static int index_model(Call *call) {
    const Model *model = to_object(call->L, 1, &model_class);
    if (!model || lua_type(call->L, 2) != LUA_TSTRING)
        return fail(call->task, "a model's fields have names, as in fit.df");
    if (!push_field(call, model, lua_tostring(call->L, 2))) lua_pushnil(call->L);
    return 1;
}

static int refuse_assignment(Call *call) {
    return fail(call->task, "a model cannot be changed; update(fit, ...) makes a new one");
}

/* pairs(fit) goes through the fields that apply. */
static int pairs_of_model(Call *call) {
    const Model *model = to_object(call->L, 1, &model_class);
    const Names *names = model ? field_names(call->task, model) : NULL;
    push_builtin_field(call->L, "print.model", "next_field");
    lua_newtable(call->L);
    const int table = lua_gettop(call->L);
    for (size_t i = 0; names && i < names->count; i++)
        if (push_field(call, model, names->items[i])) lua_setfield(call->L, table, names->items[i]);
    return 2;
}

const Class model_class = {
    .name = "model",
    .printer = "print.model",
    .metamethods = (const Function[]){{"__index", .body = index_model},
                                      {"__newindex", .body = refuse_assignment},
                                      {"__pairs", .body = pairs_of_model},
                                      {0}},
};
