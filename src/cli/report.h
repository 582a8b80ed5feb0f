/* tenfold --report: captures a script's output as it runs, for lib/report to set as a page. */
#pragma once

#include "cli/run.h"

/* False, with the error reported, if the page could not or must not be written. */
bool report_begin(lua_State *L, const char *page, const char *script);

Observer report_statement;

/* Writes the page. Returns whether that and the script both succeeded. */
bool report_end(lua_State *L, bool script_succeeded);
