/* The spline at every site, for four λ at a time, in linear time.
 *
 * Joining the filters needs both at each site. Only the one entering each block of sites is stored,
 * and the block's are made again when the other filter comes through. Each half of the sites does
 * this on its own, from its end to the middle and back. */
#include "base/parallel.h"
#include "base/progress.h"
#include "models/spline_filter.h"
#include "models/windows.h"

enum { BLOCK_SITES = 64, POLL_BLOCKS = 1024, THREADED_SITES = 1 << 12 };

typedef struct Totals {
    Lanes df, spare_df, rss;
} Totals;

typedef struct Half {
    size_t end;     /* its outermost site */
    ptrdiff_t step; /* towards the middle */
    size_t count;
    Filter *entering; /* for each block */
    Filter middle;    /* having seen the half, and come to the first site of the other */
    Totals totals;
} Half;

typedef struct Sweep {
    const Sites *sites;
    Lanes intensity;
    Half halves[2];
    /* Optional, for the first lane. A slope is for x scaled to [0, 1]. */
    OwnFit own;
    double *slope;
} Sweep;

static size_t site_of(const Half *half, size_t place) {
    return half->step > 0 ? half->end + place : half->end - place;
}

/* Takes in a site, and moves on to the next in that direction, if there is one. */
ALWAYS_INLINE void pass_site(Filter *filter, const Sites *sites, size_t site, ptrdiff_t step,
                             double scale, const Lanes *intensity) {
    const size_t next = site + (size_t)step;
    observe(filter, sites->weight[site], sites->y[site]);
    advance(filter, next < sites->count ? fabs(sites->x[next] - sites->x[site]) * scale : 0,
            intensity);
}

VECTORISED static bool run_inward(Task *task, size_t index, void *context) {
    Sweep *sweep = context;
    Half *half = &sweep->halves[index];
    const Sites sites = *sweep->sites;
    const double scale = 1 / site_range(&sites);
    const Lanes intensity = sweep->intensity;
    Filter filter;
    start_filter(&filter, &sites);
    for (size_t place = 0; place < half->count; place++) {
        if (place % BLOCK_SITES == 0) half->entering[place / BLOCK_SITES] = filter;
        pass_site(&filter, &sites, site_of(half, place), half->step, scale, &intensity);
    }
    half->middle = filter;
    return keep_going(task);
}

/* The other sites give f here the mean sum/det and the precision det/c. */
static void keep_site(const Sweep *sweep, size_t site, double sum, double det, double c) {
    const Sites *sites = sweep->sites;
    const OwnFit *own = &sweep->own;
    const double weight = sites->weight[site], whole = det + weight * c;
    own->fit[site] = (sum + weight * c * sites->y[site]) / whole;
    if (own->unit_weight) own->unit_weight[site] = c / whole;
    if (!own->left_out) return;
    if (sites->first[site + 1] - sites->first[site] > 1)
        leave_out_by_formula(sites, own, site);
    else
        own->left_out[sites->first[site]] = det > 0 ? sum / det : NAN;
}

/* In the direction of `inward`. */
ALWAYS_INLINE double slope_at(const Sites *sites, size_t site, Filter inward,
                              const Filter *outward) {
    observe(&inward, sites->weight[site], sites->y[site]);
    const Lanes sum = inward.mean[1] - outward->mean[1] + inward.b * outward->eta[0] -
                      outward->b * inward.eta[0] + outward->a * inward.eta[1] -
                      inward.a * outward->eta[1];
    return sum[0] / JOINT_DET(inward, *outward)[0];
}

ALWAYS_INLINE void join(const Sweep *sweep, const Half *half, size_t site, const Filter *inward,
                        const Filter *outward, Totals *totals) {
    const double weight = sweep->sites->weight[site], y = sweep->sites->y[site];
    const Lanes det = JOINT_DET(*inward, *outward), c = inward->c + outward->c;
    const Lanes sum = inward->mean[0] + outward->mean[0] + inward->c * outward->eta[0] +
                      outward->c * inward->eta[0] - inward->b * outward->eta[1] -
                      outward->b * inward->eta[1];
    const Lanes inverse = 1 / (det + weight * c), residual = (y * det - sum) * inverse;
    totals->df += weight * c * inverse;
    totals->spare_df += det * inverse;
    totals->rss += weight * residual * residual;
    if (sweep->own.fit) keep_site(sweep, site, sum[0], det[0], c[0]);
    if (sweep->slope)
        sweep->slope[site] = (double)half->step * slope_at(sweep->sites, site, *inward, outward);
}

VECTORISED static bool run_outward(Task *task, size_t index, void *context) {
    Sweep *sweep = context;
    Half *half = &sweep->halves[index];
    const Sites sites = *sweep->sites;
    const double scale = 1 / site_range(&sites);
    const Lanes intensity = sweep->intensity;
    Filter outward = sweep->halves[1 - index].middle, inward[BLOCK_SITES];
    Totals totals = {0};
    for (size_t block = block_count(half->count, BLOCK_SITES); block-- > 0;) {
        const size_t first = block * BLOCK_SITES,
                     count = min_size(BLOCK_SITES, half->count - first);
        Filter filter = half->entering[block];
        for (size_t i = 0; i < count; i++) {
            inward[i] = filter;
            pass_site(&filter, &sites, site_of(half, first + i), half->step, scale, &intensity);
        }
        for (size_t i = count; i-- > 0;) {
            const size_t site = site_of(half, first + i);
            join(sweep, half, site, &inward[i], &outward, &totals);
            pass_site(&outward, &sites, site, -half->step, scale, &intensity);
        }
        if (block % POLL_BLOCKS == 0 && !keep_going(task)) return false;
    }
    half->totals = totals;
    return true;
}

/* Lanes beyond `count` repeat the last λ. */
static bool run_sweep(Task *task, Sweep *sweep, const double *lambda, size_t count) {
    const size_t m = sweep->sites->count;
    for (size_t lane = 0; lane < LANES; lane++)
        sweep->intensity[lane] = 1 / fmax(lambda[min_size(lane, count - 1)], LEAST_LAMBDA);
    const size_t blocks = m / 2 / BLOCK_SITES + 1;
    const Arena mark = task_mark(task);
    sweep->halves[0] = (Half){0, 1, m / 2, NEW(task, Filter, blocks)};
    sweep->halves[1] = (Half){m - 1, -1, m - m / 2, NEW(task, Filter, blocks)};
    const bool ok = parallel_for_if(task, m > THREADED_SITES, 2, run_inward, sweep) &&
                    parallel_for_if(task, m > THREADED_SITES, 2, run_outward, sweep);
    task_rewind(task, mark);
    return ok;
}

bool measure_splines(Task *task, const Sites *sites, const double *lambda, size_t count,
                     Measures *measures, double *spare_df) {
    for (size_t first = 0; first < count; first += LANES) {
        Sweep sweep = {sites};
        if (!run_sweep(task, &sweep, lambda + first, count - first)) return false;
        const Totals *low = &sweep.halves[0].totals, *high = &sweep.halves[1].totals;
        for (size_t lane = 0; lane < min_size(LANES, count - first); lane++) {
            const double df = low->df[lane] + high->df[lane],
                         spare = low->spare_df[lane] + high->spare_df[lane];
            measures[first + lane] = (Measures){df, low->rss[lane] + high->rss[lane]};
            /* The smaller of the two sums has the smaller rounding error. */
            spare_df[first + lane] = df < spare ? (double)sites->count - df : spare;
        }
    }
    return true;
}

double spline_lambda(Candidate candidate) {
    return candidate.path->columns[0].numbers[candidate.index];
}

bool spline_at_sites(Task *task, Candidate candidate, const OwnFit *own) {
    Sweep sweep = {&curve_of(candidate)->sites, .own = *own};
    return run_sweep(task, &sweep, &(double){spline_lambda(candidate)}, 1);
}

/* The cubic that has the values and slopes of the sites on either side; outside them, the line. */
static double interpolate(const Sweep *sweep, double x, size_t *above) {
    const Sites *sites = sweep->sites;
    const double *f = sweep->own.fit, *slope = sweep->slope, range = site_range(sites);
    const size_t high = seek_site(sites, x, above), low = high - 1;
    if (high == 0 || high == sites->count) {
        const size_t end = high == 0 ? 0 : low;
        return f[end] + slope[end] * ((x - sites->x[end]) / range);
    }
    const double gap = sites->x[high] - sites->x[low], rise = f[high] - f[low];
    const double t = (x - sites->x[low]) / gap, u = (sites->x[high] - x) / gap;
    const double bend =
        u * (gap / range * slope[low] - rise) - t * (gap / range * slope[high] - rise);
    return u * f[low] + t * f[high] + t * u * bend;
}

bool spline_fit(Task *task, Candidate candidate, Points points, double *out) {
    const Sites *sites = &curve_of(candidate)->sites;
    const Arena mark = task_mark(task);
    Sweep sweep = {sites, .own.fit = NEW(task, double, sites->count),
                   .slope = NEW(task, double, sites->count)};
    if (!run_sweep(task, &sweep, &(double){spline_lambda(candidate)}, 1)) return false;
    for (size_t i = 0, above = 0; i < points.count; i++)
        out[i] = interpolate(&sweep, points.x[i], &above);
    task_rewind(task, mark);
    return true;
}
