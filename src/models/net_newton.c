#include "models/net_newton.h"

#include <math.h>

#include "linalg/blas.h"
#include "models/logistic.h"

enum { MOST_ITERATIONS = 500 };

/* The fit has converged when the next step's size would be this, for each unit of variance. */
static const double CONVERGED = 1e-16;
/* H is recomputed when a step is not smaller than the one before by this factor. */
static const double SLOW = 0.01;
/* Shares of the null deviance. */
static const double NOTHING_LEFT = 1e-9, ROUNDING = 1e-9;

/* Moves the solver to the logistic regression on the unpenalised columns, or on all. */
static bool adopt_logistic(Task *task, NetNewton *newton, bool penalised_too) {
    const NetColumns *columns = newton->model.solver->columns;
    const size_t count = columns->sample->problem->columns;
    bool *wanted = NEW(task, bool, count);
    if (!wanted) return false;
    for (size_t j = 0; j < count; j++)
        wanted[j] = columns->length[j] > 0 && (penalised_too || !is_penalised(columns, j));
    LogisticFit fit;
    if (!fit_logistic(task, columns->sample, (LogisticRequest){.wanted = wanted}, &fit))
        return false;
    double *point = newton->model.step;
    for (size_t j = 0; j < count; j++) {
        point[j] = fit.coefficients[j + 1];
        if (fit.status[j] == COLUMN_SEPARATES) columns->status[j] = COLUMN_SEPARATES;
    }
    point[count] = fit.coefficients[0] + dot(point, columns->mean, count);
    active_set_restart(&newton->model.solver->set, point);
    newton->separated = fit.separated;
    newton->deviance = fit.deviance;
    return true;
}

static bool has_unpenalised(const NetColumns *columns) {
    for (size_t j = 0; j < columns->sample->problem->columns; j++)
        if (columns->length[j] > 0 && !is_penalised(columns, j)) return true;
    return false;
}

NetNewton *net_newton_new(Task *task, NetSolver *solver, const NetColumns *columns) {
    NetNewton *newton = NEW_ZEROS(task, NetNewton, 1);
    if (!newton || !net_model_begin(task, &newton->model, solver, columns)) return NULL;
    newton->contraction = 1;
    newton->deviance = newton->null_deviance = newton->model.likelihood.deviance;
    newton->separated = newton->exhausted = has_one_class(columns->sample);
    if (newton->exhausted || !has_unpenalised(columns)) return newton;
    if (!adopt_logistic(task, newton, false) || !net_model_settle(task, &newton->model))
        return NULL;
    newton->exhausted =
        newton->separated && newton->deviance < NOTHING_LEFT * newton->null_deviance;
    return newton;
}

/* The sizes of the steps at one λ. The first predicts, and the rest correct. */
typedef struct Steps {
    int count;
    double size;
    bool slow;
} Steps;

/* The ratio of two corrections says how good H is, and so how small the next step would be. A lucky
 * ratio is not believed: H's error in a random direction falls only as rows outnumber columns. */
static bool has_converged(NetNewton *newton, Steps *steps, double size) {
    const Likelihood *likelihood = &newton->model.likelihood;
    const double luckiest =
        0.01 * (double)(likelihood->table.count + 1) / (double)likelihood->sample->distinct;
    const double ratio = steps->count > 0 ? size / steps->size : 0;
    const bool stuck = steps->slow && ratio > 0.5 && size < ROUNDING * newton->null_deviance;
    *steps = (Steps){steps->count + 1, size, .slow = ratio > SLOW};
    if (steps->count > 2) newton->contraction = fmax(luckiest, ratio);
    const double next = steps->count > 1 ? size * fmin(1, fmax(newton->contraction, ratio)) : size;
    return next < CONVERGED * likelihood->total_variance || stuck;
}

/* The last step is not evaluated, as the model is as good as exact over it. */
bool net_newton_solve(Task *task, NetNewton *newton) {
    NetModel *model = &newton->model;
    newton->contraction = fmin(1, 2 * newton->contraction); /* H ages while it goes unmeasured */
    Steps steps = {0};
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        if (!net_solver_minimise(task, model->solver)) return false;
        if (!has_converged(newton, &steps, net_model_measure(model))) {
            if (!net_model_step(task, model, steps.size, steps.slow)) return false;
            continue;
        }
        newton->deviance = net_model_deviance(model, steps.size);
        bool complete;
        if (!net_model_verify(task, model, steps.size, &complete)) return false;
        if (complete) return true;
        steps = (Steps){0};
    }
    return fail(task, "the penalised fit did not converge");
}

bool net_newton_unpenalised(Task *task, NetNewton *newton) {
    NetSolver *solver = newton->model.solver;
    solver->dual = NULL;
    net_solver_set_lambda(solver, 0);
    return adopt_logistic(task, newton, true);
}
