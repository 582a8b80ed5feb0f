/* The quadratic model of a binomial likelihood, about its point. The intercept is its last column.
 *
 * Held as moments, its H is corrected after each step and seldom recomputed, and a pass over the
 * rows scores only the columns that might enter. */
#pragma once

#include "models/likelihood.h"
#include "models/net_solver.h"

typedef struct NetModel {
    NetSolver *solver;
    Likelihood likelihood;
    double *step; /* from the likelihood's point to the solver's */
    RowQuadratic rows;

    GramQuadratic gram;
    Dense h;
    double *c;
    double total_variance; /* behind h */
    bool exact;            /* h and every score were computed at the point */
    double *h_step, *fall;
    /* For each column: its last exact |score|, and the likelihood's drift at the time. */
    double *known_score, *known_at;
} NetModel;

/* Begins the solver and the likelihood too, and evaluates the fit of the intercept alone. */
bool net_model_begin(Task *task, NetModel *model, NetSolver *solver, const NetColumns *columns);

/* Evaluates the likelihood at the solver's point, and makes the model exact there. */
bool net_model_settle(Task *task, NetModel *model);

/* Sets `step`, and returns its size, stepᵀH·step. */
double net_model_measure(NetModel *model);

/* The deviance after that step, by the model. */
double net_model_deviance(const NetModel *model, double size);

/* Takes that step, and rebuilds the model at its end, with a new H if `refresh`. */
bool net_model_step(Task *task, NetModel *model, double size, bool refresh);

/* Whether no column that the model has not been following closely can enter. If one may, it will be
 * followed from now on. */
bool net_model_verify(Task *task, NetModel *model, double size, bool *complete);
