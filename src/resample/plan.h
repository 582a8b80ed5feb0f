/* Drawing folds and bootstrap resamples from a sample, in a way that R can repeat. */
#pragma once

#include "base/random.h"
#include "resample/sample.h"

/* What is drawn: the sample's distinct rows, so that the copies of one stay together; or its
 * groups. Units are numbered by stratum, and within it by row or by group. */
typedef struct Units {
    const Sample *sample;
    size_t count;
    const uint32_t *unit_of; /* for each row that has a count; NULL when unit i is row i */
    size_t strata;
    const size_t *stratum_end;
} Units;

bool find_units(Task *task, const Sample *sample, Units *units);

typedef struct Folds {
    size_t count;
    const uint32_t *fold_of; /* for each row; it means nothing where the sample has no count */
} Folds;

/* For each stratum, sample(n) is cut into `count` blocks, the first n mod count of them one longer.
 * A count of 0 makes a fold of each unit, and draws nothing. */
bool draw_folds(Task *task, Random *random, const Units *units, size_t count, Folds *folds);

/* For each stratum, sample(n, n, replace=true). It writes a count for each row of the problem. */
bool draw_resample(Task *task, Random *random, const Units *units, Count *counts);

/* The rows of the sample that are in the fold. */
bool fold_rows(Task *task, const Sample *sample, const Folds *folds, size_t fold, Rows *rows);
