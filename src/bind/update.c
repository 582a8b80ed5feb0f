#include "bind/update.h"

#include "bind/builtin.h"
#include "bind/formula.h"
#include "bind/library.h"
#include "bind/written_order.h"

/* Later changes to a vector, matrix or frame must not reach update(). */
static void push_snapshot(Call *call, int slot) {
    lua_State *L = call->L;
    const Column *column = to_object(L, slot, &vector_class);
    const Matrix *matrix = to_object(L, slot, &matrix_class);
    const Frame *frame = to_object(L, slot, &frame_class);
    const bool pushed = (column && push_vector(L, column_snapshot(call->task, column))) ||
                        (matrix && push_matrix(L, matrix_snapshot(call->task, matrix))) ||
                        (frame && push_frame(L, frame_snapshot(call->task, frame)));
    if (!pushed) lua_pushvalue(L, slot);
}

/* Stores the given arguments from `first` on in the table on top of the stack. */
static void store_arguments(Call *call, size_t first) {
    const Signature *signature = call->arguments.signature;
    for (size_t i = first; i < signature->count; i++) {
        if (!call->arguments.values[i].given) continue;
        push_snapshot(call, call->arguments.values[i].slot);
        lua_setfield(call->L, -2, signature->parameters[i].name);
    }
}

void record_call(Call *call) {
    lua_createtable(call->L, 0, 4);
    store_arguments(call, 0);
    lua_setiuservalue(call->L, -2, 1);
}

static void push_record_copy(lua_State *L, int model) {
    if (lua_getiuservalue(L, model, 1) != LUA_TTABLE) luaL_error(L, "the model has lost its call");
    push_table_copy(L, -1);
    lua_remove(L, -2);
}

static void forget(lua_State *L, const char *name) {
    lua_pushnil(L);
    lua_setfield(L, -2, name);
}

static void forget_grid(lua_State *L, const Learner *learner) {
    for (size_t i = 0; i < MAX_TUNING_OPTIONS && learner->tuning[i].name; i++)
        forget(L, learner->tuning[i].name);
}

static void forget_folds(lua_State *L) {
    forget(L, "cv");
    forget(L, "folds");
}

static void forget_choosing(lua_State *L) {
    static const char *const names[] = {"by", "rule", "cv", "folds", "loss"};
    for (size_t i = 0; i < COUNT_OF(names); i++) forget(L, names[i]);
}

void record_retuning(Call *call, const Model *model, int value_slot) {
    lua_State *L = call->L;
    const Method *method = &model->recipe.method;
    push_record_copy(L, arg_slot(call, "fit"));
    if (method->tuning.fixed || arg_given(call, "by")) forget_choosing(L);
    if (method->tuning.fixed || !method->tuning.grid.count) forget_grid(L, method->learner);
    if (arg_given(call, "cv") || arg_given(call, "folds")) forget_folds(L);
    store_arguments(call, 2);
    if (method->tuning.fixed) {
        lua_pushvalue(L, value_slot);
        lua_setfield(L, -2, method->learner->tuning[method->tuning.option].name);
    }
    lua_setiuservalue(L, -2, 1);
}

static int update_formula(Call *call, const Names *options) {
    if (!arg_given(call, "formula") || options->count)
        return fail(call->task,
                    "a formula takes one edit, such as \". ~ . - age\", and no options");
    const Formula *old = to_formula(call, arg_slot(call, "object"));
    return old && push_object(call->L, &formula_class,
                              formula_updated(call, old, NULL, arg_slot(call, "formula")));
}

static bool edit_recorded_formula(Call *call, const Model *model) {
    lua_State *L = call->L;
    if (lua_getfield(L, -1, "formula") != LUA_TSTRING && !to_object(L, -1, &formula_class))
        return fail(call->task, "this model was not given a formula, so it has none to edit");
    lua_pop(L, 1);
    const char *expanded = terms_text(call->task, model->recipe.frame->terms);
    const Formula *edited =
        expanded ? formula_updated(call, model->formula, expanded, arg_slot(call, "formula"))
                 : NULL;
    if (!push_object(L, &formula_class, edited)) return false;
    lua_setfield(L, -2, "formula");
    return true;
}

static int update(Call *call) {
    lua_State *L = call->L;
    const Names *options = other_names(call);
    if (!options) return 0;
    if (!arg_is(call, "object", "model")) return update_formula(call, options);
    const Model *model = arg_object(call, "object");
    const Learner *learner = model->recipe.method.learner;
    push_builtin_field(L, "tenfold", learner->name);
    push_record_copy(L, arg_slot(call, "object"));
    for (size_t i = 0; i < MAX_TUNING_OPTIONS && learner->tuning[i].name; i++)
        if (names_find(options, learner->tuning[i].name) != NOT_FOUND) forget_grid(L, learner);
    if (names_find(options, "by") != NOT_FOUND) forget_choosing(L);
    if (names_find(options, "cv") != NOT_FOUND || names_find(options, "folds") != NOT_FOUND)
        forget_folds(L);
    for (size_t i = 0; i < options->count; i++) {
        lua_getfield(L, call->named_slot, options->items[i]);
        lua_setfield(L, -2, options->items[i]);
    }
    if (arg_given(call, "formula") && !edit_recorded_formula(call, model)) return 0;
    lua_call(L, 1, 1);
    return 1;
}

void open_update(lua_State *L) {
    static const Function functions[] = {
        {"update", "object: model|formula|string, formula: formula|string?, **", update}, {0}};
    define_functions(L, functions);
}
