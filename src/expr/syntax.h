/* The text of expressions and formulas, as trees. Nothing here knows what a name means. */
#pragma once

#include "base/names.h"

/* No tree is deeper, which bounds every recursion over one. */
enum { MAX_NESTING = 100 };

typedef enum {
    NODE_NUMBER,
    NODE_BOOLEAN,
    NODE_TEXT,
    NODE_NAME,  /* plain, dotted or backquoted */
    NODE_DOT,   /* a formula's `.` */
    NODE_GROUP, /* (a) */
    NODE_LIST,  /* {a, b} */
    NODE_INDEX, /* name[a][b] */
    NODE_CALL,  /* name(a, label = b) */
    NODE_UNARY, /* -a */
    NODE_CHAIN, /* a + b - c: operators of one priority, so that a long sum is not a deep tree */
} NodeKind;

typedef struct Node Node;

typedef struct Branch {
    const Node *node;
    /* In a chain, the operator before it; in a call, the argument's name. Else NULL. */
    const char *label;
} Branch;

struct Node {
    NodeKind kind;
    const char *text; /* the string, name or unary operator */
    double number;
    size_t count;
    const Branch *branches;
};

typedef struct Sides {
    const Node *response; /* may be NULL */
    const Node *terms;
} Sides;

/* The trees are in the task's arena. */
const Node *parse_expression(Task *task, const char *text);
bool parse_formula(Task *task, const char *text, Sides *sides);

/* Text that parses to the same tree, spaced as R would: "I(x^2/2 + 1)". NULL on failure. */
const char *node_text(Task *task, const Node *node);
/* The same for a message: shortened, and never NULL. */
const char *node_excerpt(Task *task, const Node *node);
/* The items, with `separator` between them. */
const char *join_text(Task *task, const char *const *items, size_t count, const char *separator);
