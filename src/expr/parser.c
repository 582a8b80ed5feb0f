/* One precedence parser with two grammars: R's operators between the terms of a formula, and Lua's
 * inside them. After a failure the tokens end, so that every loop stops. */
#include <string.h>

#include "base/room.h"
#include "expr/lexer.h"
#include "expr/syntax.h"

typedef struct Operator {
    const char *symbol;
    int priority;
} Operator;

typedef struct Grammar {
    const Operator *operators; /* ended by {0} */
    int unary_priority;        /* a unary operator takes in those of higher priority */
    bool is_formula;
} Grammar;

enum { POWER_PRIORITY = 9 };

static const Grammar lua_grammar = {
    .operators = (const Operator[]){{"or", 1},
                                    {"and", 2},
                                    {"==", 3},
                                    {"~=", 3},
                                    {"<", 3},
                                    {"<=", 3},
                                    {">", 3},
                                    {">=", 3},
                                    {"+", 4},
                                    {"-", 4},
                                    {"*", 5},
                                    {"/", 5},
                                    {"//", 5},
                                    {"%", 5},
                                    {"^", POWER_PRIORITY},
                                    {0}},
    .unary_priority = 5,
};

static const Grammar formula_grammar = {
    .operators =
        (const Operator[]){
            {"+", 1}, {"-", 1}, {"*", 2}, {"/", 2}, {":", 3}, {"^", POWER_PRIORITY}, {0}},
    .unary_priority = 1,
    .is_formula = true,
};

typedef struct Parser {
    Task *task;
    Token token;
    size_t depth;
} Parser;

typedef struct Branches {
    Branch *items;
    size_t count, capacity;
} Branches;

static const Node *parse_above(Parser *parser, const Grammar *grammar, int priority);

static void advance(Parser *parser) {
    parser->token = read_token(parser->task, parser->token.end);
}

static bool is_symbol(Token token, const char *symbol) {
    return token.kind == TOKEN_SYMBOL && strcmp(token.text, symbol) == 0;
}

static bool accept(Parser *parser, const char *symbol) {
    if (failed(parser->task) || !is_symbol(parser->token, symbol)) return false;
    advance(parser);
    return true;
}

static int priority_of(const Grammar *grammar, Token token) {
    for (const Operator *candidate = grammar->operators; candidate->symbol; candidate++)
        if (is_symbol(token, candidate->symbol)) return candidate->priority;
    return 0;
}

static const char *advice_for(Token token) {
    if (is_symbol(token, "=")) return " (write == to compare)";
    if (is_symbol(token, ":")) return " (a range is seq(from, to))";
    if (token.kind == TOKEN_NAME) return " (a name with spaces needs `backquotes`)";
    const bool is_lua_alone =
        priority_of(&lua_grammar, token) && !priority_of(&formula_grammar, token);
    return is_lua_alone ? " (in a formula, arithmetic and comparisons go inside I(...))" : "";
}

static const Node *refuse(Parser *parser, const char *wanted, const char *advice) {
    if (parser->token.kind == TOKEN_END)
        fail(parser->task, "expected %s at the end", wanted);
    else
        fail(parser->task, "expected %s before '%.*s'%s", wanted,
             (int)min_size(strcspn(parser->token.start, "\r\n"), 24), parser->token.start, advice);
    return NULL;
}

static void expect(Parser *parser, const char *symbol, const char *description) {
    if (!accept(parser, symbol)) refuse(parser, description, advice_for(parser->token));
}

static void add_branch(Task *task, Branches *branches, const Node *node, const char *label) {
    Branch *items =
        make_room(task, branches->items, branches->count, 1, &branches->capacity, sizeof *items);
    if (!items) return;
    branches->items = items;
    branches->items[branches->count++] = (Branch){node, label};
}

static const Node *new_node(Task *task, Node node) {
    return failed(task) ? NULL : NEW_COPY(task, Node, &node, 1);
}

static const Node *new_parent(Task *task, NodeKind kind, const char *text, Branches branches) {
    return new_node(task, (Node){kind, text, 0, branches.count, branches.items});
}

static const Node *wrap(Task *task, NodeKind kind, const char *text, const Node *child) {
    Branches branches = {0};
    add_branch(task, &branches, child, NULL);
    return new_parent(task, kind, text, branches);
}

static const char *parse_label(Parser *parser) {
    const Token name = parser->token;
    if (name.kind != TOKEN_NAME || !is_symbol(read_token(parser->task, name.end), "=")) return NULL;
    advance(parser);
    advance(parser);
    return name.text;
}

static Branches parse_items(Parser *parser, const char *closer, const char *description) {
    Branches items = {0};
    while (!is_symbol(parser->token, closer)) {
        const char *label = parse_label(parser);
        if (!label && items.count && items.items[items.count - 1].label)
            fail(parser->task, "an argument without a name follows a named one");
        add_branch(parser->task, &items, parse_above(parser, &lua_grammar, 0), label);
        if (!accept(parser, ",")) break;
    }
    expect(parser, closer, description);
    return items;
}

/* f(a, {k = 1}) is f(a, k = 1), as everywhere in the language. */
static const Node *parse_call(Parser *parser, const char *name) {
    Branches arguments = parse_items(parser, ")", "')'");
    if (failed(parser->task)) return NULL;
    const Branch last = arguments.count ? arguments.items[arguments.count - 1] : (Branch){0};
    if (last.node && !last.label && last.node->kind == NODE_LIST && last.node->count &&
        last.node->branches[0].label) {
        arguments.count--;
        for (size_t i = 0; i < last.node->count; i++)
            add_branch(parser->task, &arguments, last.node->branches[i].node,
                       last.node->branches[i].label);
    }
    return new_parent(parser->task, NODE_CALL, name, arguments);
}

static const Node *parse_named(Parser *parser) {
    const char *name = parser->token.text;
    advance(parser);
    if (accept(parser, "(")) return parse_call(parser, name);
    Branches keys = {0};
    while (accept(parser, "[")) {
        add_branch(parser->task, &keys, parse_above(parser, &lua_grammar, 0), NULL);
        expect(parser, "]", "']'");
    }
    return new_parent(parser->task, keys.count ? NODE_INDEX : NODE_NAME, name, keys);
}

static const Node *parse_literal(Parser *parser, NodeKind kind, double number) {
    const Node node = {.kind = kind, .text = parser->token.text, .number = number};
    advance(parser);
    return new_node(parser->task, node);
}

static const Node *parse_lua_primary(Parser *parser) {
    const Token token = parser->token;
    if (token.kind == TOKEN_TEXT) return parse_literal(parser, NODE_TEXT, 0);
    if (is_symbol(token, "true") || is_symbol(token, "false"))
        return parse_literal(parser, NODE_BOOLEAN, is_symbol(token, "true"));
    if (!accept(parser, "{")) return refuse(parser, "a value", "");
    return new_parent(parser->task, NODE_LIST, NULL, parse_items(parser, "}", "'}'"));
}

static const Node *parse_operand(Parser *parser, const Grammar *grammar) {
    const Token token = parser->token;
    if (token.kind == TOKEN_NAME) return parse_named(parser);
    if (token.kind == TOKEN_NUMBER) return parse_literal(parser, NODE_NUMBER, token.number);
    if (is_symbol(token, ".")) return parse_literal(parser, NODE_DOT, 0);
    if (accept(parser, "(")) {
        const Node *inside = parse_above(parser, grammar, 0);
        expect(parser, ")", "')'");
        return wrap(parser->task, NODE_GROUP, NULL, inside);
    }
    if (accept(parser, "-") || (!grammar->is_formula && accept(parser, "not")))
        return wrap(parser->task, NODE_UNARY, token.text,
                    parse_above(parser, grammar, grammar->unary_priority));
    if (!grammar->is_formula) return parse_lua_primary(parser);
    if (accept(parser, "+")) return parse_above(parser, grammar, grammar->unary_priority);
    return refuse(parser, "a term",
                  token.kind == TOKEN_TEXT ? " (a column's name goes in `backquotes`)" : "");
}

/* Powers group from the right, so their chains have two operands. */
static const Node *parse_chain(Parser *parser, const Grammar *grammar, const Node *first) {
    const int priority = priority_of(grammar, parser->token);
    Branches chain = {0};
    add_branch(parser->task, &chain, first, NULL);
    while (!failed(parser->task) && priority_of(grammar, parser->token) == priority) {
        const char *symbol = parser->token.text;
        advance(parser);
        const Node *next = parse_above(parser, grammar, priority - (priority == POWER_PRIORITY));
        add_branch(parser->task, &chain, next, symbol);
    }
    return new_parent(parser->task, NODE_CHAIN, NULL, chain);
}

static const Node *parse_above(Parser *parser, const Grammar *grammar, int priority) {
    if (parser->depth == MAX_NESTING)
        fail(parser->task, "it is nested more than %d deep", MAX_NESTING);
    if (failed(parser->task)) return NULL;
    parser->depth++;
    const Node *node = parse_operand(parser, grammar);
    while (node && priority_of(grammar, parser->token) > priority)
        node = parse_chain(parser, grammar, node);
    parser->depth--;
    return node;
}

static bool finish(Parser *parser, const char *what, const char *text) {
    if (parser->token.kind != TOKEN_END) refuse(parser, "an operator", advice_for(parser->token));
    if (!failed(parser->task)) return true;
    const size_t shown = min_size(strcspn(text, "\r\n"), 60);
    return fail_within(parser->task, "in %s\"%.*s%s\"", what, (int)shown, text,
                       text[shown] ? "..." : "");
}

const Node *parse_expression(Task *task, const char *text) {
    Parser parser = {.task = task, .token = read_token(task, text)};
    const Node *node = parse_above(&parser, &lua_grammar, 0);
    return finish(&parser, "", text) ? node : NULL;
}

bool parse_formula(Task *task, const char *text, Sides *sides) {
    Parser parser = {.task = task, .token = read_token(task, text)};
    sides->response = is_symbol(parser.token, "~") ? NULL : parse_above(&parser, &lua_grammar, 0);
    expect(&parser, "~", "'~'");
    sides->terms = parse_above(&parser, &formula_grammar, 0);
    return finish(&parser, "the formula ", text);
}
