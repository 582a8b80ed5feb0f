/* Formula or exclusive or? */
#pragma once

#include "syntax/rewrite.h"

typedef enum {
    PLACE_ANY,
    PLACE_FIRST_ARGUMENT,
    PLACE_FORMULA_ARGUMENT, /* the value of `formula=` */
} Place;

/* `lexer` stands at the start of an expression, or of an operand of `and` or `or`. If all of that
 * may be a formula, rewrites it in place of any edits after `before`, and moves past it. */
bool rewrite_candidate(Rewrite *rewrite, Lexer *lexer, Place place, Edit *before);
