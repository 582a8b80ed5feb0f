/* Joins readline's Tab to lib/prompt/complete.lua. */
#pragma once

#include <lua.h>

void completion_start(lua_State *L);

/* The earlier lines of the statement being typed. The text must last while the line is read. */
void completion_continues(const char *pending);
