#include "bind/reference.h"

#include <lauxlib.h>

struct Reference {
    lua_State *main; /* a coroutine's state may be gone before the reference is */
    int key;
};

static void reference_finalize(void *object) {
    const Reference *reference = object;
    if (reference->main && lua_checkstack(reference->main, 2))
        luaL_unref(reference->main, LUA_REGISTRYINDEX, reference->key);
}

Reference *reference_new(Task *task, lua_State *L, int slot) {
    Reference *reference = object_new(task, 1, sizeof *reference, reference_finalize);
    if (!reference) return NULL;
    reference->main = NULL;
    lua_pushvalue(L, slot);
    reference->key = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    reference->main = lua_tothread(L, -1);
    lua_pop(L, 1);
    return reference;
}

void push_reference(lua_State *L, const Reference *reference) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, reference->key);
}
