/* Lua's tokens, and the names that only a formula allows. The lexer checks nothing that it need
 * not: Lua reads the text afterwards, and judges it. */
#pragma once

#include "syntax/span.h"

/* A token of one character, such as '~', is its own kind. */
typedef enum {
    TOKEN_NONE = 256, /* the end of the text, or a string or comment that runs into it */
    TOKEN_NAME,
    TOKEN_COLUMN, /* `birth weight`, or a name with letters beyond ASCII */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_ELLIPSIS,
    TOKEN_LABEL,    /* :: */
    TOKEN_OPERATOR, /* any of two characters */

    /* The keywords come last. */
    TOKEN_AND,
    TOKEN_BREAK,
    TOKEN_CONSTANT, /* nil, true or false */
    TOKEN_DO,
    TOKEN_ELSE,
    TOKEN_ELSEIF,
    TOKEN_END,
    TOKEN_FOR,
    TOKEN_FUNCTION,
    TOKEN_GOTO,
    TOKEN_IF,
    TOKEN_IN,
    TOKEN_LOCAL,
    TOKEN_NOT,
    TOKEN_OR,
    TOKEN_REPEAT,
    TOKEN_RETURN,
    TOKEN_THEN,
    TOKEN_UNTIL,
    TOKEN_WHILE,
} TokenKind;

/* A place in the text. A copy is a bookmark. */
typedef struct Lexer {
    int kind;
    Span token;
    const char *previous_end; /* of the token before */
    const char *limit;
} Lexer;

/* Stands on the first token. The byte at `text.end` must be zero. */
Lexer lexer_start(Span text);
void lexer_next(Lexer *lexer);
int lexer_peek(const Lexer *lexer);

/* Moves past the token if it is of that kind. */
static inline bool lexer_accept(Lexer *lexer, int kind) {
    if (lexer->kind != kind) return false;
    lexer_next(lexer);
    return true;
}

static inline bool starts_arguments(int kind) {
    return kind == '(' || kind == '{' || kind == TOKEN_STRING;
}

/* Those that bind more tightly than `and`. */
bool token_is_operator(int kind);

/* Moves past the ".1" of x.1 or the ".end" of time.end: R's names have such parts, not Lua's. */
bool lexer_accept_foreign_field(Lexer *lexer);
