/* The losses that the bootstrap estimates of prediction error are made from. */
#pragma once

#include "resample/refit.h"

typedef struct BootError {
    double original;  /* the mean over resamples of the loss on all the original rows */
    double resampled; /* and on the resample itself */
    double left_out;  /* the mean over rows of the mean loss in the resamples that lack the row */
    size_t never_left_out; /* rows that every resample holds */
} BootError;

bool bootstrap_error(Task *task, Refitter *refitter, const Units *units, Random *random,
                     size_t count, const Loss *loss, BootError *error);
