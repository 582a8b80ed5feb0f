/* The walk through Lua's grammar, shared by statements.c and expressions.c. It builds no tree: it
 * keeps track of the locals, and notes the edits. */
#pragma once

#include "syntax/rewrite.h"

typedef struct Parser {
    Lexer lexer;
    Rewrite rewrite;
    Span text;
    size_t depth;
    bool stopped;
} Parser;

/* Gives up at a mistake. Only TOKEN_NONE follows, so every rule soon returns. */
static inline void stop_parsing(Parser *parser) {
    const char *end = parser->text.end;
    parser->stopped = true;
    parser->lexer = (Lexer){TOKEN_NONE, {end, end}, end, end};
}

static inline void expect_token(Parser *parser, int kind) {
    if (!lexer_accept(&parser->lexer, kind)) stop_parsing(parser);
}

/* Bounds the recursion, a little above the depth at which Lua gives up. Undone by depth--. */
static inline void descend(Parser *parser) {
    enum { MAX_DEPTH = 250 };
    if (++parser->depth > MAX_DEPTH) stop_parsing(parser);
}

void walk_expression(Parser *parser);
void walk_expression_list(Parser *parser);
/* A name or parenthesis, with any fields, indexes and calls. Returns whether it ends in a call. */
bool walk_suffixed(Parser *parser);

void walk_function_body(Parser *parser, bool is_method);
