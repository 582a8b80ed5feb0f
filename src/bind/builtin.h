/* The modules of lib/, loaded on first use. They run in an environment of their own, which holds
 * copies of Lua's standard library, so nothing that a user overwrites can reach them. There,
 * require "tenfold" gives the original public functions, and require "core" the private ones. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Call straight after luaL_openlibs(). */
void open_builtin(lua_State *L);

/* `module` is "print.model" for lib/print/model.lua. */
void push_builtin(lua_State *L, const char *module);
void push_builtin_field(lua_State *L, const char *module, const char *field);

/* Whether a chunk's source (lua_Debug) is a module of lib/. */
bool is_builtin_source(const char *source);

/* Pushes a shallow copy of the table. */
void push_table_copy(lua_State *L, int slot);
