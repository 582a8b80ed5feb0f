/* Regular sequences, as R's seq() and rep() make them. */
#pragma once

#include "frame/column.h"

/* What is not given is NaN. At most three of the four may be given. */
typedef struct Sequence {
    double from, to, by, length;
} Sequence;

Column *make_sequence(Task *task, Sequence sequence);

/* Repeats each element `each` times, and then the whole by `times`: one count, or one for each
 * element. A `length` other than NOT_FOUND takes the place of `times`. */
Column *repeat_column(Task *task, const Column *x, size_t each, const Column *times, size_t length);
