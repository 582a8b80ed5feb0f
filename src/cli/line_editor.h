/* Reading lines at the prompt: with editing, history and completion if it is on a terminal. */
#pragma once

#include <lua.h>
#include <stdbool.h>

typedef enum { INPUT_LINE, INPUT_CANCELLED, INPUT_ENDED } Input;

void editor_start(lua_State *L);

/* Pushes a string for INPUT_LINE. It has several lines if they were pasted, or recalled from the
 * history, in one piece. `pending` is the unfinished statement that it will continue, or "". */
Input editor_read(lua_State *L, const char *prompt, const char *pending);

void editor_remember(const char *statement);
