/* Matching a call's arguments to its signature (base/signature.h). */
#pragma once

#include "bind/call.h"

/* Fills in call->arguments, or fails the task. */
bool check_arguments(Call *call);

/* Pushes the table of arguments that a function written in Lua receives. */
void push_checked_arguments(Call *call);

/* Fails the task with "unknown option" and the nearest name. */
bool refuse_option(Call *call, const char *name);
