/* load, loadfile, dofile and require, as Lua's are, but for the syntax that they accept. */
#include <lauxlib.h>
#include <lualib.h>

#include "bind/builtin.h"
#include "bind/library.h"
#include "bind/load.h"

static int load_file(lua_State *L, const char *path, const char *allowed) {
    Source source = {.allowed = allowed};
    int status = read_source(L, path, &source);
    if (status != LUA_OK) return status;
    status = load_source(L, &source);
    lua_remove(L, -2);
    return status;
}

/* Returns what was loaded, with the environment at that slot if it is not 0; or nil and why not. */
static int loaded(lua_State *L, int status, int environment) {
    if (status != LUA_OK) {
        luaL_pushfail(L);
        lua_insert(L, -2);
        return 2;
    }
    if (!environment) return 1;
    lua_pushvalue(L, environment);
    if (!lua_setupvalue(L, -2, 1)) lua_pop(L, 1);
    return 1;
}

static int join_pieces(lua_State *L) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (;;) {
        lua_pushvalue(L, 1);
        lua_call(L, 0, 1);
        if (lua_isnil(L, -1)) break;
        if (!lua_isstring(L, -1)) return luaL_error(L, "reader function must return a string");
        if (span_length(to_span(L, -1)) == 0) break;
        luaL_addvalue(&text);
    }
    lua_pop(L, 1);
    luaL_pushresult(&text);
    return 1;
}

static int load(lua_State *L) {
    const int environment = lua_isnone(L, 4) ? 0 : 4;
    const char *text = lua_tostring(L, 1);
    Source source = {.name = luaL_optstring(L, 2, text ? text : "=(load)"),
                     .allowed = luaL_optstring(L, 3, NULL)};
    if (!text) {
        luaL_checktype(L, 1, LUA_TFUNCTION);
        lua_pushcfunction(L, join_pieces);
        lua_pushvalue(L, 1);
        const int status = lua_pcall(L, 1, 1, 0);
        if (status != LUA_OK) return loaded(L, status, 0);
        lua_replace(L, 1);
    }
    source.text = to_span(L, 1);
    return loaded(L, load_source(L, &source), environment);
}

static int loadfile(lua_State *L) {
    const int environment = lua_isnone(L, 3) ? 0 : 3;
    const char *path = luaL_optstring(L, 1, NULL), *allowed = luaL_optstring(L, 2, NULL);
    return loaded(L, load_file(L, path, allowed), environment);
}

static int results_of_file(lua_State *L, int status, lua_KContext context) {
    (void)status, (void)context;
    return lua_gettop(L) - 1;
}

static int dofile(lua_State *L) {
    lua_settop(L, 1);
    if (load_file(L, luaL_optstring(L, 1, NULL), NULL) != LUA_OK) return lua_error(L);
    lua_callk(L, 0, LUA_MULTRET, 0, results_of_file);
    return results_of_file(L, LUA_OK, 0);
}

enum { PACKAGE = 1, SEARCH_PATH };

static int search_for_module(lua_State *L) {
    const char *module = luaL_checkstring(L, 1);
    lua_pushvalue(L, lua_upvalueindex(SEARCH_PATH));
    lua_pushvalue(L, 1);
    lua_getfield(L, lua_upvalueindex(PACKAGE), "path");
    if (!lua_isstring(L, -1)) return luaL_error(L, "'package.path' must be a string");
    lua_call(L, 2, 2);
    const char *path = lua_tostring(L, -2);
    if (!path) return 1;
    if (load_file(L, path, NULL) != LUA_OK)
        return luaL_error(L, "error loading module '%s' from file '%s':\n\t%s", module, path,
                          lua_tostring(L, -1));
    lua_pushstring(L, path);
    return 2;
}

static void replace_searcher(lua_State *L) {
    enum { LUA_FILE_SEARCHER = 2 };
    lua_getglobal(L, LUA_LOADLIBNAME);
    lua_getfield(L, -1, "searchers");
    lua_insert(L, -2);
    lua_getfield(L, -1, "searchpath");
    lua_pushcclosure(L, search_for_module, 2);
    lua_rawseti(L, -2, LUA_FILE_SEARCHER);
    lua_pop(L, 1);
}

/* core.translate(text, name?) returns plain Lua, or nil and a message. */
static int translate(lua_State *L) {
    const char *text = luaL_checkstring(L, 1);
    const Source source = {.text = to_span(L, 1), .name = luaL_optstring(L, 2, text)};
    return loaded(L, push_translation(L, &source), 0);
}

void open_loaders(lua_State *L) {
    static const luaL_Reg globals[] = {
        {"load", load}, {"loadfile", loadfile}, {"dofile", dofile}, {0}};
    static const luaL_Reg private[] = {{"load", load}, {"translate", translate}, {0}};
    lua_pushglobaltable(L);
    luaL_setfuncs(L, globals, 0);
    push_builtin(L, "core");
    luaL_setfuncs(L, private, 0);
    lua_pop(L, 2);
    replace_searcher(L);
}
