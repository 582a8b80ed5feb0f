#include <string.h>

#include "base/names.h"
#include "syntax/parser.h"

/* Which call statements of a block print their result. As in R, those at the top level do, and
 * the last of a `do` or `if` that stands there. */
typedef enum { SHOW_NONE, SHOW_LAST, SHOW_ALL } Shown;

static void walk_statement(Parser *parser, Shown shown);

static bool ends_block(int kind) {
    return kind == TOKEN_NONE || kind == TOKEN_END || kind == TOKEN_ELSE || kind == TOKEN_ELSEIF ||
           kind == TOKEN_UNTIL;
}

static void walk_statements(Parser *parser, Shown shown) {
    descend(parser);
    while (!ends_block(parser->lexer.kind)) walk_statement(parser, shown);
    parser->depth--;
}

static void walk_block(Parser *parser, Shown shown) {
    const size_t outer = parser->rewrite.local_count;
    walk_statements(parser, shown);
    parser->rewrite.local_count = outer;
}

/* Declares the names of "a <const>, b, ...". */
static void walk_names(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    do {
        if (lexer_accept(lexer, TOKEN_ELLIPSIS)) return;
        declare_local(&parser->rewrite, lexer->token);
        expect_token(parser, TOKEN_NAME);
        if (!lexer_accept(lexer, '<')) continue;
        expect_token(parser, TOKEN_NAME);
        expect_token(parser, '>');
    } while (lexer_accept(lexer, ','));
}

/* "a, b = values" or "a, b in values". The names come into scope after the values. */
static void walk_declaration(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Rewrite *rewrite = &parser->rewrite;
    const size_t outer = rewrite->local_count;
    Lexer names = *lexer;
    walk_names(parser);
    if (!lexer_accept(lexer, '=') && !lexer_accept(lexer, TOKEN_IN)) return;
    const size_t count = rewrite->local_count - outer;
    rewrite->local_count = outer;
    walk_expression_list(parser);
    for (size_t i = 0; i < count; i++) {
        while (i && !lexer_accept(&names, ',')) lexer_next(&names);
        declare_local(rewrite, names.token);
    }
}

void walk_function_body(Parser *parser, bool is_method) {
    const size_t outer = parser->rewrite.local_count;
    if (is_method) declare_local(&parser->rewrite, span_of("self"));
    expect_token(parser, '(');
    if (parser->lexer.kind != ')') walk_names(parser);
    expect_token(parser, ')');
    walk_statements(parser, SHOW_NONE);
    expect_token(parser, TOKEN_END);
    parser->rewrite.local_count = outer;
}

/* Each of the next rules starts after its keyword. */

static void walk_function(Parser *parser) {
    do expect_token(parser, TOKEN_NAME);
    while (lexer_accept(&parser->lexer, '.'));
    const bool is_method = lexer_accept(&parser->lexer, ':');
    if (is_method) expect_token(parser, TOKEN_NAME);
    walk_function_body(parser, is_method);
}

static void walk_local(Parser *parser) {
    if (lexer_accept(&parser->lexer, TOKEN_FUNCTION)) {
        declare_local(&parser->rewrite, parser->lexer.token);
        walk_function(parser);
    } else {
        walk_declaration(parser);
    }
}

static void walk_if(Parser *parser, Shown shown) {
    do {
        walk_expression(parser);
        expect_token(parser, TOKEN_THEN);
        walk_block(parser, shown);
    } while (lexer_accept(&parser->lexer, TOKEN_ELSEIF));
    if (lexer_accept(&parser->lexer, TOKEN_ELSE)) walk_block(parser, shown);
    expect_token(parser, TOKEN_END);
}

static void walk_loop(Parser *parser, void (*walk_header)(Parser *parser)) {
    const size_t outer = parser->rewrite.local_count;
    walk_header(parser);
    expect_token(parser, TOKEN_DO);
    walk_statements(parser, SHOW_NONE);
    expect_token(parser, TOKEN_END);
    parser->rewrite.local_count = outer;
}

static void walk_repeat(Parser *parser) {
    const size_t outer = parser->rewrite.local_count;
    walk_statements(parser, SHOW_NONE);
    expect_token(parser, TOKEN_UNTIL);
    walk_expression(parser);
    parser->rewrite.local_count = outer;
}

static bool at_end_of_block(Lexer lexer) {
    while (lexer.kind == ';') lexer_next(&lexer);
    return ends_block(lexer.kind);
}

static void walk_call_or_assignment(Parser *parser, Shown shown) {
    Lexer *lexer = &parser->lexer;
    Edit *opening = shown ? insert_text(&parser->rewrite, lexer->token.start, NULL) : NULL;
    if (!walk_suffixed(parser) || lexer->kind == ',' || lexer->kind == '=') {
        while (lexer_accept(lexer, ',')) walk_suffixed(parser);
        expect_token(parser, '=');
        walk_expression_list(parser);
    } else if (opening && !parser->stopped && (shown == SHOW_ALL || at_end_of_block(*lexer))) {
        opening->text = ";" RUNTIME ".show(";
        insert_text(&parser->rewrite, lexer->previous_end, ")");
    }
}

static void walk_statement(Parser *parser, Shown shown) {
    Lexer *lexer = &parser->lexer;
    const int kind = lexer->kind;
    const Shown inside = shown ? SHOW_LAST : SHOW_NONE;
    if (kind != TOKEN_NAME && kind != '(') lexer_next(lexer);
    switch (kind) {
    case TOKEN_NAME:
    case '(':
        walk_call_or_assignment(parser, shown);
        break;
    case TOKEN_LOCAL:
        walk_local(parser);
        break;
    case TOKEN_FUNCTION:
        walk_function(parser);
        break;
    case TOKEN_IF:
        walk_if(parser, inside);
        break;
    case TOKEN_DO:
        walk_block(parser, inside);
        expect_token(parser, TOKEN_END);
        break;
    case TOKEN_FOR:
    case TOKEN_WHILE:
        walk_loop(parser, kind == TOKEN_FOR ? walk_declaration : walk_expression);
        break;
    case TOKEN_REPEAT:
        walk_repeat(parser);
        break;
    case TOKEN_RETURN:
        if (!at_end_of_block(*lexer)) walk_expression_list(parser);
        if (!at_end_of_block(*lexer)) stop_parsing(parser);
        break;
    case TOKEN_GOTO:
    case TOKEN_LABEL:
        expect_token(parser, TOKEN_NAME);
        if (kind == TOKEN_LABEL) expect_token(parser, TOKEN_LABEL);
        break;
    case TOKEN_BREAK:
    case ';':
        break;
    default:
        stop_parsing(parser);
    }
}

/* A label is no step: a call after it would make a `goto` to the end of the script illegal. */
static void walk_step(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const bool is_step = lexer->kind != ';' && lexer->kind != TOKEN_LABEL;
    const char *origin = parser->text.start, *start = lexer->token.start;
    Edit *announcement = insert_text(&parser->rewrite, start, NULL);
    walk_statement(parser, SHOW_ALL);
    while (lexer->kind == ';') lexer_next(lexer);
    if (!is_step || parser->stopped) return;
    const char *end = end_of_line(lexer->previous_end, lexer->token.start);
    announcement->text = text_format(parser->rewrite.task, ";" RUNTIME ".reach(%td, %td);",
                                     start - origin, end - origin);
}

Span translate_source(Task *task, Span text, TranslationMode mode) {
    Parser parser = {.lexer = lexer_start(text), .text = text};
    rewrite_begin(&parser.rewrite, task);
    if (mode == TRANSLATE_STEPS)
        while (!ends_block(parser.lexer.kind)) walk_step(&parser);
    else
        walk_statements(&parser, mode == TRANSLATE_SCRIPT ? SHOW_ALL : SHOW_NONE);
    return failed(task) ? text : apply_edits(&parser.rewrite, text);
}

bool may_hold_formula(Span text) {
    for (const char *c = text.start; (c = memchr(c, '~', (size_t)(text.end - c))); c++)
        if (c[1] != '=') return true;
    return false;
}
