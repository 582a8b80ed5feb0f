/* Which columns the terms give, and their names: R's treatment coding. */
#pragma once

#include "formula/terms.h"

enum { MAX_DESIGN_COLUMNS = 1000000 };

/* How one variable enters one term. */
typedef struct Part {
    size_t width;
    bool is_categorical; /* then its column k marks the level first_level + k */
    size_t first_level;  /* 1 where the first level is the baseline */
} Part;

/* An object (base/task.h). The variables and parts of term t start at first_variable[t]. */
typedef struct Layout {
    const Names *names;
    const size_t *term_of;
    const size_t *first_column, *first_variable; /* one more than there are terms */
    const size_t *variables;
    const Part *parts;
    bool has_interactions;
    const Names *response_names;
} Layout;

/* `values` has each variable that plays a part, with no unused levels. */
const Layout *lay_out(Task *task, const Terms *terms, const Value *values);
