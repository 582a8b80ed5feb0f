/* How a prediction is scored. */
#pragma once

#include "base/task.h"

typedef enum {
    LOSS_SQUARED,
    LOSS_ABSOLUTE,
    LOSS_LOG,
    LOSS_BRIER,
    LOSS_MISCLASS,
    LOSS_CUSTOM,
} LossKind;

typedef struct Loss {
    LossKind kind;
    /* The user's function, which runs on the main thread only. */
    bool (*custom)(Task *task, const void *function, const double *y, const double *predicted,
                   size_t count, double *out);
    const void *function; /* an object (base/task.h) */
} Loss;

const char *loss_name(LossKind kind);

/* out[i] = L(y[i], predicted[i]). `out` may be `predicted`. */
bool loss_apply(Task *task, const Loss *loss, const double *y, const double *predicted,
                size_t count, double *out);

/* The mean of L(y[i], predicted[j]) over all pairs, each weighted by w[i]·w[j]: the error of a
 * model that knows nothing of y. `weights` may be NULL. */
bool loss_over_all_pairs(Task *task, const Loss *loss, const double *y, const double *predicted,
                         const double *weights, size_t count, double *mean);
