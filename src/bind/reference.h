/* Keeps a Lua value, such as the user's function, alive from C. */
#pragma once

#include <lua.h>

#include "base/task.h"

/* An object (base/task.h), whose last reference must go on the main thread. */
typedef struct Reference Reference;

Reference *reference_new(Task *task, lua_State *L, int slot);
void push_reference(lua_State *L, const Reference *reference);
