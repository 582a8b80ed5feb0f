/* The binomial elastic net: Newton's method, where each step minimises a quadratic model of the
 * deviance plus the penalty. The intercept is the model's last column. */
#pragma once

#include "models/likelihood.h"
#include "models/net_solver.h"

typedef struct NetNewton {
    NetSolver *solver;
    Likelihood likelihood; /* its point is the last that was evaluated, and anchors the model */
    GramQuadratic gram;
    RowQuadratic rows;
    Dense h;
    double *c;
    double total_variance; /* behind h */
    double contraction;    /* the latest ratio of the sizes of two correcting steps */
    double *step, *h_step, *score_before;

    double deviance, null_deviance;
    bool separated; /* by columns that no penalty restrains */
    bool exhausted; /* they leave the others nothing to explain */
} NetNewton;

/* Begins the solver too, at the fit of the unpenalised columns. */
NetNewton *net_newton_new(Task *task, NetSolver *solver, const NetColumns *columns);

/* At the solver's λ. */
bool net_newton_solve(Task *task, NetNewton *newton);

/* At λ = 0, where there may be no minimum: as logistic regression. */
bool net_newton_unpenalised(Task *task, NetNewton *newton);

/* Makes the model's H exact at the solution. */
bool net_newton_settle(Task *task, NetNewton *newton);
