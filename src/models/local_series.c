/* Local fits at many points, in time that does not grow with the bandwidth.
 *
 * A run of neighbouring points shares a centre and a unit, in which a site is at a and the point at
 * b. Each kernel is then a power series in a, with coefficients that depend on the point alone:
 * compact kernels are polynomials on each side of b, and the Gaussian is e^(−a²/2) times a series
 * that has converged, to rounding, by its last term. So the normal equations of every point in the
 * run come from the same sums of powers of a, which slide along with the window. */
#include "base/lanes.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "models/local_fit.h"

enum {
    SERIES_TERMS = 36,
    MOST_POWERS = 44, /* the series times a⁶, in whole vectors */
    LONGEST_POLYNOMIAL = 20,
    CHUNK_POINTS = 1 << 14,
    MOST_CHUNKS = 4,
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

/* Σ w·aʲ and Σ w·y·aʲ over a stretch, where w includes the Gaussian's own factor. */
typedef struct PowerSums {
    Stretch stretch;
    double plain[MOST_POWERS], with_y[MOST_POWERS];
} PowerSums;

/* The kernel, or for variances its square, about a run's centre. */
typedef struct Expansion {
    const LocalRule *rule;
    size_t exponent;
    double centre, per_unit;
    size_t length, strips; /* in vectors: of the series, and of the sums */
    size_t sides;          /* the tricube differs below and above the point */
    PowerSums sums[2];
    Lanes gross; /* Σ w·a²ᵏ over all that ever entered the sums, whose rounding they bear */
} Expansion;

ALWAYS_INLINE void start_expansion(Expansion *expansion, const LocalRule *rule, size_t exponent,
                                   double centre, double unit) {
    static const size_t degrees[] = {
        [KERNEL_EPANECHNIKOV] = 2, [KERNEL_TRICUBE] = 9, [KERNEL_BOX] = 0};
    const size_t terms =
        rule->kernel == KERNEL_GAUSSIAN ? SERIES_TERMS : degrees[rule->kernel] * exponent + 1;
    const size_t length = block_count(terms, LANES);
    *expansion = (Expansion){rule,
                             exponent,
                             centre,
                             1 / unit,
                             length,
                             .strips = block_count(terms + 2 * (rule->terms - 1), LANES),
                             .sides = rule->kernel == KERNEL_TRICUBE ? 2 : 1};
}

ALWAYS_INLINE void add_site(Expansion *expansion, PowerSums *sums, size_t site, double sign) {
    const Sites *sites = &expansion->rule->curve->sites;
    const double a = (sites->x[site] - expansion->centre) * expansion->per_unit, square = a * a;
    const double y = sites->y[site], fourth = square * square;
    double weight = sites->weight[site];
    if (expansion->rule->kernel == KERNEL_GAUSSIAN)
        weight *= exp(-square / 2 * (double)expansion->exponent);
    expansion->gross += weight * (Lanes){1, square, fourth, fourth * square};
    Lanes powers = sign * weight * (Lanes){1, a, square, square * a};
    for (size_t strip = 0, strips = expansion->strips; strip < strips; strip++, powers *= fourth) {
        ((Lanes *)sums->plain)[strip] += powers;
        ((Lanes *)sums->with_y)[strip] += y * powers;
    }
}

ALWAYS_INLINE void slide(Expansion *expansion, PowerSums *sums, Stretch to) {
    Stretch *held = &sums->stretch;
    if (held->first == held->end) *held = (Stretch){to.first, to.first};
    while (held->end < to.end) add_site(expansion, sums, held->end++, 1);
    while (held->first > to.first) add_site(expansion, sums, --held->first, 1);
    while (held->first < to.first) add_site(expansion, sums, held->first++, -1);
    while (held->end > to.end) add_site(expansion, sums, --held->end, -1);
}

/* With u = r·(a − b), exp(−u²/2) is exp(−a²/2)·exp(−r²b²/2 + αa + βa²/2). The coefficients of the
 * second factor follow from its derivative: (j + 1)·cⱼ₊₁ = α·cⱼ + β·cⱼ₋₁. */
ALWAYS_INLINE void gaussian_series(double b, double r, double exponent, double *c) {
    const double alpha = exponent * r * r * b, beta = exponent * (1 - r * r);
    c[0] = exp(-alpha * b / 2);
    c[1] = alpha * c[0];
#pragma GCC unroll 36
    for (int j = 2; j < SERIES_TERMS; j++)
        c[j] = alpha * (1.0 / j) * c[j - 1] + beta * (1.0 / j) * c[j - 2];
}

/* 1 − u², or (1 − |u|³)³, where |u| = r·(a − b) and r has the sign of the side. */
ALWAYS_INLINE void compact_series(const Expansion *expansion, double b, double r, double *c) {
    const Kernel kernel = expansion->rule->kernel;
    const double s = -r * b;
    const Lanes factor = kernel == KERNEL_TRICUBE
                             ? (Lanes){1 - s * s * s, -3 * s * s * r, -3 * s * r * r, -r * r * r}
                         : kernel == KERNEL_EPANECHNIKOV ? (Lanes){1 - s * s, -2 * s * r, -r * r}
                                                         : (Lanes){1};
    for (size_t strip = 0; strip < LONGEST_POLYNOMIAL / LANES; strip++)
        ((Lanes *)c)[strip] = strip ? (Lanes){0} : factor;
    const size_t factors = expansion->exponent * (kernel == KERNEL_TRICUBE ? 3 : 1);
    for (size_t done = 1; done < factors; done++) {
        for (size_t j = 3 * done + 3; j >= 3; j--)
            c[j] = factor[0] * c[j] + factor[1] * c[j - 1] + factor[2] * c[j - 2] +
                   factor[3] * c[j - 3];
        c[2] = factor[0] * c[2] + factor[1] * c[1] + factor[2] * c[0];
        c[1] = factor[0] * c[1] + factor[1] * c[0];
        c[0] *= factor[0];
    }
}

ALWAYS_INLINE double series_sum(const double *c, const double *sums, size_t length) {
    Lanes total = {0};
    for (size_t j = 0; j < length * LANES; j += LANES)
        total += *(const Lanes *)(c + j) * *(const Lanes *)(sums + j);
    return (total[0] + total[2]) + (total[1] + total[3]);
}

/* Σ w·K·aᵏ and Σ w·K·y·aᵏ at one point. */
typedef struct LocalMoments {
    double plain[2 * MOST_TERMS - 1], with_y[MOST_TERMS];
} LocalMoments;

/* A chunk of points, and where the searches for the last one ended. */
typedef struct Walk {
    const LocalRule *rule;
    LocalResults results;
    double *scratch; /* for each site */
    Stretch run, core, direct;
    size_t middle;
    Expansion kernel, square;
} Walk;

ALWAYS_INLINE void find_moments(Expansion *expansion, const Walk *walk, const Window *window,
                                LocalMoments *moments) {
    const LocalRule *rule = expansion->rule;
    const double b = (window->x - expansion->centre) * expansion->per_unit;
    const double r = 1 / (window->bandwidth * expansion->per_unit);
    *moments = (LocalMoments){0};
    for (size_t side = 0; side < expansion->sides; side++) {
        double c[SERIES_TERMS];
        Stretch stretch = rule->kernel == KERNEL_GAUSSIAN ? walk->run : walk->core;
        if (expansion->sides == 2) *(side ? &stretch.end : &stretch.first) = walk->middle;
        PowerSums *sums = &expansion->sums[side];
        slide(expansion, sums, stretch);
        if (rule->kernel == KERNEL_GAUSSIAN)
            gaussian_series(b, r, (double)expansion->exponent, c);
        else
            compact_series(expansion, b, side ? -r : r, c);
        for (size_t k = 0; k < 2 * rule->terms - 1; k++)
            moments->plain[k] += series_sum(c, sums->plain + k, expansion->length);
        for (size_t k = 0; k < rule->terms; k++)
            moments->with_y[k] += series_sum(c, sums->with_y + k, expansion->length);
    }
}

/* Moves the core to the window, and says whether it has more sites than the polynomial needs. */
ALWAYS_INLINE bool is_well_filled(Walk *walk, const Window *window) {
    const LocalRule *rule = walk->rule;
    const double anchor = window->place.anchor,
                 margin = tie_margin(fabs(anchor), window->bandwidth);
    const double radius = rule->kernel == KERNEL_GAUSSIAN
                              ? window->reach + (GAUSSIAN_CORE - 1) * window->bandwidth
                              : window->reach + (rule->kernel == KERNEL_BOX ? margin : -margin);
    if (window->bandwidth <= margin || radius <= margin || window->place.beyond > window->bandwidth)
        return false;
    move_stretch(&rule->curve->sites, anchor, radius, &walk->core);
    if (rule->kernel == KERNEL_TRICUBE) seek_site(&rule->curve->sites, window->x, &walk->middle);
    return walk->core.end > walk->core.first + rule->terms;
}

/* The unit weight of a site is K·Σ zₖaᵏ, where z solves the normal equations for (1, b, b², …). */
ALWAYS_INLINE bool fit_by_series(Walk *walk, const Window *window, size_t point) {
    const size_t terms = walk->rule->terms;
    const double b = (window->x - walk->kernel.centre) * walk->kernel.per_unit;
    const double powers[MOST_TERMS] = {1, b, b * b, b * b * b};
    double gram[MOST_TERMS][MOST_TERMS], floor[MOST_TERMS], z[MOST_TERMS];
    LocalMoments moments;
    find_moments(&walk->kernel, walk, window, &moments);
    for (size_t i = 0; i < MOST_TERMS; i++) {
        for (size_t j = 0; j <= i; j++) gram[i][j] = moments.plain[i + j];
        floor[i] = LEAST_PIVOT * walk->kernel.gross[i];
        z[i] = powers[i];
    }
    if (!solve_terms(gram, floor, terms, z)) return false;

    const LocalResults *results = &walk->results;
    double fit = 0, own = 0, variance = 0;
    for (size_t k = 0; k < terms; k++) {
        fit += z[k] * moments.with_y[k];
        own += z[k] * powers[k];
    }
    if (results->fit) results->fit[point] = fit;
    if (results->unit_weight) results->unit_weight[point] = own;
    if (!results->variance) return true;
    find_moments(&walk->square, walk, window, &moments);
    double gross = 0;
    for (size_t i = 0; i < terms; i++) {
        for (size_t j = 0; j < terms; j++) variance += z[i] * z[j] * moments.plain[i + j];
        gross += z[i] * z[i] * walk->square.gross[i];
    }
    results->variance[point] = variance;
    return variance > LEAST_PIVOT * gross;
}

static void fit_directly(Walk *walk, const Window *window, size_t point) {
    const Sites *sites = &walk->rule->curve->sites;
    const LocalResults *results = &walk->results;
    const double *weights = walk->scratch;
    direct_weights(walk->rule, window, NOT_FOUND, &walk->direct, walk->scratch);
    if (results->fit) results->fit[point] = weighted_response(sites, walk->direct, weights);
    if (results->unit_weight) results->unit_weight[point] = weights[point];
    if (!results->variance) return;
    results->variance[point] = 0;
    for (size_t s = walk->direct.first; s < walk->direct.end; s++)
        results->variance[point] += sites->weight[s] * weights[s] * weights[s];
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

VECTORISED static bool fit_run(Task *task, const Job *job, Walk *walk, Run run,
                               size_t *first_copy) {
    const double *x = job->points.x, half = (x[run.end - 1] - x[run.first]) / 2;
    const double centre = x[run.first] + half, unit = (run.least + run.greatest) / 2;
    start_expansion(&walk->kernel, job->rule, 1, centre, unit);
    if (job->results.variance) start_expansion(&walk->square, job->rule, 2, centre, unit);
    if (job->rule->kernel == KERNEL_GAUSSIAN)
        move_stretch(&job->rule->curve->sites, centre, half + GAUSSIAN_REACH * run.greatest,
                     &walk->run);
    for (size_t i = run.first; i < run.end; i++) {
        const Window window = window_at(job->rule, x[i], first_copy);
        if (is_well_filled(walk, &window) && fit_by_series(walk, &window, i)) continue;
        fit_directly(walk, &window, i);
        if (!keep_going(task)) return false;
    }
    return keep_going(task);
}

static bool fit_chunk(Task *task, size_t chunk, void *context) {
    const Job *job = context;
    const size_t first = chunk * job->chunk_points,
                 end = min_size(job->points.count, first + job->chunk_points);
    Walk walk = {job->rule, job->results, NEW(task, double, job->rule->curve->sites.count)};
    size_t first_copy = 0;
    for (size_t i = first; i < end; i++)
        job->bandwidth[i] = window_at(job->rule, job->points.x[i], &first_copy).bandwidth;
    for (Run run = {.end = first}; run.end < end && !failed(task);) {
        run = plan_run(&walk, job->points.x, job->bandwidth, run.end, end);
        fit_run(task, job, &walk, run, &first_copy);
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
