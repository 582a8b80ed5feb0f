#include "bind/formula.h"

#include <string.h>

#include "bind/builtin.h"
#include "bind/convert.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/scope.h"
#include "formula/formula.h"

/* With the table of captured values and the globals on top of the stack. */
static void capture_globals(lua_State *L, const Node *node) {
    if (!node) return;
    for (size_t i = 0; i < node->count; i++) capture_globals(L, node->branches[i].node);
    if (node->kind != NODE_NAME && node->kind != NODE_INDEX && node->kind != NODE_CALL) return;
    lua_pushlstring(L, node->text, strcspn(node->text, "."));
    lua_pushvalue(L, -1);
    lua_rawget(L, -3);
    lua_rawset(L, -4);
}

/* A string captures the globals as they are now. Those that do not exist yet are found later. */
static const Formula *formula_of_string(Call *call, const char *text) {
    lua_State *L = call->L;
    luaL_checkstack(L, 8, NULL);
    lua_newtable(L);
    const Scope *scope = lua_scope_new(call->task, L, -1, true);
    const Formula *formula = scope ? formula_new(call->task, text, scope) : NULL;
    lua_pushglobaltable(L);
    if (formula) capture_globals(L, formula->sides.response);
    if (formula) capture_globals(L, formula->sides.terms);
    lua_pop(L, 2);
    return formula;
}

int push_formula(Call *call, const char *text, int captured_slot) {
    if (!captured_slot) return push_object(call->L, &formula_class, formula_of_string(call, text));
    const Scope *scope = lua_scope_new(call->task, call->L, captured_slot, false);
    return push_object(call->L, &formula_class,
                       scope ? formula_new(call->task, text, scope) : NULL);
}

const Formula *to_formula(Call *call, int slot) {
    if (lua_type(call->L, slot) == LUA_TSTRING)
        return formula_of_string(call, lua_tostring(call->L, slot));
    const Formula *formula = to_object(call->L, slot, &formula_class);
    return hold(call->task, formula) ? formula : NULL;
}

/* A name that both have captured keeps its old value, so that the old terms keep their meaning. */
static const Scope *merged_scope(Call *call, const Scope *old, const Scope *edit) {
    lua_State *L = call->L;
    luaL_checkstack(L, 8, NULL);
    push_scope_table(L, edit);
    push_table_copy(L, lua_gettop(L));
    push_scope_table(L, old);
    for (lua_pushnil(L); lua_next(L, -2);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -5);
    }
    const Scope *scope =
        lua_scope_new(call->task, L, -2, scope_has_globals(old) || scope_has_globals(edit));
    lua_pop(L, 3);
    return scope;
}

const Formula *formula_updated(Call *call, const Formula *old, const char *expanded_text,
                               int edit_slot) {
    Task *task = call->task;
    const Formula *edit = to_formula(call, edit_slot);
    if (!edit) {
        fail(task, "the edit must be a formula such as \". ~ . - age\", not %s",
             describe_value(task, call->L, edit_slot));
        return NULL;
    }
    Sides sides = old->sides;
    if (expanded_text && !parse_formula(task, expanded_text, &sides)) return NULL;
    const char *text = updated_text(task, sides, edit->sides);
    const Scope *scope = text ? merged_scope(call, old->scope, edit->scope) : NULL;
    return scope ? formula_new(task, text, scope) : NULL;
}

static const char *text_at(Call *call, int slot) {
    const Formula *formula = to_object(call->L, slot, &formula_class);
    return formula ? formula_text(call->task, formula) : NULL;
}

static int formula_to_string(Call *call) {
    const char *text = text_at(call, 1);
    lua_pushstring(call->L, text ? text : "formula");
    return 1;
}

const Class formula_class = {
    .name = "formula",
    .metamethods = (const Function[]){{.name = "__tostring", .body = formula_to_string}, {0}},
};

static int make_formula(Call *call) {
    return push_object(call->L, &formula_class, to_formula(call, arg_slot(call, "text")));
}

static Matrix *design_matrix(Task *task, const Design *design, const Names *row_names) {
    const size_t rows = design->rows, columns = design->columns + design->intercept;
    Matrix *matrix = matrix_new(task, rows, columns);
    const char **names = NEW(task, const char *, columns);
    if (failed(task)) return NULL;
    if (design->intercept) names[0] = "(Intercept)";
    for (size_t i = 0; design->intercept && i < rows; i++) matrix->values[i] = 1;
    for (size_t j = 0; j < design->columns; j++) {
        names[j + design->intercept] = design->names->items[j];
        memcpy(dense_column(matrix_view(matrix), j + design->intercept), design->x[j],
               rows * sizeof(double));
    }
    matrix->row_names = retain(row_names);
    matrix->column_names = retain(names_new(task, names, columns));
    return failed(task) ? NULL : matrix;
}

static int model_matrix(Call *call) {
    Task *task = call->task;
    const Formula *formula = to_formula(call, arg_slot(call, "formula"));
    const ModelFrame *frame =
        formula ? model_frame_any_side(task, formula, arg_object(call, "data")) : NULL;
    const Schema *schema = frame ? schema_learn(task, frame) : NULL;
    const Design *design = schema ? design_build(task, schema, frame) : NULL;
    if (!design) return 0;
    const size_t dropped = frame->data_rows - design->rows;
    if (dropped)
        warning(task, "%zu row%s with a missing value %s dropped", dropped, plural(dropped),
                dropped == 1 ? "was" : "were");
    return push_matrix(call->L, design_matrix(task, design, frame->variables->row_names));
}

void open_formulas(lua_State *L) {
    static const Function functions[] = {
        {.name = "formula", .signature = "text: formula|string", .body = make_formula},
        {.name = "model_matrix",
         .signature = "formula: formula|string, data: frame?",
         .body = model_matrix},
        {0},
    };
    define_functions(L, functions);
}
