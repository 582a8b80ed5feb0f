/* The terms that a formula lists, by name, with no data to resolve them in. */
#pragma once

#include "expr/syntax.h"

/* a * b gives "a", "b" and "a:b". A `.` is a failure. */
Names *term_names(Task *task, const Node *terms);
