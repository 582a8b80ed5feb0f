/* Minimises a quadratic plus the elastic net's penalty, by whichever method suits its shape. */
#pragma once

#include "models/active_set.h"
#include "models/net_columns.h"
#include "models/net_dual.h"

typedef struct NetSolver {
    const NetColumns *columns;
    Quadratic *quadratic; /* any column past the design's is not penalised */
    RowQuadratic *rows;   /* the same, or NULL if it is held as moments */
    NetPenalty penalty;
    ActiveSet set; /* set.beta is the solution, under the dual method too */
    NetDual *dual; /* NULL until the set has overflowed */
    double lambda;
} NetSolver;

/* With λ infinite, so that only the unpenalised columns can enter. */
bool net_solver_begin(Task *task, NetSolver *solver, const NetColumns *columns,
                      Quadratic *quadratic);

void net_solver_set_lambda(NetSolver *solver, double lambda);

/* The dual system cannot be solved at a ridge of 0, so its limit is taken at one that is negligible
 * beside the smallest column and, as far as may be, not lost beside them all. */
double net_solver_least_ridge(const NetSolver *solver);

/* The quadratic's c has changed, and with `curvature` its H too. */
void net_solver_update(NetSolver *solver, bool curvature);

/* Over the candidates alone. */
bool net_solver_minimise(Task *task, NetSolver *solver);
/* Then looks at the other columns. `*complete` is false if any became candidates to enter. */
bool net_solver_verify(Task *task, NetSolver *solver, bool *complete);

/* At the first solution: the least λ·α at which no penalised column enters. */
bool net_solver_threshold(Task *task, NetSolver *solver, double *threshold);

/* The trace of the smoother on the non-zero columns, which for the lasso is their number. */
bool net_solver_trace(Task *task, NetSolver *solver, double *trace);
