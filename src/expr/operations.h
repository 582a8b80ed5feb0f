/* Element-wise operations, shared by vector arithmetic, formulas, subset and transform.
 *
 * A column of one element acts as a scalar, and nothing else is recycled. Booleans count as 0 and
 * 1. A missing operand gives a missing result, except that `false and NA` is false and `true or NA`
 * is true. Every result is a new column, with the names of an operand that has them. */
#pragma once

#include "frame/column.h"

typedef enum {
    UNARY_NEGATE, /* "-" */
    UNARY_NOT,    /* "not" */
    UNARY_IS_NA,  /* this and the rest go by their own names */
    UNARY_LOG,
    UNARY_EXP,
    UNARY_SQRT,
    UNARY_ABS,
    UNARY_SIN,
    UNARY_COS,
    UNARY_ROUND,
    UNARY_FLOOR,
    UNARY_CEILING,
    UNARY_NONE,
} Unary;

typedef enum {
    BINARY_ADD, /* "+", and so on: Lua's operators, with Lua's meaning */
    BINARY_SUBTRACT,
    BINARY_MULTIPLY,
    BINARY_DIVIDE,
    BINARY_POWER,
    BINARY_MODULO,
    BINARY_FLOOR_DIVIDE,
    BINARY_LOG,   /* "log": to a base */
    BINARY_ROUND, /* "round": to a number of decimals */
    BINARY_EQ,    /* "==" or "eq", and so on */
    BINARY_NE,
    BINARY_LT,
    BINARY_LE,
    BINARY_GT,
    BINARY_GE,
    BINARY_AND,
    BINARY_OR,
    BINARY_NONE,
} Binary;

/* By operator or function name; UNARY_NONE or BINARY_NONE if there is none. */
Unary find_unary(const char *name);
Binary find_binary(const char *name);

Column *apply_unary(Task *task, Unary operation, const Column *x);
/* Text is compared with text: alphabetically, unless one side's levels have an order of their own
 * and include the other's. */
Column *apply_binary(Task *task, Binary operation, const Column *a, const Column *b);

/* Whether each element of x is in `set`; never missing. */
Column *apply_is_in(Task *task, const Column *x, const Column *set);
Column *apply_ifelse(Task *task, const Column *test, const Column *yes, const Column *no);

/* The same on bare numbers. `out` has `count` elements and may be an operand. */
typedef struct Operand {
    const double *values;
    bool is_scalar;
} Operand;

void unary_numbers(Unary operation, const double *x, double *out, size_t count);
void binary_numbers(Binary operation, Operand a, Operand b, double *out, size_t count);

/* Fails, naming `user` ("'+'", "mean"), if the column is text. */
bool require_numbers(Task *task, const Column *x, const char *user);
/* Lua takes every number for true and R all but 0, so only 0 and 1 pass for truth values. */
bool require_truth(Task *task, const Column *x, const char *user);
