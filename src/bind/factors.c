/* Factors, and conversions between text and numbers. */
#include "expr/factors.h"

#include "bind/library.h"
#include "bind/messages.h"
#include "bind/vector.h"
#include "bind/written_order.h"

static Names *arg_labels(Call *call, const char *name) {
    if (!arg_given(call, name)) return NULL;
    Names *labels = column_labels(call->task, arg_object(call, name));
    if (!labels) fail_within(call->task, "'%s'", name);
    return labels;
}

static Column *with_levels(Task *task, const Column *x, const Names *levels) {
    size_t unmatched = 0;
    Column *result = factor_with_levels(task, x, levels, &unmatched);
    if (unmatched)
        warning(task, "%zu value%s not among the levels, and became NA", unmatched,
                unmatched == 1 ? " is" : "s are");
    return result;
}

static int factor(Call *call) {
    Task *task = call->task;
    const Names *levels = arg_labels(call, "levels"), *labels = arg_labels(call, "labels");
    if (failed(task)) return 0;
    const Column *x = arg_object(call, "x");
    const Column *result = levels ? with_levels(task, x, levels) : as_factor(task, x);
    if (!result || !labels) return push_vector(call->L, result);
    if (labels->count != result->levels->count)
        return fail(task, "there are %zu levels (%s), but %zu labels", result->levels->count,
                    quoted_list(task, result->levels->items, result->levels->count), labels->count);
    return push_vector(call->L, relabel_factor(task, result, labels->items));
}

static int levels(Call *call) {
    const Column *x = arg_object(call, "x");
    if (x->kind != COLUMN_FACTOR)
        return fail(call->task, "only text has levels (use factor or unique on other vectors)");
    Column *result = column_new(call->task, COLUMN_FACTOR, x->levels->count);
    if (!result) return 0;
    for (size_t k = 0; k < result->length; k++) result->values[k] = (double)k;
    result->levels = retain(x->levels);
    return push_vector(call->L, result);
}

static const char *label_of(Task *task, lua_State *L, int slot) {
    const Column *value = lua_istable(L, slot) ? NULL : to_elements(task, L, slot);
    const Names *labels = value && value->length == 1 ? column_labels(task, value) : NULL;
    if (!labels) fail(task, "%s cannot stand for a level", describe_value(task, L, slot));
    return labels ? labels->items[0] : NULL;
}

static int relevel(Call *call) {
    const char *reference = label_of(call->task, call->L, arg_slot(call, "ref"));
    if (!reference) return 0;
    return push_vector(call->L, relevel_factor(call->task, arg_object(call, "x"), reference));
}

static int cut(Call *call) {
    const Cuts cuts = {.breaks = arg_object(call, "breaks"),
                       .labels = arg_labels(call, "labels"),
                       .left_closed = !arg_boolean(call, "right"),
                       .include_lowest = arg_boolean(call, "include_lowest")};
    if (failed(call->task)) return 0;
    return push_vector(call->L, cut_column(call->task, arg_object(call, "x"), &cuts));
}

/* Appends the table's keys, as text, and its values to the two lists on top of the stack. */
static void list_recodings(Call *call, int table) {
    lua_State *L = call->L;
    const int keys = lua_gettop(L) - 1, values = keys + 1;
    for (lua_pushnil(L); !failed(call->task) && lua_next(L, table);) {
        const lua_Integer next = (lua_Integer)lua_rawlen(L, keys) + 1;
        lua_rawseti(L, values, next);
        lua_pushstring(L, label_of(call->task, L, lua_gettop(L)));
        lua_rawseti(L, keys, next);
    }
}

static int recode(Call *call) {
    lua_State *L = call->L;
    const bool has_table = arg_given(call, "mapping");
    const Names *named = other_names(call);
    if (!named) return 0;
    if (has_table == (named->count > 0))
        return fail(call->task, "give the changes either as old=new or in a table: {[1]=\"yes\"}");
    lua_newtable(L);
    lua_newtable(L);
    list_recodings(call, has_table ? arg_slot(call, "mapping") : call->named_slot);
    if (failed(call->task)) return 0;
    const Names *from = to_names(call->task, L, -2);
    const Column *to = from ? to_column(call->task, L, -1) : NULL;
    if (!to) return fail_within(call->task, "the new values");
    return push_vector(L, recode_column(call->task, arg_object(call, "vector"), from, to));
}

static int as_number(Call *call) {
    const Column *x = arg_elements(call, arg(call, "x"));
    const Notation notation = {arg_text(call, "dec"), arg_text(call, "unit"),
                               arg_text(call, "date")};
    const Column *numbers = x ? as_numbers(call->task, x, notation) : NULL;
    return push_like_arguments(call, numbers, arg(call, "x"), 1);
}

static int count_levels(Call *call) {
    const Column *x = arg_object(call, "x");
    if (!x->levels) return fail(call->task, "only text has levels");
    return push_vector(call->L, level_sizes(call->task, x));
}

void open_factors(lua_State *L) {
    static const Function functions[] = {
        {"factor", "x: vector, levels: vector?, labels: vector?", .body = factor},
        {"levels", "x: vector", .body = levels},
        {"relevel", "x: vector, ref: string|number|boolean", .body = relevel},
        {"cut",
         "x: numbers, breaks: numbers, labels: vector?, *, right: boolean = true, "
         "include_lowest: boolean = false",
         .body = cut},
        {"recode", "vector: vector, mapping: table?, **", .body = recode},
        {"as_number", "x: vector|boolean, *, dec: string?, unit: string?, date: string?",
         .body = as_number},
        {0}};
    static const Function core[] = {{"level_sizes", "x: vector", .body = count_levels}, {0}};
    define_functions(L, functions);
    define_core_functions(L, core);
}
