/* The inside of a schema, for the files that build designs from it. */
#pragma once

#include "formula/layout.h"

/* What is known of one variable. */
typedef struct Learned {
    const Lessons *lessons; /* NULL if it calls no function */
    bool from_rows;         /* a training sample must learn it again */
    bool calls_back;
    const Expression *mixes_rows; /* see Evaluation */
} Learned;

struct Schema {
    const ModelFrame *frame; /* what the levels were learned from */
    const Layout *layout;
    const Value *whole; /* each variable on that frame, as learned from all of it */
    const Learned *learned;
    bool is_relearned; /* then `whole` is out of date for variables that learn from rows */
    bool depends_on_rows, calls_back;
};

/* The value of variable v. It has a value per row, and numbers if it has several columns. */
bool evaluate_variable(Task *task, const Terms *terms, size_t v, Evaluation *evaluation,
                       Value *value);
/* The same with the schema's lessons, and checked to be of the kind and width that it was. A factor
 * still has its own levels. */
bool evaluate_frozen(Task *task, const Schema *schema, size_t v, Evaluation evaluation,
                     Value *value);
/* Fails if a function of the user's no longer gives what it gave at fitting, as happens when it
 * reads a global that has changed since. */
bool require_unchanged(Task *task, const Schema *schema, size_t v);
/* Codes a factor with the schema's levels for variable v. */
bool match_levels(Task *task, const Schema *schema, size_t v, bool unseen_is_missing, Value *value);

typedef struct DesignSource {
    size_t rows;
    const uint32_t *data_rows; /* for messages; may be NULL */
    const Value *values;       /* for each variable that is needed */
    bool with_response;
    /* In the (X, y) form: the columns, and an object that keeps them alive. */
    const double *const *matrix_columns;
    const void *owner;
} DesignSource;

Design *assemble_design(Task *task, const Schema *schema, const DesignSource *source);
