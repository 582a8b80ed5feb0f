/* The names and types of a table's columns, from its header and the user's options. */
#pragma once

#include "frame/column.h"
#include "frame/layout.h"
#include "frame/preview.h"

/* Fills in layout->fields and has_row_names. `header` may be NULL. If it is `shifted`, it has no
 * cell for the first field. */
bool make_fields(Task *task, Layout *layout, const Preview *preview, const Record *header,
                 bool shifted);

/* V1, V2, ... for an empty name. */
const char *name_or_place(Task *task, const char *name, size_t column);
/* Renames repeats to x, x.1, ..., as R does. */
Names *distinct_names(Task *task, const char **names, size_t count);

/* Whether write_csv() would leave this name or cell without quotes. */
bool can_stand_bare(Span text);

/* Makes the numbers that the user listed in na= missing, however they were spelt. */
void apply_numeric_marks(Column *column, const Names *marks, char decimal);
