/* Choosing elements by a vector of positions, of negative positions, of names, or by a mask. */
#pragma once

#include "frame/column.h"

/* Indexes from 0, in the task's arena. A missing value in a mask gives NO_ROW. */
typedef struct Selection {
    uint32_t *rows;
    size_t count;
} Selection;

/* Among `length` elements with these names, which may be NULL. */
bool select_elements(Task *task, const Column *index, size_t length, const Names *names,
                     Selection *selection);

/* Indexes from 0 as the user sees them, from 1. */
Column *column_of_positions(Task *task, const uint32_t *rows, size_t count);

/* Writes `value`, which has one element or one for each that is selected, into the user's column.
 * The column gains levels as needed; it becomes numbers if it was booleans and the value is not;
 * and if it was all missing, it takes the value's kind. A failure leaves it unchanged. */
bool assign_elements(Task *task, Column *column, Selection selection, const Column *value);
