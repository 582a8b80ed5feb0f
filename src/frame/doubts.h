/* Noticing text that is unlikely to be meant as a factor. */
#pragma once

#include "frame/column.h"

typedef struct TextOrigin {
    const char *name;   /* of the column */
    const char *misfit; /* the first level that kept it from being numbers, if they were tried */
    bool asked_for;     /* by the user */
} TextOrigin;

/* Sets the factor's doubt, and warns of what the user would not expect. */
bool review_text(Task *task, Column *factor, const TextOrigin *origin);

/* "row 7 holds 'abc'", for the first row with this value. */
const char *describe_cell(Task *task, const Column *column, size_t value, const char *text);
