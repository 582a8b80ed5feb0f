/* Formula or exclusive or? */
#pragma once

#include "syntax/rewrite.h"

typedef enum {
    PLACE_ANY,
    PLACE_FIRST_ARGUMENT,
    PLACE_FORMULA_ARGUMENT, /* the value of `formula=` */
} Place;

typedef enum {
    READING_LUA,
    READING_EITHER, /* to be decided at run time */
    READING_FORMULA,
    READING_UNFINISHED, /* a formula that runs into the end of the text */
} Reading;

/* `lexer` stands at the start of an expression, or of an operand of `and` or `or`. Unless that is
 * plain Lua, drops the edits after `before` and opens a parenthesis, for the caller to close.
 * A formula is replaced and skipped. For READING_EITHER, the caller walks Lua's reading first. */
Reading open_candidate(Rewrite *rewrite, Lexer *lexer, Place place, Edit *before);
