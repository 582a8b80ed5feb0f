/* Functions that call the user's function: map, replicate and elapsed. */
#include <string.h>

#include "base/progress.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/vector.h"
#include "bind/written_order.h"
#include "frame/builder.h"

/* Moves the result on top of the stack to the end of a list. */
static bool store_result(Call *call, int list, size_t index, const char *name) {
    lua_State *L = call->L;
    const int type = unwrap_element(L);
    if (type != LUA_TNUMBER && type != LUA_TBOOLEAN && type != LUA_TSTRING)
        return fail(call->task,
                    "call %zu of the function gave %s%s%s%s, not one number, boolean or "
                    "string",
                    index + 1, describe_value(call->task, L, -1), name ? " for '" : "",
                    name ? name : "", name ? "'" : "");
    lua_rawseti(L, list, (lua_Integer)index + 1);
    return true;
}

static Column *gather_results(Call *call, int list) {
    Column *results = to_column(call->task, call->L, list);
    if (!results) fail_within(call->task, "the function's results");
    return results;
}

static int map(Call *call) {
    lua_State *L = call->L;
    const Column *x = arg_object(call, "x");
    if (x && !(x = column_snapshot(call->task, x))) return 0;
    const size_t length = x ? x->length : lua_rawlen(L, arg_slot(call, "x"));
    lua_newtable(L);
    const int list = lua_gettop(L), function = arg_slot(call, "fn"), source = arg_slot(call, "x");
    for (size_t i = 0; i < length; i++) {
        lua_pushvalue(L, function);
        if (x)
            push_element(L, x, i);
        else
            lua_rawgeti(L, source, (lua_Integer)i + 1);
        /* Lua's string functions would turn missing text into the word "nan". */
        if (x && x->kind == COLUMN_FACTOR && isnan(x->values[i]))
            lua_remove(L, -2);
        else
            lua_call(L, 1, 1);
        if (!keep_going(call->task) || !store_result(call, list, i, NULL)) return 0;
    }
    Column *results = gather_results(call, list);
    if (results && x) results->names = retain(x->names);
    return push_vector(L, results);
}

/* The results of replicate(). The first sets their form: named values go to a list for each name,
 * several unnamed numbers to the rows of a matrix, and a lone value to one list. */
typedef struct Replicates {
    const Names *names;
    Matrix *matrix;
    int lists; /* the stack slot of the list, or of a list of the lists */
} Replicates;

/* The names of the result on top of the stack, if it has any. */
static const Names *result_names(Task *task, lua_State *L) {
    const Column *column = to_object(L, -1, &vector_class);
    if (column) return hold(task, column->names) ? column->names : NULL;
    const Names *names = lua_istable(L, -1) ? written_names(task, L, -1) : NULL;
    return names && names->count ? names : NULL;
}

static void choose_form(Call *call, Replicates *replicates, size_t count) {
    lua_State *L = call->L;
    replicates->names = result_names(call->task, L);
    for (size_t j = 0; replicates->names && j < replicates->names->count; j++) {
        lua_newtable(L);
        lua_rawseti(L, replicates->lists, (lua_Integer)j + 1);
    }
    const Column *row = replicates->names ? NULL : to_column(call->task, L, -1);
    if (row && (row->length != 1 || lua_istable(L, -1)))
        replicates->matrix = matrix_new(call->task, count, row->length);
}

static bool store_row(Call *call, const Matrix *matrix, size_t index) {
    const Column *row = to_column(call->task, call->L, -1);
    if (!row || row->length != matrix->columns || row->kind == COLUMN_FACTOR)
        return fail(call->task, "call %zu of the function must give %zu numbers", index + 1,
                    matrix->columns);
    for (size_t j = 0; j < row->length; j++) AT(matrix_view(matrix), index, j) = row->values[j];
    return true;
}

static bool store_fields(Call *call, const Replicates *replicates, size_t index) {
    lua_State *L = call->L;
    const Names *wanted = replicates->names, *names = result_names(call->task, L);
    const Column *column = to_object(L, -1, &vector_class);
    for (size_t j = 0; j < wanted->count; j++) {
        const char *name = wanted->items[j];
        const bool same_count = names && names->count == wanted->count;
        const bool in_place = same_count && strcmp(names->items[j], name) == 0;
        const size_t place = in_place ? j : same_count ? names_find(names, name) : NOT_FOUND;
        if (place == NOT_FOUND)
            return fail(call->task,
                        "call %zu of the function must give the same names as the first: %s",
                        index + 1, quoted_list(call->task, wanted->items, wanted->count));
        if (lua_rawgeti(L, replicates->lists, (lua_Integer)j + 1) != LUA_TTABLE) return false;
        if (column)
            push_element(L, column, place);
        else
            lua_getfield(L, -2, name);
        if (!store_result(call, lua_gettop(L) - 1, index, name)) return false;
        lua_pop(L, 1);
    }
    return true;
}

static bool store_replicate(Call *call, const Replicates *replicates, size_t index) {
    const Arena mark = task_mark(call->task);
    const bool ok = replicates->names    ? store_fields(call, replicates, index)
                    : replicates->matrix ? store_row(call, replicates->matrix, index)
                                         : store_result(call, replicates->lists, index, NULL);
    task_rewind(call->task, mark);
    lua_settop(call->L, replicates->lists);
    return ok;
}

static Frame *gather_frame(Call *call, const Replicates *replicates, size_t count) {
    FrameBuilder builder = {.rows = count};
    for (size_t j = 0; j < replicates->names->count && !failed(call->task); j++) {
        lua_rawgeti(call->L, replicates->lists, (lua_Integer)j + 1);
        builder_add(call->task, &builder, replicates->names->items[j], gather_results(call, -1));
        lua_pop(call->L, 1);
    }
    return failed(call->task) ? NULL : builder_finish(call->task, &builder);
}

static int replicate(Call *call) {
    lua_State *L = call->L;
    const size_t count = arg_count(call, "n");
    const int function = arg_slot(call, "fn");
    lua_newtable(L);
    Replicates replicates = {.lists = lua_gettop(L)};
    for (size_t i = 0; i < count; i++) {
        lua_pushvalue(L, function);
        lua_pushinteger(L, (lua_Integer)i + 1);
        lua_call(L, 1, 1);
        if (i == 0) choose_form(call, &replicates, count);
        if (!keep_going(call->task) || !store_replicate(call, &replicates, i)) return 0;
        progress_report(call->task, "replicate", (double)(i + 1) / (double)count);
    }
    if (replicates.names) return push_frame(L, gather_frame(call, &replicates, count));
    if (replicates.matrix) return push_matrix(L, replicates.matrix);
    return push_vector(L, gather_results(call, replicates.lists));
}

static int elapsed(Call *call) {
    lua_State *L = call->L;
    lua_pushnil(L);
    const int seconds = lua_gettop(L);
    lua_pushvalue(L, arg_slot(call, "fn"));
    const double start = wall_seconds();
    lua_call(L, 0, LUA_MULTRET);
    luaL_checkstack(L, 1, NULL);
    lua_pushnumber(L, wall_seconds() - start);
    lua_replace(L, seconds);
    return lua_gettop(L) - seconds + 1;
}

void open_repetition(lua_State *L) {
    static const Function functions[] = {{"map", "x: table|vector, fn: function", .body = map},
                                         {"replicate", "n: count, fn: function", .body = replicate},
                                         {"elapsed", "fn: function", .body = elapsed},
                                         {0}};
    define_functions(L, functions);
}
