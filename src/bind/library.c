#include "bind/library.h"

#include <lauxlib.h>
#include <lualib.h>

#include "base/memory.h"
#include "bind/builtin.h"
#include "linalg/blas.h"

/* The user gets copies, as globals and as a module, and lib/ keeps the originals. */
static void publish(lua_State *L) {
    push_builtin(L, "tenfold");
    for (lua_pushnil(L); lua_next(L, -2);) lua_setglobal(L, lua_tostring(L, -2));
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    push_table_copy(L, -2);
    lua_setfield(L, -2, "tenfold");
    lua_pop(L, 2);
}

int open_library(lua_State *L) {
    memory_start();
    blas_start();
    /* As in the lua command. It frees short-lived vectors three times faster than the default. */
    lua_gc(L, LUA_GCGEN, 0, 0);
    luaL_openlibs(L);
    open_builtin(L);
#define PART(name) open_##name(L);
#include "bind/parts.h"
#undef PART
    publish(L);
    return 0;
}
