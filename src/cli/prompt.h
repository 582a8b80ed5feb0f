/* The read-eval-print loop. */
#pragma once

#include <lua.h>

/* Returns at the end of the input. */
void run_prompt(lua_State *L);
