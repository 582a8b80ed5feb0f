/* The binomial elastic net: Newton's method, where each step minimises a quadratic model of the
 * deviance plus the penalty. */
#pragma once

#include "models/net_model.h"

typedef struct NetNewton {
    NetModel model;
    double contraction; /* the latest ratio of the sizes of two correcting steps */
    double deviance, null_deviance;
    bool separated; /* by columns that no penalty restrains */
    bool exhausted; /* they leave the others nothing to explain */
} NetNewton;

/* Begins the solver too, at the fit of the unpenalised columns. */
NetNewton *net_newton_new(Task *task, NetSolver *solver, const NetColumns *columns);

/* At the solver's λ. */
bool net_newton_solve(Task *task, NetNewton *newton);

/* At λ = 0, where there may be no minimum: as logistic regression. Nothing may follow it. */
bool net_newton_unpenalised(Task *task, NetNewton *newton);
