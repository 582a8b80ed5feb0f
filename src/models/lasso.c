/* The lasso and the elastic net, on glmnet's scale and with its default grid. */
#include <math.h>

#include "base/parallel.h"
#include "base/progress.h"
#include "models/net_path.h"

enum { GRID_SIZE = 100, LEAST_GRID_SIZE = 5 };

/* The grid falls to this share of its first value, unless the fit stops improving. */
static const double TALL_RANGE = 1e-4, WIDE_RANGE = 1e-2;
static const double LEAST_GAIN = 1e-5, MOST_EXPLAINED = 0.999;
/* No λ makes a ridge's slopes 0, so the grid starts as if α were at least this. */
static const double LEAST_ALPHA = 1e-3;

typedef struct Job {
    NetPath out;
    bool default_grid;
    double *thresholds, *null_rss; /* for each response */
} Job;

static const Problem *problem_of(const Job *job) {
    return job->out.path->sample->problem;
}

/* When no column can enter, every λ gives the same fit, and one stands for them all. */
static void set_default_grid(const Job *job) {
    Path *path = job->out.path;
    double threshold = 0;
    for (size_t r = 0; r < problem_of(job)->responses; r++)
        threshold = fmax(threshold, job->thresholds[r]);
    const double range = path->sample->size < problem_of(job)->columns ? WIDE_RANGE : TALL_RANGE;
    const double ratio = pow(range, 1.0 / (GRID_SIZE - 1));
    path->values[0] = threshold / fmax(job->out.columns.settings->alpha, LEAST_ALPHA);
    for (size_t k = 1; k < GRID_SIZE; k++) path->values[k] = path->values[k - 1] * ratio;
    if (threshold == 0) path->count = 1;
}

static double share_explained(const Job *job, size_t candidate) {
    double left = 0, total = 0;
    for (size_t r = 0; r < problem_of(job)->responses; r++) {
        left += AT(job->out.rss, candidate, r);
        total += job->null_rss[r];
    }
    return 1 - left / total;
}

static bool ends_grid(const Job *job, size_t candidate) {
    if (!job->default_grid || candidate + 1 < LEAST_GRID_SIZE) return false;
    const double share = share_explained(job, candidate);
    const double gain = share - share_explained(job, candidate - 1);
    const bool gaussian = problem_of(job)->family == FAMILY_GAUSSIAN;
    return share > MOST_EXPLAINED || gain < LEAST_GAIN * (gaussian ? share : 1);
}

static bool begin_response(Task *task, const Job *job, size_t response, Net *net) {
    if (!net_begin(task, net, &job->out.columns, response)) return false;
    job->thresholds[response] = net->threshold;
    job->null_rss[response] = net->null_rss;
    return true;
}

/* A lone response can stop where the grid ends; several learn of it only together. */
static bool follow_path(Task *task, const Job *job, Net *net) {
    const Path *path = job->out.path;
    for (size_t k = 0; k < path->count; k++) {
        const size_t candidate = job->out.order[k];
        if (!net_solve(task, net, path->values[candidate]) ||
            !net_path_record(task, &job->out, net, candidate))
            return false;
        if (problem_of(job)->responses > 1) continue;
        if (ends_grid(job, k)) break;
        progress_report(task, "lasso", (double)k / (double)path->count);
    }
    return true;
}

static bool fit_lone_response(Task *task, const Job *job) {
    const Arena mark = task_mark(task);
    Net net;
    if (!begin_response(task, job, 0, &net)) return false;
    if (job->default_grid) set_default_grid(job);
    if (!follow_path(task, job, &net)) return false;
    task_rewind(task, mark);
    return true;
}

static bool find_threshold(Task *task, size_t response, void *job) {
    return begin_response(task, job, response, &(Net){0});
}

static bool fit_response(Task *task, size_t response, void *job) {
    Net net;
    return begin_response(task, job, response, &net) && follow_path(task, job, &net);
}

static bool fit_several_responses(Task *task, Job *job) {
    const size_t responses = problem_of(job)->responses;
    if (job->default_grid) {
        if (!parallel_for(task, responses, find_threshold, job)) return false;
        set_default_grid(job);
    }
    return parallel_for(task, responses, fit_response, job);
}

static bool fit_path(Task *task, Path *path, Grid grid) {
    const size_t responses = path->sample->problem->responses;
    Job job = {.default_grid = grid.count == 0,
               .thresholds = NEW(task, double, responses),
               .null_rss = NEW(task, double, responses)};
    if (!net_path_begin(task, &job.out, path, grid, GRID_SIZE) ||
        !(responses == 1 ? fit_lone_response(task, &job) : fit_several_responses(task, &job)))
        return false;
    size_t count = 1;
    while (count < path->count && !ends_grid(&job, count - 1)) count++;
    net_path_end(&job.out, count);
    return true;
}

static const Fitter gaussian_fitter = {
    .uses_moments = true, .prepare = net_prepare, .fit = fit_path};
static const Fitter binomial_fitter = {.prepare = net_prepare, .fit = fit_path};

static const char *describe(Task *task, const NetSettings *settings, bool binomial) {
    const char *penalty = settings->alpha == 1 ? "|β|"
                                               : text_format(task, "(%g·|β| + %g·β²/2)",
                                                             settings->alpha, 1 - settings->alpha);
    if (!penalty) return NULL;
    return text_format(task, "minimises %s/2n + λ Σ %s%s%s", binomial ? "deviance" : "RSS",
                       settings->weights ? "w·" : "", penalty, scaling_note(settings));
}

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    const NetSettings settings = {
        .alpha = argument(options->arguments, "alpha")->number,
        .weights = options->penalty,
        .standardize = argument(options->arguments, "standardize")->number != 0,
        .scales_about_mean = true,
    };
    if (!(settings.alpha >= 0 && settings.alpha <= 1))
        return fail(task, "'alpha' must be between 0 and 1, not %g", settings.alpha);
    const bool binomial = problem->family == FAMILY_BINOMIAL;
    method->fitter = binomial ? &binomial_fitter : &gaussian_fitter;
    method->settings = NEW_COPY(task, NetSettings, &settings, 1);
    method->objective = describe(task, &settings, binomial);
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_CV;
    return !failed(task);
}

const Learner lasso_learner = {
    .name = "lasso",
    .title = "Lasso",
    .options = "alpha: number = 1, standardize: boolean = true",
    .tuning = {{"lambda", .larger_is_simpler = true}},
    .accepts = ACCEPTS_GAUSSIAN | ACCEPTS_BINOMIAL | ACCEPTS_SEVERAL_RESPONSES | ACCEPTS_WEIGHTS |
               ACCEPTS_PENALTY,
    .configure = configure,
};
