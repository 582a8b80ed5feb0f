/* The tokens of expressions and formulas: Lua's, with dotted and backquoted names. */
#pragma once

#include "base/task.h"

typedef enum { TOKEN_END, TOKEN_NUMBER, TOKEN_TEXT, TOKEN_NAME, TOKEN_SYMBOL } TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text; /* a string or name without its quotes, an operator, or a keyword */
    double number;
    const char *start, *end; /* in the source */
} Token;

/* The first token at or after `source`. After a failure it is TOKEN_END. */
Token read_token(Task *task, const char *source);

/* Whether the name can be written without backquotes. */
bool is_bare_name(const char *name);
