/* Repeating a whole recipe, tuning included, on one training sample of an assessment. */
#pragma once

#include <stdatomic.h>

#include "resample/choose.h"

typedef struct Refitter {
    const Recipe *recipe;
    const ColumnStatus *full_status; /* of the fit to all the data; may be NULL */
    Random origin;                   /* each sample's own stream branches off this */
    size_t full_left_out;            /* columns_left_out() of that fit */
    /* How many samples left out a column that the full fit has, and how many were separated. */
    atomic_size_t left_out, separated;
} Refitter;

/* How many columns the candidate left out as constant or aliased. */
size_t columns_left_out(Candidate candidate);

/* Takes what is wanted from the refitted model, which does not outlast the call. */
typedef bool RefitUse(Task *task, Candidate best, void *context);

/* `index` is different for each sample of an assessment. While the user's functions run, the
 * sample's own stream stands in for the main one. */
bool refit(Task *task, Refitter *refitter, const Sample *sample, size_t index, RefitUse *use,
           void *context);

/* Whether a refit is described by its coefficients on the recipe's own design. */
bool refits_are_coefficients(const Recipe *recipe);
/* Copies the candidate's coefficients, a column for each response. */
bool copy_coefficients(Task *task, Candidate candidate, Dense out);

/* A block of bootstrap resamples, drawn in order from one stream. */
typedef struct Resamples {
    size_t first, count;
    const Sample *samples;
} Resamples;

typedef struct Bootstrap {
    size_t count;
    size_t bytes_each; /* that the caller keeps for each resample of a block */
    /* Before each block: makes room for it. Optional. */
    bool (*begin)(Task *task, const Resamples *block, void *context);
    /* On any thread, for each resample of the block. */
    bool (*use)(Task *task, Candidate best, const Resamples *block, size_t item, void *context);
    /* Then `parts` items of work on the whole block, on any thread unless `parts_call_lua`. */
    size_t parts;
    bool parts_call_lua;
    bool (*finish)(Task *task, const Resamples *block, size_t part, void *context);
    void *context;
} Bootstrap;

bool run_bootstrap(Task *task, Refitter *refitter, const Units *units, Random *random,
                   const Bootstrap *bootstrap);
