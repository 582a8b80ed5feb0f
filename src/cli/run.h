/* Running the user's code, and reporting its errors. Each function returns whether all went well,
 * and has reported the error if not. Call them protected: they may run out of memory. */
#pragma once

#include "bind/load.h"

/* Takes the status of a loader, and pops the message if there is one. */
bool check_status(lua_State *L, int status);

/* The message handler. It makes one line, with a place and any hint, and no traceback. */
int explain_error(lua_State *L);

/* As lua_call(), but open to Ctrl-C. An error leaves no results. */
bool call_user_code(lua_State *L, int arguments, int results);

/* Sees all of a script's text, in order, as it runs. `before` holds comments, labels and blanks,
 * and `statement` is about to run. The last call, if the script succeeds, has no statement. */
typedef void Observer(lua_State *L, Span before, Span statement);

/* The observer that makes a transcript. */
void echo_statement(lua_State *L, Span before, Span statement);

/* Runs a script, with the arguments on top of the stack, which it pops. Top-level calls print
 * their results. `observer` may be NULL. */
bool run_script(lua_State *L, Source source, int arguments, Observer *observer);
