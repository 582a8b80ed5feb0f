/* Minimises a quadratic plus the elastic net's penalty, exactly, from the last solution.
 *
 * With the non-zero columns and their signs given, the minimum solves a linear system. So the
 * method moves towards that solution, drops a column whose coefficient reaches 0 on the way, and
 * on arriving admits the columns that break the optimality condition |gradient| ≤ l1. The objective
 * falls each time, so no set comes twice. Unlike coordinate descent it does not slow down when the
 * columns are correlated. */
#pragma once

#include "linalg/growing_cholesky.h"
#include "models/net_penalty.h"
#include "models/quadratic.h"

typedef struct ActiveSet {
    Quadratic *quadratic;
    double *beta, *sign; /* for each column; the sign is 0 outside the set */
    ColumnList members;
    size_t capacity;
    bool overflowed; /* the solution needs more members than that */

    GrowingCholesky factor; /* of H + diag(l2) on the members */
    double ridge;           /* the penalty's, when it was factored */
    bool stale;             /* H has changed since: set by whoever changes it */
    Dense gram;             /* the upper triangle of H on the members, if l2 is going to change */
    Dense products;
    double *pull, *step;
} ActiveSet;

/* At β = 0. */
bool active_set_begin(Task *task, ActiveSet *set, Quadratic *quadratic, size_t capacity,
                      bool has_ridge);

/* Over the quadratic's candidates. Its gradient must be that at `beta`, and is so again after. */
bool active_set_minimise(Task *task, ActiveSet *set, const NetPenalty *penalty);

/* Moves to another point, without updating the gradient. */
void active_set_restart(ActiveSet *set, const double *beta);

/* tr (H + diag(l2))⁻¹H on the members. */
bool active_set_trace(Task *task, ActiveSet *set, const NetPenalty *penalty, double *trace);
