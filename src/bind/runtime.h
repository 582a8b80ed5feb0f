/* What translated code calls: see syntax/translate.h. */
#pragma once

#include <lua.h>
#include <stdbool.h>

/* Pops the function that TRANSLATE_STEPS calls before each statement. */
void set_step_function(lua_State *L);

/* Whether the value is an object of ours that asks not to be printed unbidden (lib/class.lua). */
bool is_silent(lua_State *L, int slot);

/* Writes the value to stdout as print() would. */
void print_value(lua_State *L, int slot);
