/* The user's variables and functions, as expressions see them (expr/scope.h). */
#pragma once

#include <lua.h>

#include "expr/scope.h"

/* Names are looked up in the table at `slot` and then, if asked, in the globals. */
const Scope *lua_scope_new(Task *task, lua_State *L, int slot, bool with_globals);

void push_scope_table(lua_State *L, const Scope *scope);
bool scope_has_globals(const Scope *scope);
