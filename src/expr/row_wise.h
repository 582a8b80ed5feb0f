/* Whether a function that we cannot see into treats each row by itself. */
#pragma once

#include "expr/scope.h"

/* Whether `part` is, up to rounding, those rows of `whole`. */
bool equals_rows_of(Value part, Value whole, const uint32_t *rows, size_t count);

/* Calls the function again on a few single rows, the extremes of its arguments among them, and on
 * part of the rows in reverse. True if each call agrees with `result`, its value on all rows. */
bool works_row_by_row(Task *task, const Scope *scope, const Invocation *invocation, Value result);
