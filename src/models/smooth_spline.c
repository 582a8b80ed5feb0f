/* The cubic smoothing spline: its grids, and the λ that gives a df. */
#include "models/spline_filter.h"

enum { OPTION_LAMBDA, OPTION_DF };
enum { GRID_SIZE = 32, LEAST_SITES = 3, MOST_STEPS = 100 };

/* The default grid runs from λ = 10·n, where df is about 2.0002, to a hundredth of the λ at which
 * the penalty on a typical gap matches a site's weight, where the spline nearly interpolates. */
static const double STIFFEST = 10, LOOSEST = 1e-2;
/* A df this near to the end of its range is at the end, and any is solved for this closely. */
static const double DF_SLACK = 1e-9, DF_TOLERANCE = 1e-12;
static const double LONGEST_STEP = 25;

static bool set_default_grid(Task *task, Path *path, const Sites *sites) {
    const double n = path->sample->weight, gap = typical_gap(task, sites) / site_range(sites);
    const double least = fmax(LEAST_LAMBDA, LOOSEST * n / (double)sites->count * pow(gap, 3));
    return geometric_path(task, path, STIFFEST * n, least, GRID_SIZE);
}

/* The secant method, on scales where df is nearly linear in λ, kept within what it has bracketed.
 * `excess` is log((df − 2)/(sites − df)) less its target, and falls as `at` (log λ) grows. */
typedef struct Root {
    double at, excess, slope, low, high;
    bool started;
} Root;

static double next_trial(Root *root, double at, double excess) {
    const double secant = (excess - root->excess) / (at - root->at);
    if (root->started && secant < 0 && isfinite(secant)) root->slope = secant;
    *(excess > 0 ? &root->low : &root->high) = at;
    *root = (Root){at, excess, root->slope, root->low, root->high, .started = true};
    const double next = at + fmax(-LONGEST_STEP, fmin(LONGEST_STEP, -excess / root->slope));
    return next > root->low && next < root->high ? next : (root->low + root->high) / 2;
}

static bool solve_for_lambda(Task *task, const Sites *sites, double df, double *lambda) {
    const double m = (double)sites->count;
    *lambda = df <= 2 + DF_SLACK ? INFINITY : 0;
    if (df <= 2 + DF_SLACK || df >= m - DF_SLACK) return true;
    Root root = {.slope = -0.3, .low = log(LEAST_LAMBDA), .high = -log(LEAST_LAMBDA)};
    /* For evenly spread x, df is about 1 + (n/64λ)^¼. */
    double at = log(sites->sample->weight / (64 * pow(df - 1, 4)));
    for (int step = 0; step < MOST_STEPS; step++) {
        Measures measures;
        double spare;
        *lambda = exp(at);
        if (!measure_splines(task, sites, lambda, 1, &measures, &spare)) return false;
        if (fabs(measures.df - df) <= DF_TOLERANCE * df || root.high - root.low < DF_TOLERANCE)
            break;
        at = next_trial(&root, at, log(fmax(0, measures.df - 2) / spare * (m - df) / (df - 2)));
    }
    return true;
}

/* A resample that cannot reach a df gets the nearest that it can. */
static bool solve_for_lambdas(Task *task, const Path *path, const Sites *sites, double *lambda) {
    for (size_t k = 0; k < path->count; k++) {
        if (is_users_fit(task, path) && path->values[k] > (double)sites->count + DF_SLACK)
            return fail(task,
                        "'df' must be at most %zu, the number of distinct values of '%s', not %g",
                        sites->count, variable_name(path->sample->problem, 0), path->values[k]);
        if (!solve_for_lambda(task, sites, path->values[k], &lambda[k])) return false;
    }
    return true;
}

static bool measure_in_lanes(Task *task, Path *path, const Sites *sites, const double *lambda) {
    Measures *measures = NEW(task, Measures, path->count);
    double *spare = NEW(task, double, path->count);
    if (failed(task) || !measure_splines(task, sites, lambda, path->count, measures, spare))
        return false;
    for (size_t k = 0; k < path->count; k++)
        spare[k] += (double)(path->sample->size - sites->count);
    path->residual_df = spare;
    return record_measures(task, path, sites, measures);
}

static bool smooth_spline_fit(Task *task, Path *path, Grid grid) {
    static const CurveMethod method = {spline_at_sites, spline_fit, spline_variance,
                                       spline_unit_weights};
    const Curve *curve = start_curve(task, path, &method, LEAST_SITES);
    if (!curve || !(grid.count ? path_with_values(task, path, grid)
                               : set_default_grid(task, path, &curve->sites)))
        return false;
    double *lambda = NEW_COPY(task, double, path->values, path->count);
    if (!lambda || (path->method->tuning.option == OPTION_DF &&
                    !solve_for_lambdas(task, path, &curve->sites, lambda)))
        return false;
    path->columns[0] = (PathColumn){"lambda", lambda, NULL};
    if (!wants_measures(path)) return true;
    return wants_press(path) ? measure_curves(task, path)
                             : measure_in_lanes(task, path, &curve->sites, lambda);
}

static const Fitter spline_fitter = {CURVE_HOOKS, .is_continuous = true, .fit = smooth_spline_fit};

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    (void)options;
    method->fitter = &spline_fitter;
    method->objective = "minimises RSS + λ ∫ f″², with x scaled to [0, 1]";
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_GCV;
    return require_one_predictor(task, problem);
}

const Learner smooth_spline_learner = {
    .name = "smooth_spline",
    .title = "Smoothing spline",
    .options = "",
    .tuning =
        {[OPTION_LAMBDA] = {"lambda", .larger_is_simpler = true}, [OPTION_DF] = {"df", .least = 2}},
    .accepts = ACCEPTS_GAUSSIAN,
    .configure = configure,
};
