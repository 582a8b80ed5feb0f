/* The algebra of formulas: from a*b + (c + d)^2 to a list of terms, in R's order. */
#pragma once

#include "expr/syntax.h"

enum { MAX_INTERACTIONS = 100000 };

/* A product of variables, whose numbers ascend. */
typedef struct Term {
    size_t order;
    const uint32_t *variables;
} Term;

/* How the caller numbers the variables, which it meets from left to right. */
typedef struct Numbering {
    size_t (*variable)(Task *task, const Node *node, void *context); /* NOT_FOUND on failure */
    const uint32_t *(*dot)(Task *task, size_t *count, void *context);
    void *context;
} Numbering;

/* A Numbering.variable that needs no data. Its context is a Dictionary, for the labels. */
size_t number_by_text(Task *task, const Node *node, void *labels);

typedef struct Expansion {
    size_t count;
    Term *terms; /* distinct: the main effects, then the pairs, and so on */
    bool intercept;
    size_t unmatched_count;
    Term *unmatched; /* removed with `-`, but written nowhere before that */
} Expansion;

/* The result is in the task's arena. */
bool expand_terms(Task *task, const Node *node, Numbering numbering, Expansion *expansion);

/* "a:b", given the label of each variable. */
const char *term_label(Task *task, Term term, const char *const *labels);
/* "a + a:b - 1", given the label of each term. */
const char *sum_text(Task *task, const char *const *labels, size_t count, bool intercept);
