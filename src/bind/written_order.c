#include "bind/written_order.h"

#include <stdlib.h>

#include "frame/levels.h"

/* Pushes the table, with weak keys, from tables of named arguments to their lists of names. */
static void push_orders(lua_State *L) {
    static const char key = 0;
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "k");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
}

void remember_written_order(lua_State *L, int table, int names) {
    table = lua_absindex(L, table);
    names = lua_absindex(L, names);
    push_orders(L);
    lua_pushvalue(L, table);
    lua_pushvalue(L, names);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

/* Counts the table's string keys, and lists them if `keys` is not NULL. */
static size_t list_keys(lua_State *L, int table, const char **keys) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) continue;
        if (keys) keys[count] = lua_tostring(L, -2);
        count++;
    }
    return count;
}

static int compare_keys(const void *a, const void *b) {
    return compare_text(*(const char *const *)a, *(const char *const *)b);
}

/* Moves the keys that the list on top of the stack names to the front, in its order. */
static size_t move_written_first(lua_State *L, const char **keys, size_t count) {
    size_t placed = 0;
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TSTRING; i++, lua_pop(L, 1))
        for (size_t j = placed; j < count; j++) {
            const char *key = keys[j];
            if (compare_text(key, lua_tostring(L, -1)) != 0) continue;
            keys[j] = keys[placed];
            keys[placed++] = key;
            break;
        }
    lua_pop(L, 1);
    return placed;
}

Names *written_names(Task *task, lua_State *L, int table) {
    table = lua_absindex(L, table);
    push_orders(L);
    const size_t count = list_keys(L, table, NULL);
    const char **keys = NEW(task, const char *, count);
    size_t placed = 0;
    if (keys) list_keys(L, table, keys);
    lua_pushvalue(L, table);
    if (lua_rawget(L, -2) == LUA_TTABLE && keys) placed = move_written_first(L, keys, count);
    lua_pop(L, 2);
    if (!keys) return NULL;
    qsort(keys + placed, count - placed, sizeof *keys, compare_keys);
    return names_new(task, keys, count);
}

Names *other_names(Call *call) {
    if (!call->named_slot) return names_new(call->task, NULL, 0);
    Names *names = written_names(call->task, call->L, call->named_slot);
    if (!names) return NULL;
    size_t count = 0;
    for (size_t i = 0; i < names->count; i++)
        if (signature_find(call->arguments.signature, names->items[i]) == NOT_FOUND)
            names->items[count++] = names->items[i];
    names->count = count;
    return names;
}
