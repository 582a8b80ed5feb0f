/* The numbers that a model is fitted to, or predicts from. */
#pragma once

#include "frame/frame.h"

/* An object (base/task.h). The matrix is a list of columns, so a plain numeric variable, or a
 * column of the user's matrix, is shared and not copied. The intercept is not among them. */
typedef struct Design {
    size_t rows, columns;
    const double **x;
    bool intercept;
    const Names *names; /* of the columns, as in R: "racewhite", "poly(x, 2)1" */

    const Names *terms;    /* "race", "poly(x, 2)", "age:smoker" */
    const size_t *term_of; /* for each column; a term's columns are consecutive */
    /* The variables of term t are variables[first_variable[t]] up to first_variable[t + 1], as
     * ascending numbers. Both are NULL when no term is an interaction. */
    const size_t *first_variable, *variables;

    /* The left-hand side, as it was evaluated: one column, or those of cbind(). There is none when
     * the design is only for predicting. */
    size_t responses;
    Column *const *y;
    const Names *response_names;
} Design;

/* Whether `inner` is marginal to `outer`, as age is to age:smoker. */
bool term_is_within(const Design *design, size_t inner, size_t outer);

/* Sets chosen[j] for the column, or each column of the term, of that name. Failing that, the task
 * fails with the nearest name. */
bool design_mark_columns(Task *task, const Design *design, const char *name, bool *chosen);

/* The same rows and responses, with only the chosen columns. It copies no numbers. */
Design *design_of_columns(Task *task, const Design *design, const bool *chosen);
