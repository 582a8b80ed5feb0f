/* Errors and warnings, which name the user's file and line and the function that was called there:
 *
 *     birth.lua:3: ridge: no column 'smokn' in the data (did you mean 'smokeN'?) */
#pragma once

#include <lua.h>

#include "base/task.h"

int raise_error(lua_State *L, const char *message);

/* Writes the task's warnings to stderr. */
void show_warnings(lua_State *L, const Task *task);

/* "a number", "a frame", "nil": what the value is, for a message. */
const char *describe_value(Task *task, lua_State *L, int slot);
