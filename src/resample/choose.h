/* Tuning: fitting a path to a sample, and choosing from it. */
#pragma once

#include "resample/folds.h"
#include "resample/path.h"

typedef struct Choice {
    const Path *path;
    const Estimate *scores; /* the criterion for each candidate; NULL if nothing was chosen */
    /* The winner. Its path is another, of one candidate, if it was found between two values of the
     * grid; and NULL for by="none". */
    Candidate best;
    Estimate best_score;
    Folds folds; /* if it was chosen on some */
} Choice;

/* Refuses a way of choosing that cannot work for this method and data, and names one that does. */
bool check_tuning(Task *task, const Recipe *recipe, const Sample *sample);

/* The same, for a path that is known to reach a perfect fit of a numeric response. */
bool check_interpolating(Task *task, const Tuning *tuning);

/* Any folds are drawn from `random`. */
bool fit_and_choose(Task *task, const Recipe *recipe, const Sample *sample, Purpose purpose,
                    Random *random, Choice *choice);
