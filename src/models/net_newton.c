#include "models/net_newton.h"

#include <math.h>
#include <string.h>

#include "linalg/blas.h"
#include "models/logistic.h"

enum { FEW_COLUMNS = 24, MOST_ITERATIONS = 500 };

/* A step's size is stepᵀH·step. The fit has converged when the next would be this small, for each
 * unit of total variance. */
static const double CONVERGED = 1e-16;
/* H is recomputed when a step is not smaller than the one before by this factor. */
static const double SLOW = 0.01;
/* Of the mean variance. A row's weight in H may be anything, but it is divided by. */
static const double LEAST_VARIANCE = 1e-10;
/* Of the null deviance. */
static const double NOTHING_LEFT = 1e-9;

static size_t order_of(const NetNewton *newton) {
    return newton->likelihood.table.count + 1;
}

/* The level of rounding falls with the variances, as the classes come apart. */
static void set_lengths(const NetNewton *newton) {
    const NetColumns *columns = newton->solver->columns;
    Quadratic *quadratic = newton->solver->quadratic;
    const size_t count = order_of(newton) - 1;
    quadratic->scale = sqrt(newton->likelihood.total_variance);
    const double factor = quadratic->scale / sqrt(columns->sample->weight);
    for (size_t j = 0; j < count; j++) quadratic->length[j] = columns->length[j] * factor;
    quadratic->length[count] = columns->sample->problem->design->intercept ? quadratic->scale : 0;
}

static bool refresh_curvature(Task *task, NetNewton *newton) {
    const Likelihood *likelihood = &newton->likelihood;
    Reweighted storage;
    const Sample *reweighted = likelihood_reweighted(likelihood, &storage);
    newton->total_variance = likelihood->total_variance;
    set_lengths(newton);
    if (!newton->solver->rows)
        return cross_products(task, &likelihood->table, weights_of_samples, reweighted, 1,
                              &newton->h);
    const double least = LEAST_VARIANCE * reweighted->weight / likelihood->sample->weight;
    for (size_t i = 0; i < likelihood->table.rows; i++)
        newton->rows.weights[i] =
            fmax(sample_weight(reweighted, i), least * sample_weight(likelihood->sample, i));
    return true;
}

/* Scales H as the variances have changed, and then makes it agree with the fall of the score over
 * the last step, by the BFGS formula. */
static void correct_curvature(NetNewton *newton) {
    const size_t order = order_of(newton);
    const double scale = newton->likelihood.total_variance / newton->total_variance;
    double *fall = newton->score_before;
    add_scaled(fall, -1, newton->likelihood.score, order);
    multiply_vector(newton->h_step, newton->h, AS_IS, newton->step);
    const double found = dot(newton->step, fall, order);
    const double modelled = dot(newton->step, newton->h_step, order);
    if (!(found > 0 && modelled > 0)) return;
    for (size_t j = 0; j < order; j++) {
        const double gain = fall[j] / found, loss = newton->h_step[j] / modelled;
#pragma omp simd
        for (size_t i = 0; i < order; i++)
            AT(newton->h, i, j) =
                scale * (AT(newton->h, i, j) - loss * newton->h_step[i]) + gain * fall[i];
    }
    newton->total_variance = newton->likelihood.total_variance;
}

/* Gives the model the likelihood's gradient at its point. */
static void anchor(NetNewton *newton, bool curvature) {
    const Likelihood *likelihood = &newton->likelihood;
    RowQuadratic *rows = newton->solver->rows;
    for (size_t i = 0; rows && i < rows->table.rows; i++)
        rows->target[i] = likelihood->residual[i] + rows->weights[i] * likelihood->log_odds[i];
    if (!rows) {
        multiply_vector(newton->c, newton->h, AS_IS, likelihood->point);
        add_scaled(newton->c, 1, likelihood->score, order_of(newton));
    }
    net_solver_update(newton->solver, curvature);
}

/* While the intercept is alone the variances are equal, and H is a multiple of the moments. */
static void curvature_from_moments(NetNewton *newton) {
    const NetColumns *columns = newton->solver->columns;
    const size_t count = order_of(newton) - 1;
    newton->total_variance = newton->likelihood.total_variance;
    const double variance = newton->total_variance / columns->sample->weight;
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < count; i++)
            AT(newton->h, i, j) = variance * AT(columns->moments->cross, i, j);
    AT(newton->h, count, count) = newton->total_variance;
    set_lengths(newton);
}

/* Moves to the logistic regression on the wanted columns. */
static bool adopt_logistic(Task *task, NetNewton *newton, const bool *wanted) {
    const NetColumns *columns = newton->solver->columns;
    const size_t count = order_of(newton) - 1;
    LogisticFit fit;
    if (!fit_logistic(task, columns->sample, (LogisticRequest){.wanted = wanted}, &fit))
        return false;
    double *point = newton->likelihood.point;
    memcpy(point, fit.coefficients + 1, count * sizeof *point);
    point[count] = fit.coefficients[0] + dot(point, columns->mean, count);
    for (size_t j = 0; j < count; j++)
        if (fit.status[j] == COLUMN_SEPARATES) columns->status[j] = COLUMN_SEPARATES;
    newton->separated = fit.separated;
    newton->deviance = fit.deviance;
    active_set_restart(&newton->solver->set, point);
    return true;
}

static bool choose_columns(Task *task, const NetColumns *columns, bool penalised_too,
                           bool **wanted) {
    const size_t count = columns->sample->problem->columns;
    bool any = false;
    *wanted = NEW(task, bool, count);
    for (size_t j = 0; *wanted && j < count; j++) {
        (*wanted)[j] = columns->length[j] > 0 && (penalised_too || !is_penalised(columns, j));
        any |= (*wanted)[j];
    }
    return any;
}

static bool begin_rows(Task *task, NetNewton *newton, const NetColumns *columns) {
    const Problem *problem = columns->sample->problem;
    const size_t count = problem->columns;
    const double **x = NEW_COPY(task, const double *, problem->x, count + 1);
    double *centre = NEW_COPY(task, double, columns->mean, count + 1);
    const double *zeros = NEW_ZEROS(task, double, problem->rows);
    if (failed(task)) return false;
    x[count] = zeros;
    centre[count] = -1; /* makes the column of ones */
    newton->likelihood.scored.count = 0;
    return row_quadratic_begin(task, &newton->rows, &(Table){x, centre, problem->rows, count + 1},
                               columns->sketch) &&
           net_solver_begin(task, newton->solver, columns, &newton->rows.base);
}

static bool begin_gram(Task *task, NetNewton *newton, const NetColumns *columns) {
    const size_t order = order_of(newton);
    newton->h = dense_zeros(task, order, order);
    newton->c = NEW_ZEROS(task, double, order);
    return !failed(task) && gram_quadratic_begin(task, &newton->gram, newton->h, newton->c) &&
           net_solver_begin(task, newton->solver, columns, &newton->gram.base);
}

static bool fit_unpenalised_columns(Task *task, NetNewton *newton) {
    const NetColumns *columns = newton->solver->columns;
    Likelihood *likelihood = &newton->likelihood;
    newton->separated = has_one_class(columns->sample);
    bool *wanted;
    const bool any = choose_columns(task, columns, false, &wanted) && !newton->separated;
    if (failed(task) || !likelihood_move(task, likelihood, likelihood->point)) return false;
    newton->deviance = newton->null_deviance = likelihood->deviance;
    active_set_restart(&newton->solver->set, likelihood->point);
    if (any && !(adopt_logistic(task, newton, wanted) &&
                 likelihood_move(task, likelihood, likelihood->point)))
        return false;
    newton->exhausted =
        newton->separated && (!any || newton->deviance < NOTHING_LEFT * newton->null_deviance);
    if (any || newton->solver->rows) return refresh_curvature(task, newton);
    curvature_from_moments(newton);
    return true;
}

NetNewton *net_newton_new(Task *task, NetSolver *solver, const NetColumns *columns) {
    const size_t order = columns->sample->problem->columns + 1;
    NetNewton *newton = NEW(task, NetNewton, 1);
    if (!newton) return NULL;
    *newton = (NetNewton){.solver = solver,
                          .contraction = 1,
                          .step = NEW(task, double, order),
                          .h_step = NEW(task, double, order),
                          .score_before = NEW(task, double, order)};
    if (!likelihood_begin(task, &newton->likelihood, columns->sample, columns->mean) ||
        !(columns->sketch ? begin_rows : begin_gram)(task, newton, columns) ||
        !fit_unpenalised_columns(task, newton))
        return NULL;
    if (solver->rows)
        row_quadratic_shortlist(solver->rows, solver->set.sign, solver->penalty.l1, 1);
    anchor(newton, true);
    return newton;
}

/* Finds the step to the model's minimum, and returns its size in `*size`. */
static bool propose(Task *task, NetNewton *newton, double *size) {
    if (!net_solver_minimise(task, newton->solver)) return false;
    const size_t order = order_of(newton);
    for (size_t j = 0; j < order; j++)
        newton->step[j] = newton->solver->set.beta[j] - newton->likelihood.point[j];
    if (newton->solver->rows) {
        *size = row_quadratic_distance(&newton->rows, newton->likelihood.residual);
        return true;
    }
    multiply_vector(newton->h_step, newton->h, AS_IS, newton->step);
    *size = fabs(dot(newton->step, newton->h_step, order));
    return true;
}

static bool take_step(Task *task, NetNewton *newton, double size, bool slow) {
    Likelihood *likelihood = &newton->likelihood;
    const bool by_rows = newton->solver->rows;
    memcpy(newton->score_before, likelihood->score, order_of(newton) * sizeof(double));
    if (!likelihood_step(task, likelihood, newton->step, size, &newton->solver->penalty))
        return false;
    const bool refresh = slow || (!by_rows && order_of(newton) < FEW_COLUMNS);
    if (refresh && !refresh_curvature(task, newton)) return false;
    if (!refresh && !by_rows) correct_curvature(newton);
    anchor(newton, refresh || !by_rows);
    return true;
}

/* The last step is not evaluated, as the model is as good as exact over it. */
static void finish(NetNewton *newton, double size) {
    const Likelihood *likelihood = &newton->likelihood;
    const RowQuadratic *rows = newton->solver->rows;
    double rise = rows ? 0 : dot(likelihood->score, newton->step, order_of(newton));
    for (size_t i = 0; rows && i < rows->table.rows; i++)
        if (rows->weights[i] > 0)
            rise += likelihood->residual[i] * (likelihood->residual[i] - rows->residual[i]) /
                    rows->weights[i];
    newton->deviance = fmax(0, likelihood->deviance - 2 * rise + size);
}

/* A lucky ratio is not believed: H's error in a random direction falls as rows outnumber columns.
 */
static double least_contraction(const NetNewton *newton) {
    return 0.01 * (double)order_of(newton) / (double)newton->likelihood.sample->distinct;
}

/* The first step at a new λ predicts, and the rest correct. The ratio of two corrections says how
 * good H is, and so how small the next step would be. */
bool net_newton_solve(Task *task, NetNewton *newton) {
    double size = INFINITY;
    bool slow = false;
    newton->contraction = fmin(1, 2 * newton->contraction); /* H ages while it goes unmeasured */
    for (int iteration = 0, corrections = -1; iteration < MOST_ITERATIONS; iteration++) {
        const double previous = size, variance = newton->likelihood.total_variance;
        if (!propose(task, newton, &size)) return false;
        const double ratio = size / previous;
        if (++corrections > 1) newton->contraction = fmax(least_contraction(newton), ratio);
        const double next = corrections ? size * fmax(newton->contraction, ratio) : size;
        const bool at_rounding = slow && ratio > 0.5 && size < 1e-12 * newton->null_deviance;
        if (fmin(size, next) < CONVERGED * variance || at_rounding) {
            bool complete;
            if (!net_solver_verify(task, newton->solver, &complete)) return false;
            finish(newton, size);
            if (complete) return true;
            size = INFINITY;
            corrections = -1;
            continue;
        }
        slow = ratio > SLOW;
        if (!take_step(task, newton, size, slow)) return false;
    }
    return fail(task, "the penalised fit did not converge");
}

bool net_newton_unpenalised(Task *task, NetNewton *newton) {
    NetSolver *solver = newton->solver;
    bool *wanted;
    choose_columns(task, solver->columns, true, &wanted);
    solver->dual = NULL;
    net_solver_set_lambda(solver, 0);
    return !failed(task) && adopt_logistic(task, newton, wanted);
}

bool net_newton_settle(Task *task, NetNewton *newton) {
    if (!likelihood_move(task, &newton->likelihood, newton->solver->set.beta) ||
        !refresh_curvature(task, newton))
        return false;
    anchor(newton, true);
    return true;
}
