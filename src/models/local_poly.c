/* Local polynomial regression: its options, its grids, and its hooks. */
#include "base/progress.h"
#include "models/local_fit.h"

enum { OPTION_BANDWIDTH, OPTION_SPAN };
enum { LEAST_GRID = 16, MOST_GRID = 64 };

typedef struct LocalSettings {
    Kernel kernel;
    size_t degree;
} LocalSettings;

static const char *const KERNEL_NAMES[] = {"gaussian", "epanechnikov", "tricube", "box"};

/* The default grid runs from this many times the range of x to this fraction of a typical gap, in
 * steps of at most these ratios. The box's criteria jump, so it gets fine steps, unrefined. */
static const double WIDEST = 2, NARROWEST = 0.5, COARSE_STEP = 1.7, FINE_STEP = 1.1;
/* As in loess, so that a span of 0.29 on 100 rows is 29 of them. */
static const double SPAN_SLACK = 1e-5;
/* Above this leverage, e/(1 − h) loses digits, and the window may have to widen without the row. */
static const double HIGH_LEVERAGE = 0.999;

static LocalRule rule_of(Candidate candidate) {
    const Method *method = candidate.path->method;
    const LocalSettings *settings = method->settings;
    const Curve *curve = curve_of(candidate);
    const double value = candidate.path->values[candidate.index];
    LocalRule rule = {curve, settings->kernel, min_size(settings->degree + 1, curve->sites.count),
                      .width = value};
    if (method->tuning.option == OPTION_SPAN) {
        const double size = (double)candidate.path->sample->size;
        rule.neighbours = (size_t)fmax(1, fmin(size, value * size + SPAN_SLACK));
        rule.width = sqrt(fmin(fmax(1, value), DBL_MAX));
    }
    return rule;
}

static bool leave_members_out(Task *task, const LocalRule *rule, const OwnFit *own) {
    const Sites *sites = &rule->curve->sites;
    double *weights = NEW(task, double, sites->count);
    Stretch stretch = {0};
    for (size_t s = 0, first_copy = 0; weights && s < sites->count; s++) {
        const bool alone = sites->first[s + 1] - sites->first[s] == 1;
        if (!alone || sites->weight[s] * own->unit_weight[s] < HIGH_LEVERAGE) {
            leave_out_by_formula(sites, own, s);
        } else if (sites->count == 1) {
            own->left_out[0] = NAN;
        } else if (keep_going(task)) {
            const Window window = window_at(rule, sites->x[s], &first_copy);
            direct_weights(rule, &window, s, &stretch, weights);
            own->left_out[sites->first[s]] = weighted_response(sites, stretch, weights);
        }
    }
    return !failed(task);
}

static bool at_sites(Task *task, Candidate candidate, const OwnFit *own) {
    const LocalRule rule = rule_of(candidate);
    const Points points = {rule.curve->sites.x, rule.curve->sites.count};
    return fit_locally(task, &rule, points, (LocalResults){own->fit, own->unit_weight}) &&
           (!own->left_out || leave_members_out(task, &rule, own));
}

static bool fit(Task *task, Candidate candidate, Points points, double *out) {
    const LocalRule rule = rule_of(candidate);
    return fit_locally(task, &rule, points, (LocalResults){.fit = out});
}

static bool variance(Task *task, Candidate candidate, Points points, double *out) {
    const LocalRule rule = rule_of(candidate);
    return fit_locally(task, &rule, points, (LocalResults){.variance = out});
}

static bool unit_weights(Task *task, Candidate candidate, Points points, Dense out) {
    const LocalRule rule = rule_of(candidate);
    Stretch stretch = {0};
    for (size_t i = 0, first_copy = 0; i < points.count && keep_going(task); i++) {
        const Window window = window_at(&rule, points.x[i], &first_copy);
        direct_weights(&rule, &window, NOT_FOUND, &stretch, dense_column(out, i));
    }
    return !failed(task);
}

static bool set_default_grid(Task *task, Path *path, const Sites *sites) {
    const double from = WIDEST * site_range(sites), to = NARROWEST * typical_gap(task, sites);
    const double steps =
        log(from / to) / log(fitter_of(path)->is_continuous ? COARSE_STEP : FINE_STEP);
    return geometric_path(task, path, from, to,
                          (size_t)fmax(LEAST_GRID, fmin(MOST_GRID, steps + 2)));
}

static bool local_poly_fit(Task *task, Path *path, Grid grid) {
    static const CurveMethod method = {at_sites, fit, variance, unit_weights};
    const LocalSettings *settings = path->method->settings;
    Curve *curve = start_curve(task, path, &method, settings->degree + 1);
    if (!curve || (path->method->tuning.option == OPTION_SPAN && !repeat_sites(task, curve)))
        return false;
    return (grid.count ? path_with_values(task, path, grid)
                       : set_default_grid(task, path, &curve->sites)) &&
           measure_curves(task, path);
}

static const Fitter smooth_fitter = {CURVE_HOOKS, .is_continuous = true, .fit = local_poly_fit};
static const Fitter box_fitter = {CURVE_HOOKS, .fit = local_poly_fit};

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    static const char *const shapes[MOST_TERMS] = {"constant", "line", "quadratic", "cubic"};
    const double degree = argument(options->arguments, "degree")->number;
    if (degree < 0 || degree >= MOST_TERMS)
        return fail(task, "'degree' must be 0, 1, 2 or 3, not %g", degree);
    LocalSettings settings = {.degree = (size_t)degree};
    for (size_t i = 0; i < COUNT_OF(KERNEL_NAMES); i++)
        if (argument_is(options->arguments, "kernel", KERNEL_NAMES[i])) settings.kernel = (Kernel)i;
    method->fitter = settings.kernel == KERNEL_BOX ? &box_fitter : &smooth_fitter;
    method->settings = NEW_COPY(task, LocalSettings, &settings, 1);
    method->objective =
        text_format(task, "fits a %s at each x by least squares, weighted by the %s kernel",
                    shapes[settings.degree], KERNEL_NAMES[settings.kernel]);
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_LOOCV;
    return !failed(task) && require_one_predictor(task, problem);
}

const Learner local_poly_learner = {
    .name = "local_poly",
    .title = "Local polynomial regression",
    .options =
        "degree: integer = 1, kernel: 'gaussian'|'epanechnikov'|'tricube'|'box' = 'gaussian'",
    .tuning = {[OPTION_BANDWIDTH] = {"bandwidth", .larger_is_simpler = true, .above_least = true},
               [OPTION_SPAN] = {"span", .larger_is_simpler = true, .above_least = true}},
    .accepts = ACCEPTS_GAUSSIAN,
    .configure = configure,
};
