/* A column is the user's vector, and one variable of a frame. */
#pragma once

#include <math.h>

#include "base/names.h"

/* Every kind is stored as doubles, with NaN for a missing value. */
typedef enum {
    COLUMN_NUMBER,
    COLUMN_BOOLEAN, /* 0 or 1 */
    COLUMN_FACTOR,  /* text: an index into the levels, from 0 */
} ColumnKind;

/* An object (base/task.h). A frame and the user's `d.age` share one Column, which is what makes the
 * second a view. Snapshots share only the values. */
typedef struct Column {
    ColumnKind kind;
    size_t length;
    double *values; /* an object; see column_writable() */
    Names *levels;  /* retained; for a factor only */
    Names *names;   /* retained; one for each element, or NULL */
    /* Retained. For text that is unlikely to be meant as a factor, such as numbers with a stray
     * word, one item that says why. A formula refuses such a column; factor() clears the doubt. */
    Names *doubt;
} Column;

/* The values are uninitialised. */
Column *column_new(Task *task, ColumnKind kind, size_t length);
Column *column_of_numbers(Task *task, const double *values, size_t length);
/* `length` copies of the first element. */
Column *column_filled(Task *task, const Column *value, size_t length);
/* A column that later writes to `column` do not change. It copies nothing. */
Column *column_snapshot(Task *task, const Column *column);
/* Call before writing to a column that the user has seen: copies values that are shared. */
bool column_writable(Task *task, Column *column);

/* The elements at `rows`, from 0, with the same levels. NO_ROW gives a missing value. */
#define NO_ROW UINT32_MAX
Column *column_rows(Task *task, const Column *column, const uint32_t *rows, size_t count);
void gather_numbers(double *out, const double *values, const uint32_t *rows, size_t count);
/* The indexes first, first + 1 and so on, in the task's arena. */
uint32_t *row_run(Task *task, size_t first, size_t count);
/* The same for `width` columns, on the threads. */
bool columns_at_rows(Task *task, Column *const *columns, size_t width, const uint32_t *rows,
                     size_t count, Column **out);
Names *names_at(Task *task, const Names *names, const uint32_t *rows, size_t count);

/* The text of a factor's element, or NULL if it is missing. */
static inline const char *column_text(const Column *column, size_t row) {
    const double code = column->values[row];
    return isnan(code) ? NULL : column->levels->items[(size_t)code];
}
