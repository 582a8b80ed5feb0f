/* Expressions whose names have been resolved, and their evaluation on rows of data. */
#pragma once

#include "expr/lookup.h"
#include "expr/scope.h"
#include "expr/syntax.h"

typedef enum {
    EXPRESSION_CONSTANT,
    EXPRESSION_INPUT, /* a column of the data, or a variable of the user's with a value per row */
    EXPRESSION_LIST,
    EXPRESSION_BLOCK, /* cbind(), or the columns of the user's matrix */
    EXPRESSION_CHAIN,
    EXPRESSION_BUILTIN,
    EXPRESSION_CALL, /* of a function in the scope */
} ExpressionKind;

typedef struct Expression {
    ExpressionKind kind;
    const Node *syntax; /* as written, but with each column's name as the data spells it */
    size_t count;
    /* A built-in function has one for each parameter, NULL where none was given. */
    struct Expression **operands;
    bool has_inputs;
    /* A constant; the function that is called; or an input, for as long as the data lasts. */
    Value value;
    const char *name;  /* of an input, a built-in function, or a column of a block */
    const char *alias; /* another name under which new data may have an input; may be NULL */
    const struct Builtin *builtin;
    /* For a function, the place of its lesson. For an input, a number of the caller's choosing. */
    size_t slot;
} Expression;

/* Start it with resolver_for(). */
typedef struct Resolver {
    const Frame *data; /* may be NULL */
    const Scope *scope;
    Lookup columns;
    size_t rows;    /* without data, NOT_FOUND until the first vector gives it */
    size_t lessons; /* the slots given out so far */
} Resolver;

Resolver resolver_for(const Frame *data, const Scope *scope);

/* A name is a column; else a variable of the scope that is not a function; else the one column that
 * differs only in letter case. The result is in the task's arena, and refers to `node`. */
Expression *resolve(Task *task, Resolver *resolver, const Node *node);
/* Column j of the data. */
Expression *resolve_column(Task *task, const Frame *data, size_t j);

/* What the functions of an expression learned from data: centres, knots, mean(x). An object. */
typedef struct Lessons {
    size_t count;
    const void *items[]; /* retained objects, or NULL */
} Lessons;

Lessons *lessons_new(Task *task, size_t count);

typedef const Column *FetchInput(Task *task, const Expression *input, void *source);

typedef struct Evaluation {
    size_t rows;
    const Scope *scope;
    FetchInput *fetch; /* NULL for the columns that were found when names were resolved */
    void *source;

    /* One of these two is set: either functions learn from these rows, or they apply lessons. */
    Lessons *learning;
    const Lessons *frozen;
    const Lessons *whole; /* when learning from a sample: what was learned from all the rows */
    bool from_sample;     /* the lessons are a training sample's, which must always be fitted */
    bool checks_calls;    /* whether to find out if the scope's functions work row by row */

    /* Findings. */
    bool learned_from_rows; /* something other than levels */
    bool called_back;
    const Expression *mixes_rows; /* a call whose result for a row depends on the other rows */
} Evaluation;

bool evaluate(Task *task, Evaluation *evaluation, const Expression *expression, Value *value);

/* The value of the text on the rows of `data`: one column, of that length or of length 1. */
const Column *evaluate_text(Task *task, const char *text, const Frame *data, const Scope *scope);
