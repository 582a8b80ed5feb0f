/* Everything that Tenfold adds to a Lua state. */
#pragma once

#include <lua.h>

/* Opens Lua's standard library and ours. A lua_CFunction: call it protected. */
int open_library(lua_State *L);

/* The parts, each of which defines its functions. */
#define PART(name) void open_##name(lua_State *L);
#include "bind/parts.h"
#undef PART
