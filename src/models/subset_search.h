/* The exact search for best subsets, by branch and bound on all the threads. */
#pragma once

#include "linalg/tableau.h"
#include "models/subset_records.h"

typedef struct SubsetProblem {
    Tableau t; /* the columns and then the response, all of length 1 or 0 */
    double tolerance;
    /* Unit u is the columns from first[u] up to first[u + 1]. */
    const size_t *first;
    const bool *forced;
} SubsetProblem;

/* Fills in new records. A column that is aliased with the forced units, or with its own unit, is
 * ignored; any other aliasing makes a subset singular, and it is skipped. */
bool find_best_subsets(Task *task, const SubsetProblem *problem, const Goal *goal,
                       Records *records);
