#include "models/ridge.h"

#include "linalg/blas.h"
#include "linalg/condition.h"
#include "linalg/factor.h"
#include "models/binomial_ridge.h"
#include "models/shrinkage.h"
#include "resample/reduction.h"

enum { GRID_SIZE = 100, MOST_STEPS = 200 };

/* The default grid runs from where every share is nearly 0 to where every share is nearly 1. */
static const double ABOVE_LARGEST = 1e4, BELOW_LEAST = 1e-4;
/* A df this near to the end of its range is at the end. */
static const double DF_SLACK = 1e-9;

static bool set_default_grid(Task *task, Path *path, const Spectrum *spectrum) {
    const bool has_penalised = spectrum->rank > spectrum->free;
    if (!path_allocate(task, path, has_penalised ? GRID_SIZE : 1)) return false;
    if (!has_penalised) return true;
    const double high = log(ABOVE_LARGEST * spectrum->squares[spectrum->free]);
    const double low = log(BELOW_LEAST * spectrum->squares[spectrum->rank - 1]);
    for (size_t k = 0; k < GRID_SIZE; k++)
        path->values[k] = exp(high + (low - high) * (double)k / (GRID_SIZE - 1));
    return true;
}

/* Solves Σ d²/(d² + λ) = wanted. The sum is convex and falls, so Newton's method climbs to the root
 * from below. Applied to the reciprocal, which is nearly linear, it takes few steps. */
static double lambda_for_df(const Spectrum *spectrum, double wanted) {
    if (wanted <= DF_SLACK) return INFINITY;
    double lambda = 0;
    for (int i = 0; i < MOST_STEPS; i++) {
        double df = 0, slope = 0;
        for (size_t k = spectrum->free; k < spectrum->rank; k++) {
            const double share = spectrum->squares[k] / (spectrum->squares[k] + lambda);
            df += share;
            slope += share / (spectrum->squares[k] + lambda);
        }
        if (df <= wanted * (1 + 1e-15)) break;
        lambda += (df - wanted) / slope * df / wanted;
    }
    return lambda;
}

/* A resample that cannot reach a df gets the nearest that it can. */
static bool solve_for_lambdas(Task *task, const Path *path, double *lambda) {
    const Spectrum *spectrum = path->state;
    const double intercept = path->sample->problem->design->intercept;
    const double least = intercept + (double)spectrum->free,
                 most = intercept + (double)spectrum->rank;
    for (size_t k = 0; k < path->count; k++) {
        const double df = path->values[k];
        if (is_users_fit(task, path) && !(df >= least - DF_SLACK && df <= most + DF_SLACK))
            return fail(task, "'df' must be between %g and %g for these data, not %g", least, most,
                        df);
        lambda[k] = lambda_for_df(spectrum, df - least);
    }
    return true;
}

static bool fit_by_spectrum(Task *task, Path *path, Grid grid) {
    if (!path->state) path->state = (void *)decompose(task, path->sample, path->method->settings);
    if (!path->state || !(grid.count ? path_with_values(task, path, grid)
                                     : set_default_grid(task, path, path->state)))
        return false;
    double *lambda = NEW_COPY(task, double, path->values, path->count);
    if (!lambda ||
        (path->method->tuning.option == OPTION_DF && !solve_for_lambdas(task, path, lambda)))
        return false;
    path->columns[0] = (PathColumn){"lambda", lambda, NULL};
    return summarise_shrinkage(task, path);
}

void penalised_system(const Path *path, const Moments *moments, double lambda, Dense system,
                      double *scale) {
    const Penalty *penalty = path->method->settings;
    const Dense cross = moments->cross;
    for (size_t j = 0; j < system.columns; j++) {
        const double squares = AT(cross, j, j), weight = penalty->weights ? penalty->weights[j] : 1;
        const double unit = penalty->standardize ? squares / path->sample->weight : 1;
        scale[j] = squares > 0 ? 1 / sqrt(squares + (weight > 0 ? lambda * weight * unit : 0)) : 0;
        for (size_t i = 0; i < j; i++) AT(system, i, j) = AT(cross, i, j) * scale[i] * scale[j];
        AT(system, j, j) = 1;
    }
}

/* One Cholesky solve, for a resample with a fixed λ. False, without failing, if inaccurate. */
static bool fit_by_cholesky(Task *task, Path *path, Grid grid) {
    const Moments *moments = path->sample->moments;
    const size_t p = path->sample->problem->columns, q = path->sample->problem->responses;
    const Dense system = dense_new(task, p, p), out = dense_new(task, p + 1, q);
    double *scale = NEW(task, double, p);
    ColumnStatus *status = NEW(task, ColumnStatus, p);
    if (failed(task)) return false;
    penalised_system(path, moments, grid.values[0], system, scale);
    if (!cholesky(system) || inverse_norm(system, out.data) > WELL_CONDITIONED) return false;

    const Dense slopes = dense_block(out, 1, 0, p, q);
    for (size_t r = 0; r < q; r++)
        for (size_t j = 0; j < p; j++) AT(slopes, j, r) = AT(moments->cross, j, p + r) * scale[j];
    cholesky_solve(system, slopes);
    for (size_t r = 0; r < q; r++) {
        for (size_t j = 0; j < p; j++) AT(slopes, j, r) *= scale[j];
        AT(out, 0, r) = moments->mean[p + r] - dot(moments->mean, dense_column(slopes, r), p);
    }
    for (size_t j = 0; j < p; j++)
        status[j] = AT(moments->cross, j, j) > 0 ? COLUMN_USED : COLUMN_CONSTANT;
    path->status = status;
    path->coefficients = out;
    return path_with_values(task, path, grid);
}

static bool ridge_fit(Task *task, Path *path, Grid grid) {
    const Tuning *tuning = &path->method->tuning;
    const bool only_coefficients = path->purpose != PURPOSE_SHOW && tuning->fixed;
    if (only_coefficients && tuning->option == OPTION_LAMBDA && path->sample->moments &&
        fit_by_cholesky(task, path, grid))
        return true;
    return !failed(task) && fit_by_spectrum(task, path, grid);
}

const Fitter ridge_fitter = {SHRINKAGE_HOOKS, .is_continuous = true, .fit = ridge_fit};

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    if (problem->family == FAMILY_BINOMIAL)
        return configure_binomial_ridge(task, problem, options, method);
    const Penalty penalty = {argument(options->arguments, "standardize")->number != 0,
                             options->penalty};
    method->fitter = &ridge_fitter;
    method->settings = NEW_COPY(task, Penalty, &penalty, 1);
    method->objective = text_format(task, "minimises RSS + λ Σ %sβ²%s", penalty.weights ? "w·" : "",
                                    penalty.standardize ? ", on standardised predictors" : "");
    if (method->tuning.by == BY_DEFAULT)
        method->tuning.by = problem->columns + 1 >= problem->rows ? BY_CV : BY_GCV;
    return !failed(task);
}

const Learner ridge_learner = {
    .name = "ridge",
    .title = "Ridge regression",
    .options = "standardize: boolean = true",
    .tuning = {[OPTION_LAMBDA] = {"lambda", .larger_is_simpler = true}, [OPTION_DF] = {"df"}},
    .accepts = ACCEPTS_GAUSSIAN | ACCEPTS_BINOMIAL | ACCEPTS_SEVERAL_RESPONSES | ACCEPTS_WEIGHTS |
               ACCEPTS_PENALTY,
    .configure = configure,
};
