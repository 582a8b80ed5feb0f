/* Formulas before they meet any data. */
#pragma once

#include "expr/scope.h"
#include "expr/syntax.h"
#include "formula/schema.h"

/* An object (base/task.h). */
struct Formula {
    Sides sides;
    const Scope *scope; /* may be NULL */
};

Formula *formula_new(Task *task, const char *text, const Scope *scope);

/* "y ~ a * b" */
const char *formula_text(Task *task, const Formula *formula);

/* The text of `edit`, with each `.` standing for that side of `old`. As in R, the result is a plain
 * sum of terms, unless `old` has a `.` that only data can expand. */
const char *updated_text(Task *task, Sides old, Sides edit);
