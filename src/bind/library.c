#include "bind/library.h"

#include <lauxlib.h>
#include <lualib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "bind/builtin.h"
#include "bind/call.h"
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

/* Under a cap, what cannot fail gracefully is claimed before the user's data can take its room. The
 * threads get at most a quarter. */
static void reserve_for_threads(lua_State *L) {
    enum { STACK_AND_HEAP = 72 << 20 };
    const size_t cap = memory_cap();
    if (cap == SIZE_MAX) return;
    start_threads(max_size(1, cap / 4 / (BLAS_BUFFER_BYTES + STACK_AND_HEAP)));
    if (!blas_reserve(thread_count()))
        luaL_error(L, "tenfold: not enough memory to start; raise the cap (ulimit -v) by 200 MB");
}

int open_library(lua_State *L) {
    memory_start();
    memory_set_reclaimer(reclaim_garbage);
    blas_start();
    reserve_for_threads(L);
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
