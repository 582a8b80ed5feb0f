/* Named arguments remember the order in which they were written. */
#pragma once

#include "base/names.h"
#include "bind/call.h"

/* Records the order in which the named arguments in `table` were written. `names` is a list of
 * strings, which may be shared between calls. */
void remember_written_order(lua_State *L, int table, int names);

/* The table's string keys: as written, if it was made from named arguments; else sorted. */
Names *written_names(Task *task, lua_State *L, int table);

/* The names that `**` took, in that order. Their values are in call->named_slot. */
Names *other_names(Call *call);
