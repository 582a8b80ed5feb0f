/* LAPACK cannot be told to stop. So a long call runs on a thread of its own, on copies of its
 * operands, and an interrupt leaves it to finish there unheeded. */
#pragma once

#include "linalg/matrix.h"

enum { MOST_OPERANDS = 6 };

/* An operand with no data is workspace, which is allocated here. A column of it also has room for
 * as many of LAPACK's integers. */
typedef struct LongCall {
    int (*routine)(const Dense *operands);
    double flops; /* roughly */
    size_t count;
    Dense operands[MOST_OPERANDS];
} LongCall;

static inline Dense workspace(size_t size) {
    return dense_view(NULL, size, 1);
}

/* The routine's status. It is not 0 if the task has failed. */
int make_long_call(Task *task, LongCall call);

/* The flops of a factorisation that takes `each` for every entry and every step of elimination. */
static inline double flops_of(Dense a, double each) {
    return each * (double)a.rows * (double)a.columns * (double)min_size(a.rows, a.columns);
}
