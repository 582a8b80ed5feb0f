/* The Lua function of each registered method. */
#include "bind/fitting.h"

#include <string.h>

#include "bind/formula.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/model_data.h"
#include "bind/resampling.h"
#include "bind/update.h"
#include "bind/written_order.h"
#include "expr/factors.h"

#define LEARNER(name) extern const Learner name##_learner;
#include "models/registry.h"
#undef LEARNER

static const Learner *const learners[] = {
#define LEARNER(name) &name##_learner,
#include "models/registry.h"
#undef LEARNER
};

bool is_tuning_option(const char *name) {
    for (size_t i = 0; i < COUNT_OF(learners); i++)
        for (size_t k = 0; k < MAX_TUNING_OPTIONS && learners[i]->tuning[k].name; k++)
            if (strcmp(learners[i]->tuning[k].name, name) == 0) return true;
    return false;
}

const char *arg_event(Call *call) {
    const Argument *event = arg(call, "event");
    if (!event->given || event->text) return event->text;
    const bool is_boolean = arg_is(call, "event", "boolean");
    return value_label(call->task, is_boolean ? COLUMN_BOOLEAN : COLUMN_NUMBER, event->number);
}

static const double *read_weights(Call *call, const Model *model) {
    const double *weights = arg_row_values(call, "weights", model, ROW_NUMBERS);
    for (size_t i = 0; weights && i < model->recipe.frame->variables->rows; i++)
        if (!(weights[i] >= 0 && isfinite(weights[i])))
            fail(call->task, "'weights' must be finite and not negative, but row %zu has %g",
                 data_row(model, i) + 1, weights[i]);
    return weights;
}

bool set_model_data(Call *call, Model *model, unsigned accepts, const ModelFrame *frame) {
    Task *task = call->task;
    model->recipe.frame = frame;
    model->recipe.schema = frame ? schema_learn(task, frame) : NULL;
    const Design *design =
        model->recipe.schema ? design_build(task, model->recipe.schema, frame) : NULL;
    if (!design) return false;
    const Family family = arg_is(call, "family", "binomial") ? FAMILY_BINOMIAL : FAMILY_GAUSSIAN;
    const CodingRequest request = {accepts, arg_given(call, "family") ? &family : NULL,
                                   arg_given(call, "event") ? arg_event(call)
                                                            : model->coding.event_name};
    const double *weights = read_weights(call, model);
    if (weights && arg(call, "weights")->text)
        model->weights_name = text_format(task, "%s", arg(call, "weights")->text);
    const Grouping grouping = arg_grouping(call, model);
    return !failed(task) && choose_coding(task, design, request, &model->coding) &&
           model_set_problem(task, model, design, weights, grouping);
}

static bool set_named_penalties(Call *call, const Design *design, double *penalty) {
    lua_State *L = call->L;
    const int table = arg_slot(call, "penalty");
    const Names *names = written_names(call->task, L, table);
    bool *marked = NEW(call->task, bool, design->columns);
    for (size_t i = 0; !failed(call->task) && i < names->count; i++) {
        lua_pushstring(L, names->items[i]);
        if (lua_rawget(L, table) != LUA_TNUMBER)
            return fail(call->task, "the value for '%s' must be a number, not %s", names->items[i],
                        describe_value(call->task, L, -1));
        memset(marked, false, design->columns);
        design_mark_columns(call->task, design, names->items[i], marked);
        for (size_t j = 0; j < design->columns; j++)
            if (marked[j]) penalty[j] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    return !failed(call->task);
}

static bool set_listed_penalties(Call *call, const Design *design, double *penalty) {
    const Column *listed = to_column(call->task, call->L, arg_slot(call, "penalty"));
    if (!listed) return false;
    if (listed->kind == COLUMN_FACTOR || listed->length != design->columns)
        return fail(call->task,
                    "give names, as in {age=0}, or a number for each of the %zu columns",
                    design->columns);
    for (size_t j = 0; j < design->columns; j++) penalty[j] = listed->values[j];
    return true;
}

static const double *read_penalty(Call *call, const Design *design) {
    double *penalty = arg_given(call, "penalty") ? NEW(call->task, double, design->columns) : NULL;
    if (!penalty) return NULL;
    for (size_t j = 0; j < design->columns; j++) penalty[j] = 1;
    const bool by_name =
        arg_is(call, "penalty", "table") && lua_rawlen(call->L, arg_slot(call, "penalty")) == 0;
    (by_name ? set_named_penalties : set_listed_penalties)(call, design, penalty);
    for (size_t j = 0; j < design->columns; j++)
        if (isnan(penalty[j]))
            fail(call->task, "the value for '%s' is missing", design->names->items[j]);
        else if (penalty[j] < 0 || isinf(penalty[j]))
            fail(call->task, "it must be finite and not negative, but '%s' has %g",
                 design->names->items[j], penalty[j]);
    if (failed(call->task)) fail_within(call->task, "'penalty'");
    return penalty;
}

int finish_model(Call *call, Model *model) {
    keep_end(call->task, model);
    if (failed(call->task)) return 0;
    const char *trace = model->choice.path->trace;
    if (trace && !call->task->quiet) fputs(trace, stdout);
    push_object(call->L, &model_class, model);
    record_call(call);
    return 1;
}

static bool configure_and_fit(Call *call, Model *model) {
    Method *method = &model->recipe.method;
    const Problem *problem = model->recipe.problem;
    if (!read_grid(call, method) || !read_choosing(call, model, &method->tuning)) return false;
    const Options options = {&call->arguments, read_penalty(call, problem->design)};
    return !failed(call->task) &&
           method->learner->configure(call->task, problem, &options, method) &&
           model_fit(call->task, model, main_stream());
}

static int fit(Call *call) {
    const Learner *learner = call->function->data;
    Model *model = keep_begin(call->task, sizeof *model);
    if (!model) return 0;
    model->recipe.method.learner = learner;
    if (set_model_data(call, model, learner->accepts, arg_model_frame(call, model)))
        configure_and_fit(call, model);
    return finish_model(call, model);
}

/* Pushes the signature: the data, then the tuning, the method's own and its accepted options. */
static const char *push_signature(lua_State *L, const Learner *learner) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    luaL_addstring(&text, MODEL_DATA_PARAMETERS ", ");
    for (size_t i = 0; i < MAX_TUNING_OPTIONS && learner->tuning[i].name; i++) {
        luaL_addstring(&text, learner->tuning[i].name);
        luaL_addstring(&text, ": number|numbers?, ");
    }
    luaL_addstring(&text, learner->options);
    const unsigned accepts = learner->accepts, both = ACCEPTS_GAUSSIAN | ACCEPTS_BINOMIAL;
    if (accepts & ACCEPTS_PENALTY) luaL_addstring(&text, ", penalty: table|numbers?");
    if (accepts & ACCEPTS_WEIGHTS) luaL_addstring(&text, ", weights: string|numbers?");
    if ((accepts & both) == both) luaL_addstring(&text, ", family: 'gaussian'|'binomial'?");
    if (accepts & ACCEPTS_BINOMIAL) luaL_addstring(&text, ", event: string|boolean|number?");
    if (learner->tuning[0].name) luaL_addstring(&text, ", " CHOOSING_OPTIONS ", " GROUPING_OPTIONS);
    luaL_pushresult(&text);
    return lua_tostring(L, -1);
}

void open_fitting(lua_State *L) {
    static Function functions[COUNT_OF(learners) + 1];
    for (size_t i = 0; i < COUNT_OF(learners); i++) {
        functions[i] =
            (Function){learners[i]->name, push_signature(L, learners[i]), fit, .data = learners[i]};
        lua_rawsetp(L, LUA_REGISTRYINDEX, &functions[i]);
    }
    define_functions(L, functions);
}
