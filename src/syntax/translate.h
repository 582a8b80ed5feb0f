/* The front end: Tenfold's Lua in, plain Lua out, with every line where it was.
 *
 * Generated code may run with any _ENV and may be dumped, so it uses no global and no upvalue of
 * its own. It finds its support (bind/runtime.c) as -"tenfold", written R below.
 *
 *     f(a, k=1, j=x)   f(a, R.named("k,j", {k=1, j=R.defined("x", x)}))      x is a global
 *     y ~ .            (R.formula("y ~ .", {y=y}))                           y is a local
 *     y ~ x            (R.is_column(y) and R.formula("y ~ x", {y=y, x=x}) or y ~ x)
 *
 * Text that is not a program is changed only as far as its first mistake, for Lua to report. */
#pragma once

#include "base/task.h"
#include "syntax/span.h"

#define RUNTIME_NAME "tenfold"

typedef enum {
    TRANSLATE_CHUNK,
    /* A top-level call statement becomes R.show(call). */
    TRANSLATE_SCRIPT,
    /* Also, R.reach(i, j) comes before each top-level statement, with the offsets of its start and
     * end. A comment on its last line is part of it. */
    TRANSLATE_STEPS,
} TranslationMode;

/* The byte at `text.end` must be zero, as that after the result is. The result is `text` itself if
 * nothing changes. A misuse of named arguments fails the task, with "line: cause". */
Span translate_source(Task *task, Span text, TranslationMode mode);

/* False if the text has no `~` that could be a formula, so that it needs translating only if Lua
 * refuses it. Takes next to no time. */
bool may_hold_formula(Span text);
