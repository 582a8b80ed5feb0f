/* The process that runs one answer and then the checks. lib/marking/worker.lua directs it. */
#pragma once

#include <lua.h>

#include "cli/options.h"

/* Where it sends its verdicts. Nothing that an answer can call writes there. */
enum { RECORDS_DESCRIPTOR = 3 };

/* Ends the process, unless it fails. */
bool mark_one_answer(lua_State *L, const CommandLine *command);
