/* Making and changing factors. Every result is a new column. */
#pragma once

#include "expr/notation.h"
#include "frame/column.h"

/* As R's factor(x): the levels are the values that occur, numbers in rising order, false before
 * true, and text in the order that it had. Clears the column's doubt. */
Column *as_factor(Task *task, const Column *x);
/* With exactly these levels. Any other value becomes missing, and is counted in *unmatched. */
Column *factor_with_levels(Task *task, const Column *x, const Names *levels, size_t *unmatched);
/* Gives level i of a factor the text labels[i]. Equal labels merge; a NULL one is missing. */
Column *relabel_factor(Task *task, const Column *factor, const char *const *labels);
/* Makes `reference` the first level. */
Column *relevel_factor(Task *task, const Column *x, const char *reference);
/* Replaces each value from[i] by to[i], and keeps the others. The result is of the kind of `to` if
 * none is kept. */
Column *recode_column(Task *task, const Column *x, const Names *from, const Column *to);

/* The numbers that a factor's levels spell (never their codes); a warning names any that don't. */
Column *as_numbers(Task *task, const Column *x, Notation notation);
/* NaN unless the whole text is a decimal number. */
double spelled_number(const char *text);

/* The text of each element, as factor() would write it. Missing values are refused. */
Names *column_labels(Task *task, const Column *x);
/* A number or boolean as the text of a level. */
const char *value_label(Task *task, ColumnKind kind, double value);

/* The first row of each distinct value, NaN included, in order of appearance. If `groups` is not
 * NULL, it gets each element's index in that list. */
uint32_t *distinct_rows(Task *task, const Column *x, uint32_t *groups, size_t *count);

/* Gives two factors the same levels: those of *a, then the others of *b. The levels stay
 * alphabetical if both were. */
bool unite_levels(Task *task, const Column **a, const Column **b);
/* Makes two columns fit to share a vector: text if either is, else numbers if either is. A column
 * with nothing but missing values takes the other's kind. */
bool unite_kinds(Task *task, const Column **a, const Column **b);
bool levels_are_alphabetical(const Names *levels);

/* How many elements have each level, named by the levels. */
Column *level_sizes(Task *task, const Column *factor);

typedef struct Cuts {
    const Column *breaks; /* the limits, or one number: how many intervals of equal width */
    const Names *labels;  /* NULL for R's "(0,10]" */
    bool left_closed;     /* R's right=FALSE */
    bool include_lowest;
} Cuts;

/* As R's cut(). Values outside the breaks become missing, with a warning. */
Column *cut_column(Task *task, const Column *x, const Cuts *cuts);
/* The limits that cut_column() uses, in rising order: what a model must freeze. */
Column *cut_limits(Task *task, const Column *x, const Column *breaks);
