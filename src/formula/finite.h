/* Finding missing and infinite values, at the speed of memory. */
#pragma once

#include "base/task.h"

bool all_finite(const double *x, size_t count);
/* The same, on the threads. */
bool long_column_is_finite(Task *task, const double *x, size_t count);

/* For each column, whether all its values are finite. In the task's arena; it uses the threads. */
bool *finite_columns(Task *task, const double *const *columns, size_t count, size_t rows);

/* Fails if a value is infinite. `rows`, unless NULL, gives each value's row in the user's data. */
bool refuse_infinite(Task *task, const char *name, const double *x, size_t count,
                     const uint32_t *rows);

/* From 1, for a message. */
static inline size_t row_number(const uint32_t *rows, size_t i) {
    return (rows ? rows[i] : i) + 1;
}
