/* Sorting by radix. Every order is stable, and puts NaN last in either direction. */
#pragma once

#include <stdint.h>

#include "base/task.h"

typedef enum { ASCENDING, DESCENDING } SortDirection;

bool sort_numbers(Task *task, double *values, size_t count, SortDirection direction);

/* The indexes, from 0, that put `keys` in order. In the task's arena. */
uint32_t *order_numbers(Task *task, const double *keys, size_t count, SortDirection direction);

/* Puts `count` rows in order of keys[row]. For several keys, call it for the last one first. */
bool sort_rows(Task *task, const double *keys, uint32_t *rows, size_t count,
               SortDirection direction);

/* Moves the value that sorting would put at `rank` there, with none larger before it and none
 * smaller after it, in linear time. There must be no NaN. */
void select_rank(double *values, size_t count, size_t rank);

/* How many of the ascending values are less than `value`, by bisection. */
static inline size_t count_below(const double *sorted, size_t count, double value) {
    if (count == 0) return 0;
    size_t first = 0;
    for (; count > 1; count -= count / 2)
        first += sorted[first + count / 2 - 1] < value ? count / 2 : 0;
    return first + (sorted[first] < value);
}
