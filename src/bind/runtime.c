#include "bind/runtime.h"

#include <stdio.h>
#include <string.h>

#include "bind/builtin.h"
#include "bind/formula.h"
#include "bind/library.h"
#include "bind/written_order.h"
#include "syntax/translate.h"

static const char runtime_key = 0;

/* Named arguments. */

static void push_split_names(lua_State *L, const char *names) {
    lua_newtable(L);
    for (lua_Integer i = 1; *names; i++) {
        const size_t length = strcspn(names, ",");
        lua_pushlstring(L, names, length);
        lua_rawseti(L, -2, i);
        names += length + (names[length] == ',');
    }
}

/* named("k,j", table). The upvalue caches the lists of names, weakly. */
static int named(lua_State *L) {
    const char *names = luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_pushvalue(L, 1);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) {
        push_split_names(L, names);
        lua_pushvalue(L, 1);
        lua_pushvalue(L, -2);
        lua_rawset(L, lua_upvalueindex(1));
    }
    remember_written_order(L, 2, -1);
    lua_settop(L, 2);
    return 1;
}

/* defined("x", x) */
static int defined(lua_State *L) {
    if (!lua_isnoneornil(L, 2)) return 1;
    const char *name = luaL_checkstring(L, 1);
    push_builtin_field(L, "hints", "for_value");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return luaL_error(L, "the value of a named argument is the undefined global '%s'%s", name,
                      lua_tostring(L, -1));
}

/* Formulas. */

static int make_formula(Call *call) {
    luaL_checktype(call->L, 2, LUA_TTABLE);
    return push_formula(call, luaL_checkstring(call->L, 1), 2);
}

static int index_environment(lua_State *L) {
    lua_gettable(L, 1);
    return 1;
}

/* global(_ENV, "x") is nil where reading x is an error, as it is under a strict _ENV. */
static int global(lua_State *L) {
    lua_settop(L, 2);
    lua_pushvalue(L, 2);
    if (lua_istable(L, 1) && (lua_rawget(L, 1) != LUA_TNIL || !lua_getmetatable(L, 1))) return 1;
    lua_settop(L, 2);
    lua_pushcfunction(L, index_environment);
    lua_insert(L, 1);
    if (lua_pcall(L, 2, 1, 0) != LUA_OK) lua_pushnil(L);
    return 1;
}

static bool has_metamethod(lua_State *L, const char *name) {
    return luaL_getmetafield(L, 1, name) != LUA_TNIL;
}

static bool is_ours(lua_State *L) {
    return to_function(L, 1) || class_name(L, 1);
}

/* The next three take the value of a candidate's first name, and say whether it is a formula. */

/* y ~ x */
static int is_column(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, lua_type(L, 1) != LUA_TNUMBER && !has_metamethod(L, "__bxor"));
    return 1;
}

/* f(y) ~ x */
static int is_term(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, !(lua_isfunction(L, 1) || has_metamethod(L, "__call")) || is_ours(L));
    return 1;
}

/* d.y ~ x */
static int is_dotted_column(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, !(lua_istable(L, 1) || has_metamethod(L, "__index")) || is_ours(L));
    return 1;
}

static bool takes_formula_first(const Function *function) {
    const char *types = function && function->signature ? strchr(function->signature, ':') : NULL;
    return types && memmem(types, strcspn(types, ","), "formula", strlen("formula"));
}

/* Called as the first step in computing a first argument, when the function that awaits it is the
 * caller's last temporary. Reading it there spares evaluating it twice, or wrapping it, which
 * would cost Lua's errors its name. */
static int callee_takes_formula(lua_State *L) {
    lua_Debug caller;
    if (!lua_getstack(L, 1, &caller)) return 0;
    lua_settop(L, 0);
    lua_pushnil(L);
    for (int last = 0, step = 128; step; step /= 2) { /* a frame has at most 255 slots */
        if (!lua_getlocal(L, &caller, last + step)) continue;
        lua_replace(L, 1);
        last += step;
    }
    lua_pushboolean(L, takes_formula_first(to_function(L, 1)));
    return 1;
}

/* Scripts. */

bool is_silent(lua_State *L, int slot) {
    slot = lua_absindex(L, slot);
    if (!class_name(L, slot) || !luaL_callmeta(L, slot, "__silent")) return false;
    const bool silent = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return silent;
}

void print_value(lua_State *L, int slot) {
    size_t length;
    const char *text = luaL_tolstring(L, slot, &length);
    fwrite(text, 1, length, stdout);
    putchar('\n');
    fflush(stdout);
    lua_pop(L, 1);
}

static int show(lua_State *L) {
    if (class_name(L, 1) && !is_silent(L, 1)) print_value(L, 1);
    return 0;
}

void set_step_function(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &runtime_key);
    lua_insert(L, -2);
    lua_setfield(L, -2, "reach");
    lua_pop(L, 1);
}

/* The __unm of strings: -"tenfold" is an error in Lua, so no program can miss it. Programs do
 * replace the __index of strings, and list the fields of `string`. */
enum { SECRET = 1, RUNTIME_TABLE, LUAS_OWN };

static int negate_string(lua_State *L) {
    if (!lua_rawequal(L, 1, lua_upvalueindex(SECRET)))
        return lua_tocfunction(L, lua_upvalueindex(LUAS_OWN))(L);
    lua_pushvalue(L, lua_upvalueindex(RUNTIME_TABLE));
    return 1;
}

static void push_runtime(lua_State *L) {
    static const Function formula = {"formula", .body = make_formula};
    static const luaL_Reg functions[] = {{"defined", defined},
                                         {"global", global},
                                         {"is_column", is_column},
                                         {"is_term", is_term},
                                         {"is_dotted_column", is_dotted_column},
                                         {"callee_takes_formula", callee_takes_formula},
                                         {"show", show},
                                         {0}};
    luaL_newlib(L, functions);
    push_function(L, &formula);
    lua_setfield(L, -2, "formula");
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_pushliteral(L, "v");
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
    lua_pushcclosure(L, named, 1);
    lua_setfield(L, -2, "named");
}

void open_runtime(lua_State *L) {
    lua_pushliteral(L, RUNTIME_NAME);
    lua_getmetatable(L, -1);
    lua_insert(L, -2);
    push_runtime(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &runtime_key);
    lua_getfield(L, -3, "__unm");
    lua_pushcclosure(L, negate_string, 3);
    lua_setfield(L, -2, "__unm");
    lua_pop(L, 1);
}
