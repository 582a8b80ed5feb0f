/* A sample as smoothers see it: its distinct points, in order, each with its rows. */
#pragma once

#include <float.h>

#include "resample/learner.h"

typedef struct Sites {
    const Sample *sample;
    size_t count;
    const double *x;      /* the first predictor, ascending */
    const double *weight; /* Σ count */
    const double *y;      /* the mean response, less `level` */
    double level;         /* a typical response, so that an offset costs no digits */
    double within;        /* Σ count·(response − its site's mean)² */
    /* The members of site s are the rows from rows[first[s]] up to rows[first[s + 1]]. */
    const uint32_t *first, *rows;
} Sites;

/* A prepare() hook: sorts the problem's rows. */
bool order_rows(Task *task, const Method *method, const Problem *problem, const void **prepared);

/* Points that differ only by rounding are one site. */
bool find_sites(Task *task, const Path *path, Sites *sites);

typedef struct Member {
    double count;
    double y; /* less the level */
} Member;

static inline Member member_of(const Sites *sites, size_t site, size_t member) {
    if (sites->first[site + 1] - sites->first[site] == 1)
        return (Member){sites->weight[site], sites->y[site]};
    const size_t row = sites->rows[member];
    return (Member){sites->sample->counts[row], sites->sample->problem->y[0][row] - sites->level};
}

/* Distances from a point of this magnitude that differ by less are tied. It covers the rounding of
 * a change of units, so that rows tied in inches are tied in centimetres. */
static inline double tie_margin(double magnitude, double distance) {
    return 4 * DBL_EPSILON * magnitude + 1e-10 * distance + DBL_MIN;
}

/* What a pass over the sites learns of one candidate. */
typedef struct Measures {
    double df, rss;
    double press, press_squares; /* as in Path */
} Measures;

static inline void add_left_out(Measures *measures, Member member, double predicted) {
    const double square = (member.y - predicted) * (member.y - predicted);
    measures->press += member.count * square;
    measures->press_squares += member.count * square * square;
}

/* Whether anything will read the path's df and rss; and whether its leave-one-out errors. */
bool wants_measures(const Path *path);
bool wants_press(const Path *path);

/* From the measures of each candidate, whose `rss` is that of the sites' means. */
bool record_measures(Task *task, Path *path, const Sites *sites, const Measures *measures);
