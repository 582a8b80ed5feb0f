#include "bind/builtin.h"

#include <lauxlib.h>
#include <string.h>

#include "base/embedded.h"

#define SOURCE_PREFIX "=[tenfold] "

static const char modules_key = 0, environment_key = 0;

bool is_builtin_source(const char *source) {
    return strncmp(source, SOURCE_PREFIX, strlen(SOURCE_PREFIX)) == 0;
}

void push_table_copy(lua_State *L, int slot) {
    slot = lua_absindex(L, slot);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, slot);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

static void run_module(lua_State *L, const char *module) {
    const int top = lua_gettop(L);
    const char *path = lua_pushfstring(L, "lib/%s.lua", luaL_gsub(L, module, ".", "/"));
    const EmbeddedFile *file = embedded_file(path);
    if (!file) luaL_error(L, "no built-in module '%s'", module);
    const char *source = lua_pushfstring(L, SOURCE_PREFIX "%s", path);
    if (luaL_loadbufferx(L, file->text, file->size, source, "t") != LUA_OK) lua_error(L);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &environment_key);
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
}

void push_builtin(lua_State *L, const char *module) {
    luaL_checkstack(L, 10, NULL);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &modules_key);
    if (lua_getfield(L, -1, module) == LUA_TNIL) {
        lua_pop(L, 1);
        run_module(L, module);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, module);
    }
    lua_remove(L, -2);
}

void push_builtin_field(lua_State *L, const char *module, const char *field) {
    push_builtin(L, module);
    lua_getfield(L, -1, field);
    lua_remove(L, -2);
}

static int require_builtin(lua_State *L) {
    push_builtin(L, luaL_checkstring(L, 1));
    return 1;
}

static void push_environment(lua_State *L) {
    static const char *const libraries[] = {"coroutine", "debug",  "io",    "math",
                                            "os",        "string", "table", "utf8"};
    lua_pushglobaltable(L);
    push_table_copy(L, -1);
    lua_remove(L, -2);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        lua_getfield(L, -1, libraries[i]);
        push_table_copy(L, -1);
        lua_setfield(L, -3, libraries[i]);
        lua_pop(L, 1);
    }
    lua_pushcfunction(L, require_builtin);
    lua_setfield(L, -2, "require");
}

void open_builtin(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_setfield(L, -2, "tenfold");
    lua_newtable(L);
    lua_setfield(L, -2, "core");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &modules_key);
    push_environment(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &environment_key);
}
