/* Our objects (base/task.h) as Lua userdata. */
#pragma once

#include "bind/call.h"

typedef struct Class {
    const char *name; /* its type in signatures and messages */
    /* The module of lib/ whose field `format` turns a value into the text that printing shows. */
    const char *printer;
    const Function *metamethods;
    const luaL_Reg *fast_metamethods; /* plain C functions, for hot paths such as v[i] */
} Class;

/* Pushes a userdata that retains the object, and has one user value. Returns 1; or, so that a body
 * can end with `return push_object(L, class, make(...))`, 0 for the NULL of a failure. */
int push_object(lua_State *L, const Class *class, const void *object);

/* NULL unless the value is of that class. */
void *to_object(lua_State *L, int slot, const Class *class);
/* NULL unless the value is an object of ours. */
void *to_any_object(lua_State *L, int slot);

/* The name of the value's class, or NULL if it is not ours. Tables have classes too: see
 * lib/class.lua. */
const char *class_name(lua_State *L, int slot);

/* Lua's collector does not see our memory, so it is run whenever that has grown enough. */
void collect_if_due(lua_State *L);

/* A metamethod's first operand. It fails unless that is of the class. */
void *operand_of_class(Call *call, const Class *class);
