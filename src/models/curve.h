/* Smoothers of one predictor. Each works on sorted points, and the hooks here do the rest. */
#pragma once

#include "models/sites.h"
#include "resample/path.h"

/* A candidate on its own sample. Here and below, responses and fits are less the sites' level, and
 * a unit weight is what ℓ(x) gives to one copy of one row at a site. */
typedef struct OwnFit {
    double *fit, *unit_weight; /* for each site, at that site */
    double *left_out;          /* for each member: its prediction without it. May be NULL. */
} OwnFit;

typedef struct Points {
    const double *x; /* ascending */
    size_t count;
} Points;

typedef struct CurveMethod {
    bool (*at_sites)(Task *task, Candidate candidate, const OwnFit *own);
    bool (*fit)(Task *task, Candidate candidate, Points points, double *out);
    bool (*variance)(Task *task, Candidate candidate, Points points, double *out);
    /* Into zeros: a row for each site and a column for each point. */
    bool (*unit_weights)(Task *task, Candidate candidate, Points points, Dense out);
} CurveMethod;

/* The state of a path. */
typedef struct Curve {
    const CurveMethod *method;
    Sites sites;
    const double *repeated; /* x, as often as the sample has each; see repeat_sites() */
    const void *own;        /* the method's */
} Curve;

/* For configure(): fails unless the design is one column. */
bool require_one_predictor(Task *task, const Problem *problem);

/* For fit(): the path's state, which is made if it has none. Only the user's own fit is refused for
 * having fewer than `least` sites. */
Curve *start_curve(Task *task, Path *path, const CurveMethod *method, size_t least);
bool repeat_sites(Task *task, Curve *curve);
/* Sets the path's df, rss and press from at_sites(), if they are wanted. */
bool measure_curves(Task *task, Path *path);

static inline const Curve *curve_of(Candidate candidate) {
    return candidate.path->state;
}

/* From the first site to the last, and the median distance between neighbours. Both are 1 if there
 * is one site. */
double site_range(const Sites *sites);
double typical_gap(Task *task, const Sites *sites);

/* A default grid that runs from one value to the other in equal ratios. */
bool geometric_path(Task *task, Path *path, double from, double to, size_t count);

/* Sets the site's members' left_out to y − e/(1 − h). */
void leave_out_by_formula(const Sites *sites, const OwnFit *own, size_t site);

bool curve_predict(Task *task, const Path *path, Range candidates, const Design *design, Rows rows,
                   Dense out);
bool curve_leverage(Task *task, const Path *path, Range candidates, Rows rows, Dense out);
bool curve_leave_out(Task *task, const Path *path, Range candidates, Rows rows, Dense out);
bool curve_weights(Task *task, const Path *path, size_t candidate, const Design *design, Rows rows,
                   Dense out);
bool curve_variance(Task *task, const Path *path, size_t candidate, const Design *design, Rows rows,
                    double *out);

#define CURVE_HOOKS                                                                                \
    .by_candidate = true, .can_interpolate = true, .prepare = order_rows,                          \
    .predict = curve_predict, .leverage = curve_leverage, .leave_out = curve_leave_out,            \
    .smoother_weights = curve_weights, .variance = curve_variance
