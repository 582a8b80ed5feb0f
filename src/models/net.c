#include "models/net.h"

#include <math.h>
#include <string.h>

#include "linalg/blas.h"
#include "resample/aliasing.h"

/* Screening needs a solution nearby, so a long way down is walked in steps of these ratios. */
static const double STRIDE = 0.85, DUAL_STRIDE = 0.5;
/* With more columns than rows, λ = 0 has many solutions. The limit of the path stands for them, and
 * is reached when the penalty is this share of the data's pull. */
static const double NEGLIGIBLE = 1e-11, SLIGHT = 1e-7;

static bool begin_from_moments(Task *task, Net *net, const NetColumns *columns) {
    const size_t count = columns->sample->problem->columns;
    const Dense cross = columns->moments->cross;
    if (!gram_quadratic_begin(task, &net->gram, dense_block(cross, 0, 0, count, count),
                              dense_column(cross, count + net->response)))
        return false;
    return net_solver_begin(task, &net->solver, columns, &net->gram.base);
}

static bool begin_from_rows(Task *task, Net *net, const NetColumns *columns) {
    const Problem *problem = columns->sample->problem;
    const Table table = {problem->x, columns->mean, problem->rows, problem->columns};
    RowQuadratic *rows = &net->rows;
    if (!row_quadratic_begin(task, rows, &table, columns->sketch)) return false;
    const size_t y = problem->columns + net->response;
    weights_of_samples(columns->sample, 0, 0, problem->rows, rows->weights);
    for (size_t i = 0; i < problem->rows; i++)
        rows->target[i] = rows->residual[i] =
            columns->length[y] > 0 ? rows->weights[i] * (problem->x[y][i] - columns->mean[y]) : 0;
    return net_solver_begin(task, &net->solver, columns, &rows->base);
}

static double gaussian_rss(const Net *net) {
    if (net->solver.rows) return row_quadratic_distance(&net->rows, NULL);
    const double *beta = net->solver.set.beta, *gradient = net->gram.base.gradient;
    double explained = 0;
#pragma omp simd reduction(+ : explained)
    for (size_t j = 0; j < net->gram.base.columns; j++)
        explained += beta[j] * (net->gram.c[j] + gradient[j]);
    return explained < net->null_rss ? net->null_rss - explained : 0;
}

static bool begin_gaussian(Task *task, Net *net, const NetColumns *columns) {
    const size_t count = columns->sample->problem->columns;
    if (!(columns->sketch ? begin_from_rows : begin_from_moments)(task, net, columns)) return false;
    Quadratic *quadratic = net->solver.quadratic;
    memcpy(quadratic->length, columns->length, count * sizeof(double));
    quadratic->scale = columns->length[count + net->response];
    net->null_rss = quadratic->scale * quadratic->scale;
    if (!net_solver_minimise(task, &net->solver)) return false;
    net->rss = gaussian_rss(net);
    return true;
}

static void read_newton(Net *net) {
    net->null_rss = net->newton->null_deviance;
    net->rss = net->newton->deviance;
    net->separated = net->newton->separated;
}

bool net_begin(Task *task, Net *net, const NetColumns *columns, size_t response) {
    *net = (Net){.response = response};
    if (columns->sample->problem->family == FAMILY_BINOMIAL) {
        net->newton = net_newton_new(task, &net->solver, columns);
        if (!net->newton) return false;
        read_newton(net);
        if (net->newton->exhausted) return true;
    } else if (!begin_gaussian(task, net, columns)) {
        return false;
    }
    return net_solver_threshold(task, &net->solver, &net->threshold);
}

static bool solve_at(Task *task, Net *net, double lambda) {
    net_solver_set_lambda(&net->solver, lambda);
    if (net->newton) return net_newton_solve(task, net->newton);
    for (bool complete = false; !complete;)
        if (!net_solver_minimise(task, &net->solver) ||
            !net_solver_verify(task, &net->solver, &complete))
            return false;
    net->rss = gaussian_rss(net);
    return true;
}

/* The limit depends on the penalties' ratio, so if it can, λ stops where the ridge does. */
static double negligible_lambda(const Net *net) {
    const NetColumns *columns = net->solver.columns;
    const double alpha = columns->settings->alpha;
    double pull = INFINITY;
    for (size_t j = 0; j < columns->sample->problem->columns; j++)
        if (is_penalised(columns, j))
            pull = fmin(pull, columns->length[j] * sqrt(net->null_rss) / columns->unit[j]);
    if (alpha == 1) return NEGLIGIBLE * pull;
    return fmin(net_solver_least_ridge(&net->solver) / (1 - alpha), SLIGHT * pull / alpha);
}

static bool walk_to(Task *task, Net *net, double lambda) {
    const double alpha = net->solver.columns->settings->alpha;
    if (lambda * alpha < SLIGHT * net->threshold) lambda = fmax(lambda, negligible_lambda(net));
    for (double next = fmin(net->solver.lambda, net->threshold / alpha); alpha > 0;) {
        next *= net->solver.dual ? DUAL_STRIDE : STRIDE;
        if (next <= lambda || isinf(next)) break;
        if (!solve_at(task, net, next)) return false;
    }
    return solve_at(task, net, lambda);
}

/* With no penalty to steady it, the fit may need more digits than the moments have. */
static bool solve_least_squares(Task *task, Net *net) {
    const NetColumns *columns = net->solver.columns;
    const size_t count = columns->sample->problem->columns;
    bool *wanted = NEW(task, bool, count);
    ColumnStatus *status = NEW(task, ColumnStatus, count);
    double *beta = NEW_ZEROS(task, double, count);
    Reduction reduction;
    Dense triangle;
    if (failed(task) || !reduce_sample(task, columns->sample, &reduction)) return false;
    for (size_t j = 0; j < count; j++) wanted[j] = columns->length[j] > 0;
    if (!find_usable_columns(task, &reduction, count, wanted, status, &triangle)) return false;
    const size_t rank = triangle.rows - 1;
    const double scale = reduction.length[count + net->response];
    double *solved = dense_column(triangle, rank + net->response);
    triangular_solve(dense_block(triangle, 0, 0, rank, rank), AS_IS, dense_view(solved, rank, 1));
    for (size_t j = 0, k = 0; j < count; j++)
        if (wanted[j] && status[j] == COLUMN_USED)
            beta[j] = solved[k++] * scale / reduction.length[j];
    net->rss = pow(solved[rank] * scale, 2);
    net_solver_set_lambda(&net->solver, 0);
    active_set_restart(&net->solver.set, beta);
    return true;
}

static bool solve_penalised(Task *task, Net *net, double lambda) {
    return net->solver.rows ? walk_to(task, net, lambda) : solve_at(task, net, lambda);
}

bool net_solve(Task *task, Net *net, double lambda) {
    if (!net->newton)
        return lambda == 0 && !net->solver.rows ? solve_least_squares(task, net)
                                                : solve_penalised(task, net, lambda);
    if (net->newton->exhausted) return true;
    if (!(lambda == 0 ? net_newton_unpenalised(task, net->newton)
                      : solve_penalised(task, net, lambda)))
        return false;
    read_newton(net);
    return true;
}

void net_coefficients(const Net *net, double *out) {
    const NetColumns *columns = net->solver.columns;
    const size_t count = columns->sample->problem->columns;
    const double *beta = net->solver.set.beta;
    double at_means = 0;
#pragma omp simd reduction(+ : at_means)
    for (size_t j = 0; j < count; j++) {
        out[j + 1] = beta[j];
        at_means += beta[j] * columns->mean[j];
    }
    out[0] = (net->newton ? beta[count] : columns->mean[count + net->response]) - at_means;
}

bool net_df(Task *task, Net *net, double *df) {
    NetSolver *solver = &net->solver;
    const Problem *problem = solver->columns->sample->problem;
    if (net->newton && solver->penalty.ridge > 0 && !net_model_settle(task, &net->newton->model))
        return false;
    if (!net_solver_trace(task, solver, df)) return false;
    /* A binomial fit's intercept is a column, which is in the set unless it is exactly 0. */
    const bool counted = net->newton && (solver->dual || solver->set.sign[problem->columns] != 0);
    if (problem->design->intercept && !counted) *df += 1;
    return true;
}
