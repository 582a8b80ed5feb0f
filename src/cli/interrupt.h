/* Ctrl-C, as a Lua error. Kernels see it through keep_going(), and Lua code through a hook. */
#pragma once

#include <lua.h>

/* A hook belongs to one coroutine, so this replaces coroutine.resume and coroutine.wrap with
 * functions that also note which is running. */
void track_coroutines(lua_State *L);

/* Between these, Ctrl-C raises "interrupted" again and again, so that no pcall can swallow it.
 * Code that is beyond a hook's reach, such as a runaway pattern match, goes on. The third Ctrl-C
 * then ends a script; but not the prompt, which has its own handler, and variables to lose. */
void interrupts_begin(lua_State *L);
void interrupts_end(lua_State *L);
