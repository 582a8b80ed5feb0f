#include "bind/convert.h"

#include <string.h>

#include "bind/messages.h"
#include "bind/row_view.h"
#include "frame/levels.h"

/* Converts the value on top of the stack. `*type` is the list's Lua type, once an element that is
 * not NA has set it. */
static bool convert_element(Task *task, lua_State *L, size_t index, int *type, Dictionary *levels,
                            double *value) {
    const int found = lua_type(L, -1);
    if (found == LUA_TNUMBER && isnan(*value = lua_tonumber(L, -1))) return true;
    if (found != LUA_TNUMBER && found != LUA_TBOOLEAN && found != LUA_TSTRING)
        return fail(task, "element %zu is %s, but a vector holds numbers, booleans or text",
                    index + 1, describe_value(task, L, -1));
    if (*type != LUA_TNONE && *type != found)
        return fail(task, "element %zu is %s, but those before it are %ss", index + 1,
                    describe_value(task, L, -1), lua_typename(L, *type));
    *type = found;
    if (found == LUA_TBOOLEAN) *value = lua_toboolean(L, -1);
    if (found != LUA_TSTRING) return true;
    const char *text = lua_tostring(L, -1);
    if (strlen(text) != lua_rawlen(L, -1))
        return fail(task, "element %zu has a zero byte in its text", index + 1);
    *value = (double)dictionary_add(task, levels, text, strlen(text));
    return !failed(task);
}

static size_t count_entries(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    return count;
}

Column *to_column(Task *task, lua_State *L, int slot) {
    Column *column = to_object(L, slot, &vector_class);
    if (column) return hold(task, column) ? column : NULL;
    if (lua_type(L, slot) == LUA_TUSERDATA) return row_view_values(task, L, slot);
    slot = lua_absindex(L, slot);
    const bool is_list = lua_istable(L, slot) && !class_name(L, slot);
    if (!is_list && !lua_isstring(L, slot)) return NULL;

    const size_t length = is_list ? lua_rawlen(L, slot) : 1;
    if (is_list && count_entries(L, slot) > length) {
        fail(task, "a list used as a vector must have elements 1, 2, 3 and so on, and no others "
                   "(write NA for a missing value)");
        return NULL;
    }
    column = column_new(task, COLUMN_NUMBER, length);
    int type = LUA_TNONE;
    Dictionary levels = {0};
    for (size_t i = 0; i < length && !failed(task); i++) {
        if (is_list)
            lua_rawgeti(L, slot, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, slot);
        convert_element(task, L, i, &type, &levels, &column->values[i]);
        lua_pop(L, 1);
    }
    if (failed(task)) return NULL;
    if (type == LUA_TBOOLEAN) column->kind = COLUMN_BOOLEAN;
    return type != LUA_TSTRING || assign_sorted_levels(task, column, &levels) ? column : NULL;
}

Names *to_names(Task *task, lua_State *L, int slot) {
    const Column *column = to_column(task, L, slot);
    if (!column || (column->length && column->kind != COLUMN_FACTOR)) return NULL;
    const char **items = NEW(task, const char *, column->length);
    if (!items) return NULL;
    for (size_t i = 0; i < column->length; i++)
        if (!(items[i] = column_text(column, i))) return NULL;
    return names_new(task, items, column->length);
}

int push_number(lua_State *L, double number) {
    /* Lua's integers wrap round, so large values stay floats, whose products do not. */
    if (fabs(number) <= INT32_MAX && number == floor(number))
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, number);
    return 1;
}

int push_string_list(lua_State *L, const Names *names) {
    lua_createtable(L, (int)names->count, 0);
    for (size_t i = 0; i < names->count; i++) {
        lua_pushstring(L, names->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}
