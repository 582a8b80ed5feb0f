/* tenfold --check: runs each answer in a process (cli/marking_worker.h), and prints the marks. */
#pragma once

#include <lua.h>

#include "cli/options.h"

/* Returns whether every answer ran to its end and passed every check. */
bool mark_answers(lua_State *L, const CommandLine *command);
