/* Local fits at many points. They are cut into runs that share an expansion. A point whose
 * equations would be inaccurate is fitted directly, and lends the rest of its run its basis. */
#include "base/parallel.h"
#include "base/progress.h"
#include "models/local_series.h"

enum {
    CHUNK_POINTS = 1 << 14,
    MOST_CHUNKS = 4,
    /* A change of basis costs about as much as this many direct fits. */
    REBASING_COST = 8,
    SMALL_WINDOW = 32,
};

/* A pivot below this fraction of the sum that it came from has lost too many digits. */
static const double LEAST_PIVOT = 1e-5;
/* The Gaussian's cut-off is harmless if enough sites lie within this many sd. */
static const double GAUSSIAN_CORE = 4;

/* How far a run may stretch, in bandwidths, and by what ratio its bandwidths may differ. */
typedef struct RunLimits {
    double width, ratio;
} RunLimits;

static const RunLimits GAUSSIAN_RUN = {2, 1.05}, COMPACT_RUN = {0.5, 1.25};

/* A chunk of points, and where the searches for the last one ended. */
typedef struct Walk {
    const LocalRule *rule;
    LocalResults results;
    double *scratch; /* for each site */
    Stretch run, core, direct;
    size_t first_copy;
    Expansion kernel, square;
} Walk;

/* Moves the core to the window, and says whether it has more sites than the polynomial needs. */
static bool is_well_filled(Walk *walk, const Window *window) {
    const LocalRule *rule = walk->rule;
    const double anchor = window->place.anchor,
                 margin = tie_margin(fabs(anchor), window->bandwidth);
    const double radius = rule->kernel == KERNEL_GAUSSIAN
                              ? window->reach + (GAUSSIAN_CORE - 1) * window->bandwidth
                              : window->reach + (rule->kernel == KERNEL_BOX ? margin : -margin);
    if (window->bandwidth <= margin || radius <= margin || window->place.beyond > window->bandwidth)
        return false;
    move_stretch(&rule->curve->sites, anchor, radius, &walk->core);
    return walk->core.end > walk->core.first + rule->terms;
}

static void equations_at(const Walk *walk, Expansion *expansion, const Window *window,
                         NormalEquations *equations) {
    const Stretch stretch = walk->rule->kernel == KERNEL_GAUSSIAN ? walk->run : walk->core;
    find_equations(expansion, window, stretch, equations);
}

static bool variance_by_series(Walk *walk, const Window *window, const double *z,
                               double *variance) {
    NormalEquations squared;
    equations_at(walk, &walk->square, window, &squared);
    double gross = *variance = 0;
    for (size_t i = 0; i < walk->rule->terms; i++) {
        for (size_t j = 0; j <= i; j++)
            *variance += (j < i ? 2 : 1) * z[i] * z[j] * squared.gram[i][j];
        gross += z[i] * z[i] * squared.gross[i];
    }
    return *variance > LEAST_PIVOT * gross;
}

/* The unit weight of a site is K·zᵀφ, where z solves the normal equations for φ at the point. */
static bool fit_by_series(Walk *walk, const Window *window, size_t point) {
    double phi[MOST_TERMS] = {0}, floor[MOST_TERMS], z[MOST_TERMS];
    NormalEquations equations;
    evaluate_basis(&walk->kernel.basis, window->x, phi);
    equations_at(walk, &walk->kernel, window, &equations);
    for (size_t i = 0; i < MOST_TERMS; i++) {
        floor[i] = LEAST_PIVOT * equations.gross[i] + DBL_MIN;
        z[i] = phi[i];
    }
    if (!solve_terms(equations.gram, floor, walk->rule->terms, z)) return false;
    double fit = 0, own = 0;
    for (size_t k = 0; k < walk->rule->terms; k++) {
        fit += z[k] * equations.with_y[k];
        own += z[k] * phi[k];
    }
    const LocalResults *results = &walk->results;
    if (results->fit) results->fit[point] = fit;
    if (results->unit_weight) results->unit_weight[point] = own;
    return !results->variance || variance_by_series(walk, window, z, &results->variance[point]);
}

static Basis fit_directly(Walk *walk, const Window *window, size_t point) {
    const Sites *sites = &walk->rule->curve->sites;
    const LocalResults *results = &walk->results;
    const double *weights = walk->scratch;
    const Basis basis = direct_weights(walk->rule, window, NOT_FOUND, &walk->direct, walk->scratch);
    if (results->fit) results->fit[point] = weighted_response(sites, walk->direct, weights);
    if (results->unit_weight) results->unit_weight[point] = weights[point];
    if (results->variance) results->variance[point] = 0;
    for (size_t s = walk->direct.first; results->variance && s < walk->direct.end; s++)
        results->variance[point] += sites->weight[s] * weights[s] * weights[s];
    return basis;
}

typedef struct Run {
    size_t first, end;      /* of the points */
    double least, greatest; /* bandwidths */
} Run;

/* The square of the Gaussian is narrower, so its series needs a shorter run. */
static Run plan_run(const Walk *walk, const double *x, const double *bandwidth, size_t first,
                    size_t end) {
    RunLimits limits = walk->rule->kernel == KERNEL_GAUSSIAN ? GAUSSIAN_RUN : COMPACT_RUN;
    if (walk->results.variance) limits.width /= 2;
    Run run = {first, first + 1, bandwidth[first], bandwidth[first]};
    for (; run.end < end; run.end++) {
        const double next = bandwidth[run.end];
        const double least = next < run.least ? next : run.least,
                     greatest = next > run.greatest ? next : run.greatest;
        if (greatest > limits.ratio * least || x[run.end] - x[first] > limits.width * least) break;
        run.least = least;
        run.greatest = greatest;
    }
    return run;
}

typedef struct Job {
    const LocalRule *rule;
    Points points;
    LocalResults results;
    double *bandwidth; /* for each point */
    size_t chunk_points;
} Job;

static void set_basis(Walk *walk, const Basis *basis) {
    start_expansion(&walk->kernel, basis);
    if (walk->results.variance) start_expansion(&walk->square, basis);
}

static void start_run(Walk *walk, const double *x, Run run) {
    const double half = (x[run.end - 1] - x[run.first]) / 2, centre = x[run.first] + half;
    walk->kernel.centre = walk->square.centre = centre;
    walk->kernel.per_unit = walk->square.per_unit = 2 / (run.least + run.greatest);
    set_basis(walk, NULL);
    if (walk->rule->kernel == KERNEL_GAUSSIAN)
        move_stretch(&walk->rule->curve->sites, centre, half + GAUSSIAN_REACH * run.greatest,
                     &walk->run);
}

static void fit_run(Task *task, Walk *walk, const double *x, Run run) {
    start_run(walk, x, run);
    for (size_t i = run.first, failures = 0; i < run.end; i++) {
        const Window window = window_at(walk->rule, x[i], &walk->first_copy);
        const bool filled = is_well_filled(walk, &window);
        if (filled && fit_by_series(walk, &window, i)) continue;
        const Basis basis = fit_directly(walk, &window, i);
        if (walk->direct.end - walk->direct.first <= SMALL_WINDOW) continue;
        if (!keep_going(task)) return;
        if (filled && basis.terms == walk->rule->terms && failures++ % REBASING_COST == 0)
            set_basis(walk, &basis);
    }
}

static bool fit_chunk(Task *task, size_t chunk, void *context) {
    const Job *job = context;
    const size_t first = chunk * job->chunk_points,
                 end = min_size(job->points.count, first + job->chunk_points);
    Walk walk = {job->rule, job->results, NEW(task, double, job->rule->curve->sites.count),
                 .kernel = {job->rule, .exponent = 1}, .square = {job->rule, .exponent = 2}};
    for (size_t i = first; i < end; i++)
        job->bandwidth[i] = window_at(job->rule, job->points.x[i], &walk.first_copy).bandwidth;
    for (Run run = {.end = first}; run.end < end && keep_going(task);) {
        run = plan_run(&walk, job->points.x, job->bandwidth, run.end, end);
        fit_run(task, &walk, job->points.x, run);
    }
    return !failed(task);
}

bool fit_locally(Task *task, const LocalRule *rule, Points points, LocalResults results) {
    const size_t chunks = min_size(MOST_CHUNKS, block_count(points.count, CHUNK_POINTS));
    const Arena mark = task_mark(task);
    Job job = {rule, points, results, NEW(task, double, points.count),
               block_count(points.count, chunks)};
    const bool ok = parallel_for(task, chunks, fit_chunk, &job);
    task_rewind(task, mark);
    return ok;
}
