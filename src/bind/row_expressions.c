/* subset and transform: an expression, or a function of a row, on each row of a frame. */
#include "base/progress.h"
#include "bind/convert.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/scope.h"
#include "bind/written_order.h"
#include "expr/expression.h"
#include "expr/summaries.h"
#include "frame/builder.h"

/* A row is a userdata that holds only its index, so its cost does not grow with the columns. The
 * rows of one call share an __index, whose upvalues are the frame and each name's place in it. */
enum { ROW_FRAME = 1, ROW_PLACES };

static int refuse_field(Call *call) {
    const Frame *data = to_object(call->L, 1, &frame_class);
    if (!data || lua_type(call->L, 2) != LUA_TSTRING)
        return fail(call->task, "a row is indexed by the name of a column");
    frame_require(call->task, data, lua_tostring(call->L, 2));
    return 0;
}

static int get_field(lua_State *L) {
    static const Function refusal = {.body = refuse_field};
    const Frame *data = to_object(L, lua_upvalueindex(ROW_FRAME), &frame_class);
    const uint32_t *row = lua_touserdata(L, 1);
    luaL_argexpected(L, data && row && lua_rawlen(L, 1) == sizeof *row && *row < data->rows, 1,
                     "row");
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(ROW_PLACES));
    const size_t place = (size_t)lua_tointeger(L, -1) - 1;
    if (place < data->count) return push_element(L, data->columns[place], *row);
    lua_copy(L, lua_upvalueindex(ROW_FRAME), 1);
    return run_function(L, &refusal);
}

static void push_row_metatable(lua_State *L, const Frame *data) {
    lua_createtable(L, 0, 3);
    push_frame(L, data);
    lua_createtable(L, 0, (int)data->count);
    for (size_t j = 0; j < data->count; j++) {
        lua_pushinteger(L, (lua_Integer)j + 1);
        lua_setfield(L, -2, data->names->items[j]);
    }
    lua_pushcclosure(L, get_field, 2);
    lua_setfield(L, -2, "__index");
    lua_pushliteral(L, "row");
    lua_setfield(L, -2, "__name");
    lua_pushliteral(L, "row");
    lua_setfield(L, -2, "__metatable");
}

/* A result of nil is a missing value. */
static const Column *call_on_rows(Call *call, int function, const Frame *data) {
    lua_State *L = call->L;
    push_row_metatable(L, data);
    const int metatable = lua_gettop(L), results = metatable + 1;
    lua_createtable(L, (int)data->rows, 0);
    for (size_t i = 0; i < data->rows && keep_going(call->task); i++) {
        lua_pushvalue(L, function);
        *(uint32_t *)lua_newuserdatauv(L, sizeof(uint32_t), 0) = (uint32_t)i;
        lua_pushvalue(L, metatable);
        lua_setmetatable(L, -2);
        lua_call(L, 1, 1);
        if (unwrap_element(L) == LUA_TNIL) {
            lua_pop(L, 1);
            lua_pushnumber(L, NAN);
        }
        lua_rawseti(L, results, (lua_Integer)i + 1);
    }
    const Column *column = failed(call->task) ? NULL : to_column(call->task, L, results);
    if (!column) fail_within(call->task, "in the function's results");
    lua_pop(L, 2);
    return column;
}

/* The expression, function or vector at `slot`, with a value for each row. */
static const Column *values_on_rows(Call *call, int slot, const Frame *data, const Scope *scope) {
    lua_State *L = call->L;
    Task *task = call->task;
    if (lua_isfunction(L, slot)) return call_on_rows(call, slot, data);
    const Column *column = lua_type(L, slot) == LUA_TSTRING
                               ? evaluate_text(task, lua_tostring(L, slot), data, scope)
                               : to_column(task, L, slot);
    if (!column)
        fail(task, "an expression in quotes, a vector or a function is needed, not %s%s",
             describe_value(task, L, slot), lua_isboolean(L, slot) ? LONE_BOOLEAN_HINT : "");
    else if (column->length == 1 && lua_isstring(L, slot))
        return column_filled(task, column, data->rows);
    else if (column->length != data->rows)
        fail(task, "%zu value%s given for %zu rows", column->length,
             column->length == 1 ? " is" : "s are", data->rows);
    return failed(task) ? NULL : column;
}

/* A column would hide a named argument of its name, which cannot be what was meant. */
static const Scope *scope_of_named_arguments(Call *call, const Frame *data) {
    lua_State *L = call->L;
    const Names *names = other_names(call);
    lua_newtable(L);
    for (size_t i = 0; names && i < names->count; i++) {
        const char *name = names->items[i];
        if (!arg_is(call, "condition", "string"))
            fail(call->task, "'%s' is of use only to a condition in quotes", name);
        if (frame_find(data, name))
            fail(call->task, "'%s' is also the name of a column; give the value another name",
                 name);
        lua_getfield(L, call->named_slot, name);
        lua_setfield(L, -2, name);
    }
    return failed(call->task) ? NULL : lua_scope_new(call->task, L, -1, true);
}

static int subset(Call *call) {
    Task *task = call->task;
    const Frame *data = frame_snapshot(task, arg_object(call, "data"));
    const Scope *scope = data ? scope_of_named_arguments(call, data) : NULL;
    const Column *mask =
        scope ? values_on_rows(call, arg_slot(call, "condition"), data, scope) : NULL;
    uint32_t *rows = mask ? NEW(task, uint32_t, data->rows) : NULL;
    if (!rows) return 0;
    if (mask->kind != COLUMN_BOOLEAN && count_missing(mask->values, mask->length) < mask->length)
        return fail(task, "the condition must be true or false for each row, not %s",
                    mask->levels ? "text" : "a number (rows() takes row numbers)");
    size_t count = 0;
    for (size_t i = 0; i < data->rows; i++) {
        rows[count] = (uint32_t)i;
        count += mask->values[i] == 1;
    }
    return push_frame(call->L, frame_rows(task, data, rows, count));
}

static int transform(Call *call) {
    lua_State *L = call->L;
    Task *task = call->task;
    Frame *result = frame_snapshot(task, arg_object(call, "data"));
    const Names *names = other_names(call);
    lua_newtable(L);
    const Scope *scope = lua_scope_new(task, L, -1, true);
    for (size_t i = 0; !failed(task) && i < names->count; i++) {
        const Arena mark = task_mark(task);
        lua_getfield(L, call->named_slot, names->items[i]);
        const Frame *so_far = frame_snapshot(task, result);
        const Column *values = so_far ? values_on_rows(call, lua_gettop(L), so_far, scope) : NULL;
        Column *column = values ? unnamed_snapshot(task, values) : NULL;
        if (!column || !frame_set(task, result, names->items[i], column))
            fail_within(task, "'%s'", names->items[i]);
        lua_pop(L, 1);
        task_rewind(task, mark);
    }
    return failed(task) ? 0 : push_frame(L, result);
}

void open_row_expressions(lua_State *L) {
    static const Function functions[] = {
        {"subset", "data: frame, condition: string|function|vector, **", .body = subset},
        {"transform", "data: frame, **", .body = transform},
        {0},
    };
    define_functions(L, functions);
}
