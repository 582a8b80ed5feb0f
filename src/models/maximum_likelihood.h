/* Maximising a binomial likelihood over columns of full rank, and noticing if it has no maximum. */
#pragma once

#include "models/information.h"

typedef struct Estimate {
    Likelihood likelihood;
    Information information;
    bool *diverges; /* NULL unless the classes are separated; then, for each slope */
    double *step, *score_before;
} Estimate;

/* `reduction` is the sample's, whose first columns it keeps as the likelihood's centre. */
bool estimate_begin(Task *task, Estimate *estimate, const Sample *sample,
                    const Reduction *reduction);

/* Both start from the likelihood's point, which must have been evaluated. */
bool maximise_likelihood(Task *task, Estimate *estimate);
/* Of the likelihood times Jeffreys's prior, which always has a maximum (Firth, 1993). */
bool maximise_firth(Task *task, Estimate *estimate);
