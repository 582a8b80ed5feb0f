#include "bind/arguments.h"

#include <math.h>
#include <string.h>

#include "bind/builtin.h"
#include "bind/convert.h"
#include "bind/messages.h"
#include "bind/object.h"

static bool is_plain_table(lua_State *L, int slot) {
    if (!lua_istable(L, slot)) return false;
    if (!lua_getmetatable(L, slot)) return true;
    lua_pop(L, 1);
    return false;
}

static bool fits_number(lua_State *L, const char *type, Argument *value) {
    const double number = value->number = lua_tonumber(L, value->slot);
    if (strcmp(type, "number") == 0) return !isnan(number);
    const bool whole = fabs(number) <= 0x1p53 && number == floor(number);
    if (strcmp(type, "integer") == 0) return whole;
    return strcmp(type, "count") == 0 && whole && number >= 0 && number <= (double)MAX_LENGTH;
}

/* Converts the value at value->slot, if it is of the alternative's type. */
static bool fits(Call *call, const Alternative *alternative, Argument *value) {
    lua_State *L = call->L;
    const char *type = alternative->name;
    const int slot = value->slot, kind = lua_type(L, slot);
    if (kind == LUA_TSTRING) value->text = lua_tostring(L, slot);
    if (kind == LUA_TBOOLEAN) value->number = lua_toboolean(L, slot);
    if (alternative->is_word) return kind == LUA_TSTRING && strcmp(value->text, type) == 0;
    if (kind == LUA_TNUMBER && fits_number(L, type, value)) return true;
    if (strcmp(type, "any") == 0) return true;

    const char *class = class_name(L, slot);
    if (class && strcmp(class, type) == 0) {
        value->object = to_any_object(L, slot);
        return hold(call->task, value->object);
    }
    if (strcmp(type, "strings") == 0) return (value->object = to_names(call->task, L, slot));
    if (strcmp(type, "vector") == 0) return (value->object = to_column(call->task, L, slot));
    if (strcmp(type, "numbers") == 0) {
        const Column *column = value->object = to_column(call->task, L, slot);
        return column && column->kind != COLUMN_FACTOR;
    }
    if (kind == LUA_TSTRING && strlen(value->text) != lua_rawlen(L, slot)) return false;
    return !class && kind != LUA_TNUMBER && strcmp(type, lua_typename(L, kind)) == 0;
}

static const char *describe_type(Task *task, const Alternative *alternative) {
    static const char *const phrases[][2] = {
        {"boolean", "true or false"},           {"integer", "a whole number"},
        {"count", "a whole number, 0 or more"}, {"numbers", "numbers"},
        {"strings", "a list of names"},         {"any", "a value"}};
    const char *name = alternative->name;
    if (alternative->is_word) return text_format(task, "\"%s\"", name);
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strcmp(name, phrases[i][0]) == 0) return phrases[i][1];
    return text_format(task, "%s %s", strchr("aeio", *name) ? "an" : "a", name);
}

static const char *describe_types(Task *task, const Parameter *parameter) {
    const char *list = "";
    for (size_t i = 0, count = parameter->alternative_count; list && i < count; i++) {
        const char *type = describe_type(task, &parameter->alternatives[i]);
        const char *joint = i == 0 ? "" : i + 1 < count ? ", " : " or ";
        list = type ? text_format(task, "%s%s%s", list, joint, type) : NULL;
    }
    return list ? list : "";
}

static const char *describe_given(Call *call, int slot) {
    lua_State *L = call->L;
    const Column *column = to_object(L, slot, &vector_class);
    const char *text = NULL;
    if (column && column->kind == COLUMN_FACTOR) return "text";
    if (lua_isboolean(L, slot)) return lua_toboolean(L, slot) ? "true" : "false";
    if (lua_type(L, slot) == LUA_TSTRING)
        text = strlen(lua_tostring(L, slot)) < lua_rawlen(L, slot)
                   ? "text with a zero byte"
                   : text_format(call->task, "\"%.40s\"", lua_tostring(L, slot));
    if (lua_type(L, slot) == LUA_TNUMBER) {
        const double number = lua_tonumber(L, slot);
        text = isnan(number) ? "NA" : text_format(call->task, "%.10g", number);
    }
    return text ? text : describe_value(call->task, L, slot);
}

static bool wants_vector(const Parameter *parameter) {
    for (size_t i = 0; i < parameter->alternative_count; i++)
        if (strcmp(parameter->alternatives[i].name, "vector") == 0) return true;
    return false;
}

static bool accept(Call *call, size_t index, int slot) {
    const Parameter *parameter = &call->arguments.signature->parameters[index];
    Argument *value = &call->arguments.values[index];
    if (value->given) return fail(call->task, "'%s' is given twice", parameter->name);
    for (size_t i = 0; i < parameter->alternative_count; i++) {
        *value = (Argument){.type = parameter->alternatives[i].name, .given = true, .slot = slot};
        if (fits(call, &parameter->alternatives[i], value)) return true;
        if (failed(call->task)) return fail_within(call->task, "'%s'", parameter->name);
    }
    const bool was_comparison = lua_isboolean(call->L, slot) && wants_vector(parameter);
    return fail(call->task, "'%s' must be %s, not %s%s", parameter->name,
                describe_types(call->task, parameter), describe_given(call, slot),
                was_comparison ? LONE_BOOLEAN_HINT : "");
}

bool refuse_option(Call *call, const char *name) {
    const Signature *signature = call->arguments.signature;
    const char *names[MAX_PARAMETERS];
    for (size_t i = 0; i < signature->count; i++) names[i] = signature->parameters[i].name;
    return fail(call->task, "unknown option '%s'%s", name,
                did_you_mean(call->task, name, names, signature->count));
}

static bool accept_named(Call *call) {
    lua_State *L = call->L;
    const Signature *signature = call->arguments.signature;
    for (lua_pushnil(L); lua_next(L, call->named_slot);) {
        const char *name = lua_tostring(L, -2);
        const size_t index = signature_find(signature, name);
        if (index == NOT_FOUND) {
            if (!signature->takes_other_names) return refuse_option(call, name);
            lua_pop(L, 1);
            continue;
        }
        lua_insert(L, -2); /* the value stays on the stack, under the key */
        if (!accept(call, index, lua_gettop(L) - 1)) return false;
    }
    return true;
}

static bool has_only_names(lua_State *L, int table) {
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) != LUA_TSTRING) {
            lua_pop(L, 2);
            return false;
        }
    return true;
}

static bool is_empty(lua_State *L, int table) {
    lua_pushnil(L);
    if (!lua_next(L, table)) return true;
    lua_pop(L, 2);
    return false;
}

/* The last argument holds the named ones if it is a plain table with only names for keys. An empty
 * one is an empty list where a positional argument is still required. */
static bool ends_with_named(const Call *call, int top) {
    const Signature *signature = call->arguments.signature;
    if (top == 0 || !is_plain_table(call->L, top) || !has_only_names(call->L, top)) return false;
    const size_t index = (size_t)top - 1;
    return index >= signature->positional || signature->parameters[index].optional ||
           !is_empty(call->L, top);
}

static bool accept_positional(Call *call, int count) {
    const Signature *signature = call->arguments.signature;
    const int declared = (int)signature->positional;
    call->rest_slot = declared + 1;
    call->rest_count = signature->takes_rest && count > declared ? count - declared : 0;
    for (int slot = 1; slot <= count - call->rest_count; slot++) {
        if (lua_isnil(call->L, slot)) continue;
        if (slot > declared)
            return fail(call->task, "takes %d argument%s by position, not %d%s", declared,
                        plural(declared), count,
                        signature->count > signature->positional ? " (give options by name)" : "");
        if (!accept(call, (size_t)slot - 1, slot)) return false;
    }
    return true;
}

bool check_arguments(Call *call) {
    const Signature *signature = call->arguments.signature;
    const int top = lua_gettop(call->L);
    luaL_checkstack(call->L, MAX_PARAMETERS + LUA_MINSTACK, NULL);
    for (size_t i = 0; i < signature->count; i++)
        call->arguments.values[i] = signature->parameters[i].preset;
    call->named_slot = ends_with_named(call, top) ? top : 0;
    if (!accept_positional(call, call->named_slot ? top - 1 : top)) return false;
    if (call->named_slot && !accept_named(call)) return false;
    for (size_t i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        if (!parameter->optional && !call->arguments.values[i].given)
            return fail(call->task, "'%s' is missing or nil (it must be %s)", parameter->name,
                        describe_types(call->task, parameter));
    }
    return true;
}

static void push_argument(lua_State *L, const Argument *value) {
    if (!value->type)
        lua_pushnil(L);
    else if (value->object && strcmp(value->type, "strings") == 0)
        push_string_list(L, value->object);
    else if (value->object && !lua_isuserdata(L, value->slot))
        push_vector(L, value->object);
    else if (value->given)
        lua_pushvalue(L, value->slot);
    else if (value->text)
        lua_pushstring(L, value->text);
    else if (strcmp(value->type, "boolean") == 0)
        lua_pushboolean(L, value->number != 0);
    else
        push_number(L, value->number);
}

void push_checked_arguments(Call *call) {
    lua_State *L = call->L;
    const Signature *signature = call->arguments.signature;
    if (call->named_slot && signature->takes_other_names)
        push_table_copy(L, call->named_slot);
    else
        lua_createtable(L, call->rest_count, (int)signature->count);
    for (size_t i = 0; i < signature->count; i++) {
        push_argument(L, &call->arguments.values[i]);
        lua_setfield(L, -2, signature->parameters[i].name);
    }
    for (int i = 0; i < call->rest_count; i++) {
        lua_pushvalue(L, call->rest_slot + i);
        lua_rawseti(L, -2, i + 1);
    }
}
