/* A formula that has met its data: its terms, their variables, and the inputs that those read. */
#pragma once

#include "expr/expression.h"
#include "formula/expansion.h"
#include "formula/schema.h"

/* What a term multiplies: `age`, `log(x)`, `poly(x, 2)`. */
typedef struct Variable {
    const Expression *expression; /* NULL if it was only removed, and so plays no part */
    size_t lessons;               /* the slots that it needs */
    bool is_predictor;
    bool is_written; /* and did not only come in through `.` */
} Variable;

/* An object (base/task.h). */
struct Terms {
    const Scope *scope;
    size_t variable_count;
    size_t responses; /* the first variables */
    Variable *variables;
    const char *const *labels; /* of the variables */

    size_t count;
    const Term *terms; /* NULL in the (X, y) form, where each column of X is one */
    const Names *names;
    bool intercept;

    /* The columns of ModelFrame.variables. An input's slot is its place here. */
    const Names *inputs;
    size_t response_inputs; /* the first ones, which the response reads */
    bool is_unnamed;        /* the predictors are the columns of a matrix that has no names */
};

/* Also gives the frame of the inputs, with all their rows. `data` may be NULL. */
const Terms *resolve_terms(Task *task, const Formula *formula, const Frame *data,
                           const Frame **inputs);
const Terms *matrix_terms(Task *task, const Matrix *x, const Frame *y);
