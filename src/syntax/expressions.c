#include "base/names.h"
#include "syntax/candidate.h"
#include "syntax/parser.h"

static void walk_expression_at(Parser *parser, Place place);

static void refuse(Parser *parser, Span where, const char *before, const char *after) {
    fail(parser->rewrite.task, "%zu: %s%.*s%s", line_number(parser->text.start, where.start),
         before, (int)min_size(span_length(where), 60), where.start, after);
    stop_parsing(parser);
}

static bool at_named_item(const Lexer *lexer) {
    if (lexer->kind != TOKEN_NAME) return false;
    /* The next character nearly always settles it, which saves reading a token twice. */
    const char *next = lexer->token.end + (*lexer->token.end == ' ');
    if (*next == '=') return next[1] != '=';
    return (*next <= ' ' || *next == '-') && lexer_peek(lexer) == '=';
}

/* Named arguments. */

typedef struct Key {
    struct Key *previous;
    Span name;
    Edit *disguise; /* of `name =` */
} Key;

static void walk_named_value(Parser *parser, Span key) {
    const Lexer first = parser->lexer;
    const Span name = first.token;
    const int next = first.kind == TOKEN_NAME ? lexer_peek(&first) : TOKEN_NONE;
    if ((next == ',' || next == ')') && !is_local(&parser->rewrite, name)) {
        replace_span(&parser->rewrite, name,
                     text_format(parser->rewrite.task, RUNTIME ".defined(\"%.*s\", %.*s)",
                                 span_width(name), name.start, span_width(name), name.start));
    }
    const bool is_formula = span_equals(key, span_of("formula"));
    walk_expression_at(parser, is_formula ? PLACE_FORMULA_ARGUMENT : PLACE_ANY);
}

static Key *walk_named_argument(Parser *parser, Key *previous) {
    Lexer *lexer = &parser->lexer;
    const Span name = lexer->token;
    for (const Key *key = previous; key; key = key->previous)
        if (span_equals(key->name, name)) refuse(parser, name, "'", "' is given twice");
    Key *key = NEW(parser->rewrite.task, Key, 1);
    if (!key) stop_parsing(parser);
    if (parser->stopped) return previous;
    lexer_next(lexer);
    *key = (Key){previous, name,
                 replace_span(&parser->rewrite, (Span){name.start, lexer->token.end}, NULL)};
    lexer_next(lexer);
    walk_named_value(parser, name);
    return key;
}

/* What Lua takes for its own mistake, such as a missing argument or `na.rm=true`, is left to it. */
static void refuse_positional(Parser *parser, const Key *last) {
    walk_expression(parser);
    if (parser->lexer.kind == ',' || parser->lexer.kind == ')')
        refuse(parser, last->name, "a positional argument follows the named argument '", "'");
    stop_parsing(parser);
}

static void walk_named_arguments(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    Edit *opening = insert_text(&parser->rewrite, lexer->token.start, NULL);
    Code order = {.task = parser->rewrite.task};
    Key *last = NULL;
    code_add(&order, RUNTIME ".named(\"");
    do {
        if (last && !at_named_item(lexer)) refuse_positional(parser, last);
        if (last) code_add(&order, ",");
        code_add_span(&order, lexer->token);
        last = walk_named_argument(parser, last);
    } while (lexer_accept(lexer, ','));
    code_add(&order, "\", {");

    if (last && lexer->kind == ')') {
        opening->text = last->previous ? order.text : "{";
        insert_text(&parser->rewrite, lexer->previous_end, last->previous ? "})" : "}");
    } else {
        /* With an operator for each `name =`, Lua reads as far as the real mistake. */
        for (; last; last = last->previous) last->disguise->text = "not ";
    }
}

static void walk_argument_list(Parser *parser, Place place) {
    Lexer *lexer = &parser->lexer;
    while (!at_named_item(lexer)) {
        const Lexer first = *lexer;
        walk_expression_at(parser, place);
        place = PLACE_ANY;
        const bool is_rest = first.kind == TOKEN_ELLIPSIS && lexer->previous_end == first.token.end;
        if (!lexer_accept(lexer, ',')) return;
        if (is_rest && at_named_item(lexer))
            refuse(parser, first.token, "'",
                   "' before a named argument would pass only its first value");
    }
    walk_named_arguments(parser);
}

/* The rest is Lua's grammar, loosened to let the response of a formula through. */

static void walk_table(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    do {
        lexer_next(lexer);
        if (lexer->kind == '}') break;
        if (lexer_accept(lexer, '[')) {
            walk_expression(parser);
            expect_token(parser, ']');
            expect_token(parser, '=');
        } else if (at_named_item(lexer)) {
            lexer_next(lexer);
            lexer_next(lexer);
        }
        walk_expression(parser);
    } while (lexer->kind == ',' || lexer->kind == ';');
    expect_token(parser, '}');
}

static void walk_arguments(Parser *parser, Place place) {
    Lexer *lexer = &parser->lexer;
    if (lexer->kind == '{') {
        walk_table(parser);
    } else if (!lexer_accept(lexer, TOKEN_STRING)) {
        expect_token(parser, '(');
        if (lexer->kind != ')') walk_argument_list(parser, place);
        expect_token(parser, ')');
    }
}

bool walk_suffixed(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (!lexer_accept(lexer, TOKEN_NAME) && !lexer_accept(lexer, TOKEN_COLUMN)) {
        expect_token(parser, '(');
        walk_expression(parser);
        expect_token(parser, ')');
    }
    for (bool is_call = false;;) {
        const int kind = lexer->kind;
        if (starts_arguments(kind)) {
            walk_arguments(parser, PLACE_FIRST_ARGUMENT);
        } else if (lexer_accept(lexer, ':')) {
            expect_token(parser, TOKEN_NAME);
            walk_arguments(parser, PLACE_ANY);
        } else if (lexer_accept(lexer, '[')) {
            walk_expression(parser);
            expect_token(parser, ']');
        } else if (*lexer->token.start != '.' || !lexer_accept_foreign_field(lexer)) {
            if (!lexer_accept(lexer, '.')) return is_call;
            expect_token(parser, TOKEN_NAME);
        }
        is_call = starts_arguments(kind) || kind == ':';
    }
}

static void walk_operand(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    while (lexer->kind == TOKEN_NOT || lexer->kind == '-' || lexer->kind == '#' ||
           lexer->kind == '~')
        lexer_next(lexer);
    switch (lexer->kind) {
    case TOKEN_NUMBER:
    case TOKEN_STRING:
    case TOKEN_CONSTANT:
    case TOKEN_ELLIPSIS:
    case '.':
        lexer_next(lexer);
        break;
    case '{':
        walk_table(parser);
        break;
    case TOKEN_FUNCTION:
        lexer_next(lexer);
        walk_function_body(parser, false);
        break;
    default:
        walk_suffixed(parser);
    }
}

/* Operands and the operators between them, as far as the operator `stop`, if that comes. */
static void walk_operations(Parser *parser, int stop) {
    Lexer *lexer = &parser->lexer;
    for (walk_operand(parser); token_is_operator(lexer->kind) && lexer->kind != stop;
         walk_operand(parser))
        lexer_next(lexer);
}

/* An operand of `and` or `or`. On meeting its first `~`, goes back to try it as a formula. */
static void walk_clause(Parser *parser, Place place) {
    Lexer *lexer = &parser->lexer;
    Lexer start = *lexer;
    Edit *before = parser->rewrite.last;
    walk_operations(parser, '~');
    if (lexer->kind != '~') return;
    const Reading reading = open_candidate(&parser->rewrite, &start, place, before);
    if (reading == READING_LUA)
        lexer_next(lexer);
    else
        *lexer = start;
    if (reading == READING_LUA || reading == READING_EITHER) walk_operations(parser, TOKEN_NONE);
    if (reading == READING_UNFINISHED) stop_parsing(parser);
    /* Without the semicolon, a statement that starts with a parenthesis would call the result. */
    if (reading != READING_LUA && !parser->stopped)
        insert_text(&parser->rewrite, lexer->previous_end, lexer->kind == '(' ? ");" : ")");
}

static void walk_expression_at(Parser *parser, Place place) {
    descend(parser);
    if (!parser->stopped) walk_clause(parser, place);
    while (lexer_accept(&parser->lexer, TOKEN_AND) || lexer_accept(&parser->lexer, TOKEN_OR))
        walk_clause(parser, PLACE_ANY);
    parser->depth--;
}

void walk_expression(Parser *parser) {
    walk_expression_at(parser, PLACE_ANY);
}

void walk_expression_list(Parser *parser) {
    do walk_expression(parser);
    while (lexer_accept(&parser->lexer, ','));
}
