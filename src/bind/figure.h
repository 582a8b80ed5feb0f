/* Reads the table that lib/plot/figure.lua makes into a Figure. */
#pragma once

#include "bind/call.h"
#include "plot/figure.h"

/* The figure lives in the task's arena. Users can reach the
 * tables inside a plot, so anything amiss is a failure. */
bool read_figure(Task *task, lua_State *L, int slot, Figure *figure);
