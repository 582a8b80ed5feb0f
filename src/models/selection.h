/* What best subsets and stepwise share: the units that they choose among, and a path of subsets. */
#pragma once

#include "resample/learner.h"

/* Single columns, or whole terms. */
typedef struct SearchUnits {
    size_t count;
    const Names *names;
    bool are_terms;
    size_t *first; /* unit u is the columns from first[u] up to first[u + 1] */
    bool *forced;
} SearchUnits;

static inline size_t unit_width(const SearchUnits *units, size_t unit) {
    return units->first[unit + 1] - units->first[unit];
}

/* From the options `unit` and `force`. */
bool read_units(Task *task, const Design *design, const Arguments *arguments, SearchUnits *units);

/* A flag for each unit: whether it has a column or term that `names`, which may be NULL, lists. */
bool *named_units(Task *task, const Design *design, const SearchUnits *units, const Names *names);

size_t count_flags(const bool *flags, size_t count);

/* The sizes that the options allow, and what sets each end: "the number of forced terms". */
typedef struct SizeLimits {
    size_t least, most;
    const char *why_least, *why_most;
} SizeLimits;

SizeLimits size_limits(const SearchUnits *units);
bool check_sizes(Task *task, Grid grid, SizeLimits limits);
/* For Method.most_columns: a bound on the columns of any subset that the options allow. */
size_t most_columns(const SearchUnits *units, const Tuning *tuning, SizeLimits limits);
/* For the user's size that is out of this sample's reach, and gets the nearest instead. */
void warn_of_size(Task *task, const Path *path, double size, size_t nearest);

/* A fitted subset. */
typedef struct Subset {
    size_t size;
    const size_t *units;
    double df, rss;
    const double *coefficients; /* the intercept, then the columns of each of `units` in turn */
    bool separated;
} Subset;

/* Picks them out of coefficients for the intercept and all the columns. */
bool subset_keep_coefficients(Task *task, const SearchUnits *units, const double *all,
                              Subset *subset);

/* Makes these the path's candidates. For PURPOSE_SHOW it adds the columns `terms`, and `r2` and
 * `adjr2` for a numeric response. */
bool path_of_subsets(Task *task, Path *path, const SearchUnits *units, const Subset *subsets,
                     size_t count);
void path_add_column(Path *path, PathColumn column);

/* "age + race", or "1" for the intercept alone. */
const char *subset_text(Task *task, const Design *design, const SearchUnits *units,
                        const Subset *subset);

/* The Fitter's hooks, for a path of subsets. */
bool subset_coefficients(Task *task, const Path *path, Range candidates, Dense out);
Names *subset_selection(Task *task, const Path *path, size_t candidate);
