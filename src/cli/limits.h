/* Limits on the time and memory of a process that runs someone else's code. */
#pragma once

#include <lua.h>

/* From now on the process can also put nothing into a file, and it ends when its parent does. */
void limits_start(lua_State *L, double seconds);

/* Bounds Lua's heap and ours together. Passing the bound is an ordinary error. */
void limit_memory(double megabytes);

/* Grants the processor time afresh. Code that outruns it is interrupted as by Ctrl-C, and if it
 * takes no notice, the process ends with SIGINT. One that waits for ever ends with SIGALRM. */
void restart_clock(lua_State *L);
