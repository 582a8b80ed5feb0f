#include "bind/convert.h"

#include <string.h>

#include "bind/messages.h"
#include "bind/row_view.h"
#include "frame/levels.h"

/* A column being filled from Lua's values. */
typedef struct Conversion {
    Column *column;
    int type; /* the elements' Lua type, once one that is not NA has set it */
    Dictionary levels;
} Conversion;

static bool begin_conversion(Task *task, Conversion *conversion, size_t length) {
    *conversion = (Conversion){column_new(task, COLUMN_NUMBER, length), .type = LUA_TNONE};
    return conversion->column;
}

static Column *end_conversion(Task *task, Conversion *conversion) {
    Column *column = conversion->column;
    if (failed(task)) return NULL;
    if (conversion->type == LUA_TBOOLEAN) column->kind = COLUMN_BOOLEAN;
    if (conversion->type != LUA_TSTRING) return column;
    return assign_sorted_levels(task, column, &conversion->levels) ? column : NULL;
}

int unwrap_element(lua_State *L) {
    const int type = lua_type(L, -1);
    const Column *column = type == LUA_TUSERDATA ? to_object(L, -1, &vector_class) : NULL;
    if (!column || column->length != 1) return type;
    push_element(L, column, 0);
    lua_remove(L, -2);
    return lua_type(L, -1);
}

static bool refuse_element(Task *task, lua_State *L, const Conversion *conversion, size_t index) {
    const Names *names = conversion->column->names;
    const char *place = names ? text_format(task, "'%.60s'", names->items[index])
                              : text_format(task, "%zu", index + 1);
    const char *found = describe_value(task, L, -1);
    if (!place) return false;
    if (!lua_isstring(L, -1) && !lua_isboolean(L, -1))
        return fail(task, "element %s is %s, but a vector holds numbers, booleans or text", place,
                    found);
    if (lua_type(L, -1) == conversion->type)
        return fail(task, "element %s has a zero byte in its text", place);
    return fail(task, "element %s is %s, but those before it are %ss", place, found,
                lua_typename(L, conversion->type));
}

/* Stores the value on top of the stack. */
static bool convert_element(Task *task, lua_State *L, Conversion *conversion, size_t index) {
    double *value = &conversion->column->values[index];
    const int type = unwrap_element(L);
    if (type == LUA_TNUMBER && isnan(*value = lua_tonumber(L, -1))) return true;
    if (conversion->type == LUA_TNONE) conversion->type = type;
    if (type != conversion->type) return refuse_element(task, L, conversion, index);
    if (type == LUA_TBOOLEAN) *value = lua_toboolean(L, -1);
    if (type == LUA_TNUMBER || type == LUA_TBOOLEAN) return true;
    size_t length;
    const char *text = lua_tolstring(L, -1, &length);
    if (!text || strlen(text) != length) return refuse_element(task, L, conversion, index);
    *value = (double)dictionary_add(task, &conversion->levels, text, length);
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
    if (is_list && count_entries(L, slot) != length)
        fail(task, "a list used as a vector must have elements 1, 2, 3 and so on, and no others "
                   "(write NA for a missing value)");
    Conversion conversion;
    if (failed(task) || !begin_conversion(task, &conversion, length)) return NULL;
    for (size_t i = 0; i < length && !failed(task); i++) {
        if (is_list)
            lua_rawgeti(L, slot, (lua_Integer)i + 1);
        else
            lua_pushvalue(L, slot);
        convert_element(task, L, &conversion, i);
        lua_pop(L, 1);
    }
    return end_conversion(task, &conversion);
}

Column *to_named_column(Task *task, lua_State *L, int table, const Names *names) {
    Conversion conversion;
    if (!begin_conversion(task, &conversion, names->count)) return NULL;
    conversion.column->names = retain(names);
    for (size_t i = 0; i < names->count && !failed(task); i++) {
        lua_getfield(L, table, names->items[i]);
        convert_element(task, L, &conversion, i);
        lua_pop(L, 1);
    }
    return end_conversion(task, &conversion);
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
    if (fabs(number) <= INT32_MAX && number == (int32_t)number)
        lua_pushinteger(L, (lua_Integer)number);
    else
        lua_pushnumber(L, isnan(number) ? NAN : number); /* never the one that prints as -nan */
    return 1;
}

/* A loop that adds up the squares of elements must not wrap round either. */
enum { LARGEST_WHOLE_ELEMENT = 1000000 };

int push_element(lua_State *L, const Column *column, size_t index) {
    const double value = column->values[index];
    if (fabs(value) > LARGEST_WHOLE_ELEMENT && column->kind == COLUMN_NUMBER)
        lua_pushnumber(L, value);
    else if (column->kind == COLUMN_NUMBER || isnan(value))
        push_number(L, value);
    else if (column->kind == COLUMN_BOOLEAN)
        lua_pushboolean(L, value != 0);
    else
        lua_pushstring(L, column_text(column, index));
    return 1;
}

static const char string_list_key;

static int show_string_list(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    luaL_addchar(&text, '{');
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, 1); i++) {
        if (i > 1) luaL_addstring(&text, ", ");
        lua_rawgeti(L, 1, i);
        const bool is_text = lua_type(L, -1) == LUA_TSTRING;
        lua_pushfstring(L, is_text ? "\"%s\"" : "%s", luaL_tolstring(L, -1, NULL));
        lua_replace(L, -3);
        lua_pop(L, 1);
        luaL_addvalue(&text);
    }
    luaL_addchar(&text, '}');
    luaL_pushresult(&text);
    return 1;
}

int push_string_list(lua_State *L, const Names *names) {
    lua_createtable(L, (int)names->count, 0);
    for (size_t i = 0; i < names->count; i++) {
        lua_pushstring(L, names->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &string_list_key) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_createtable(L, 0, 1);
        lua_pushcfunction(L, show_string_list);
        lua_setfield(L, -2, "__tostring");
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &string_list_key);
    }
    lua_setmetatable(L, -2);
    return 1;
}
