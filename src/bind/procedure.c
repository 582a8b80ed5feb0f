/* learner() and tune(). */
#include "bind/procedure.h"

#include "bind/fitting.h"
#include "bind/formula.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/model_data.h"
#include "bind/reference.h"
#include "bind/resampling.h"
#include "bind/vector.h"
#include "expr/factors.h"

enum { ANY_RESPONSE = ACCEPTS_GAUSSIAN | ACCEPTS_BINOMIAL };

static const Learner own_procedure = {.name = "learner", .title = "Own procedure"};
static const Learner tuned_procedure = {
    .name = "tune", .title = "Tuned procedure", .tuning = {{"value", .whole = true, .least = -1}}};

bool is_tune(const Model *model) {
    return model->recipe.method.learner == &tuned_procedure;
}

static const Procedure *procedure_of(const Model *model) {
    return model->recipe.method.settings;
}

int push_tuning_value(lua_State *L, const Model *model, double place) {
    push_reference(L, procedure_of(model)->values);
    lua_rawgeti(L, -1, (lua_Integer)place + 1);
    lua_remove(L, -2);
    return 1;
}

Grid all_tuning_values(const Model *model) {
    return procedure_of(model)->places;
}

bool find_tuning_value(Call *call, const Model *model, int slot, double *place) {
    for (size_t k = 0; k < all_tuning_values(model).count; k++) {
        push_tuning_value(call->L, model, *place = (double)k);
        const bool found = lua_rawequal(call->L, -1, slot);
        lua_pop(call->L, 1);
        if (found) return true;
    }
    return fail(call->task, "the value is not one of those that tune() was given");
}

const Column *value_labels(Call *call, int list) {
    lua_State *L = call->L;
    const lua_Integer count = (lua_Integer)lua_rawlen(L, list);
    bool numbers = true;
    for (lua_Integer k = 1; k <= count; k++, lua_pop(L, 1))
        numbers &= lua_rawgeti(L, list, k) == LUA_TNUMBER;
    if (numbers) return to_column(call->task, L, list);
    lua_newtable(L);
    for (lua_Integer k = 1; k <= count; k++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, k);
        const bool has_text =
            lua_isstring(L, -1) || lua_isboolean(L, -1) || to_object(L, -1, &formula_class);
        if (isnan(lua_tonumber(L, -1)))
            lua_pushvalue(L, -1);
        else
            has_text ? luaL_tolstring(L, -1, NULL) : lua_pushfstring(L, "[%d]", (int)k);
        lua_rawseti(L, -3, k);
    }
    const Column *labels = to_column(call->task, L, -1);
    lua_pop(L, 1);
    return labels;
}

const Column *tuning_values(Call *call, const Model *model) {
    const Path *path = model->choice.path;
    push_reference(call->L, procedure_of(model)->values);
    const Column *labels = value_labels(call, lua_gettop(call->L));
    uint32_t *places = NEW(call->task, uint32_t, path->count);
    if (failed(call->task)) return NULL;
    for (size_t k = 0; k < path->count; k++) places[k] = (uint32_t)path->values[k];
    return column_rows(call->task, labels, places, path->count);
}

/* Samples keep the levels that they are handed, so those that the data never use go first. */
static Frame *without_unused_levels(Task *task, const Frame *data) {
    Frame *copy = frame_snapshot(task, data);
    for (size_t j = 0; copy && !data->tags[TAG_ORIGIN] && j < copy->count; j++) {
        const Column *column = copy->columns[j];
        Column *used =
            column->kind == COLUMN_FACTOR && !column->doubt ? as_factor(task, column) : NULL;
        if (!used) continue;
        release(column);
        copy->columns[j] = retain(used);
    }
    return copy;
}

static Procedure *start_procedure(Call *call, Model *model, const Learner *learner, size_t count) {
    Task *task = call->task;
    Procedure *procedure = NEW(task, Procedure, 1);
    double *places = NEW(task, double, count);
    model->data = without_unused_levels(task, arg_object(call, "data"));
    if (failed(task)) return NULL;
    for (size_t k = 0; k < count; k++) places[k] = (double)k;
    *procedure = (Procedure){model, reference_new(task, call->L, arg_slot(call, "fn")),
                             .places = {places, count}};
    model->recipe.method = (Method){learner, .fitter = &procedure_fitter, .settings = procedure};
    return failed(task) ? NULL : procedure;
}

/* The function does its own learning, so the formula only gives the response and the rows. */
static bool fit_procedure(Call *call, Model *model, const bool *excluded, unsigned accepts) {
    Tuning *tuning = &model->recipe.method.tuning;
    if (!model->formula || !hold(call->task, model->formula) ||
        !set_model_data(call, model, accepts,
                        model_frame(call->task, model->formula, model->data, excluded)) ||
        !read_choosing(call, model, tuning))
        return false;
    model->recipe.learned_from = NULL;
    if (tuning->by == BY_DEFAULT) tuning->by = BY_CV;
    return model_fit(call->task, model, main_stream());
}

static int learner(Call *call) {
    Model *model = keep_begin(call->task, sizeof *model);
    if (!model) return 0;
    if (start_procedure(call, model, &own_procedure, 1)) {
        model->recipe.method.tuning.fixed = true;
        model->formula = to_formula(call, arg_slot(call, "formula"));
        fit_procedure(call, model, NULL, ANY_RESPONSE);
    }
    return finish_model(call, model);
}

size_t push_value_list(Call *call) {
    lua_State *L = call->L;
    const bool single = arg_given(call, "value");
    const Column *vector = single ? NULL : arg_object(call, "values");
    const size_t count = single                      ? 1
                         : vector                    ? vector->length
                         : arg_given(call, "values") ? lua_rawlen(L, arg_slot(call, "values"))
                                                     : 0;
    lua_createtable(L, (int)count, 0);
    for (size_t k = 0; k < count; k++) {
        if (single)
            lua_pushvalue(L, arg_slot(call, "value"));
        else if (vector)
            push_element(L, vector, k);
        else
            lua_rawgeti(L, arg_slot(call, "values"), (lua_Integer)k + 1);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    return count;
}

/* Calls the function on all the data, and marks the rows that its model dropped. */
static const Model *try_value(Call *call, const Model *model, size_t place, bool *excluded) {
    lua_State *L = call->L;
    lua_pushvalue(L, arg_slot(call, "fn"));
    if (!push_frame(L, frame_snapshot(call->task, model->data))) return NULL;
    push_tuning_value(L, model, (double)place);
    lua_call(L, 2, 1);
    const Model *inner = to_object(L, -1, &model_class);
    if (!inner || !inner->formula) {
        fail(call->task, "the function must return a model that was fitted with a formula, not %s",
             inner ? "with a matrix" : describe_value(call->task, L, -1));
        return NULL;
    }
    const ModelFrame *frame = inner->recipe.frame;
    for (size_t row = 0, i = 0;
         frame->kept && frame->data_rows == model->data->rows && row < frame->data_rows; row++) {
        const bool kept = i < frame->variables->rows && frame->kept[i] == row;
        excluded[row] |= !kept;
        i += kept;
    }
    return hold(call->task, inner) ? inner : NULL;
}

/* The first model tells the response. Each value is then judged on the rows that all keep. */
static bool fit_values(Call *call, Model *model, Procedure *procedure) {
    Task *task = call->task;
    bool *excluded = NEW_ZEROS(task, bool, model->data->rows);
    const Reference **ready = NEW(task, const Reference *, procedure->places.count);
    const Model *first = NULL;
    bool reusable = !arg_given(call, "groups") && !arg_given(call, "strata");
    for (size_t k = 0; k < procedure->places.count && !failed(task); k++) {
        const Model *inner = try_value(call, model, k, excluded);
        if (!inner) return false;
        if (!first) first = inner;
        reusable &= !inner->recipe.frame->kept;
        ready[k] = reference_new(task, call->L, -1);
        lua_pop(call->L, 1);
    }
    if (failed(task)) return false;
    procedure->ready = reusable ? ready : NULL;
    lua_pushliteral(call->L, ". ~ 1");
    model->formula = formula_updated(call, first->formula, NULL, lua_gettop(call->L));
    model->coding = first->coding; /* for its event */
    return fit_procedure(call, model, excluded,
                         first->coding.family == FAMILY_BINOMIAL ? ACCEPTS_BINOMIAL
                                                                 : ACCEPTS_GAUSSIAN);
}

static int tune(Call *call) {
    const size_t count = push_value_list(call);
    if (count == 0)
        return fail(call->task, "'values' must list at least one value, simplest first");
    Model *model = keep_begin(call->task, sizeof *model);
    if (!model) return 0;
    Procedure *procedure = start_procedure(call, model, &tuned_procedure, count);
    if (procedure && (procedure->values = reference_new(call->task, call->L, -1))) {
        model->recipe.method.tuning.fixed =
            arg_given(call, "value") || lua_type(call->L, arg_slot(call, "values")) == LUA_TNUMBER;
        model->recipe.method.tuning.grid = procedure->places;
        fit_values(call, model, procedure);
    }
    return finish_model(call, model);
}

void open_procedures(lua_State *L) {
    static const Function functions[] = {
        {"learner",
         "formula: formula|string, data: frame, fn: function, *, family: 'gaussian'|'binomial'?, "
         "event: string|boolean|number?",
         learner},
        {"tune",
         "fn: function, data: frame, values: table|vector?, *, value: any?, " CHOOSING_OPTIONS
         ", " GROUPING_OPTIONS,
         tune},
        {0}};
    define_functions(L, functions);
}
