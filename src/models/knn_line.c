/* Nearest neighbours on a line are a stretch of sites, whose mean comes from running totals. */
#include "base/progress.h"
#include "models/knn.h"
#include "models/windows.h"

/* Totals over the sites before one. The sum keeps its rounding error, so that the difference of two
 * is accurate whatever came before them. */
typedef struct Running {
    double weight, sum, error;
} Running;

static const Running *running_totals(Task *task, const Sites *sites) {
    Running *totals = NEW(task, Running, sites->count + 1);
    if (!totals) return NULL;
    totals[0] = (Running){0};
    for (size_t s = 0; s < sites->count; s++) {
        const Running last = totals[s];
        const double term = sites->weight[s] * sites->y[s];
        const double sum = last.sum + term, added = sum - last.sum;
        totals[s + 1] = (Running){last.weight + sites->weight[s], sum,
                                  last.error + ((last.sum - (sum - added)) + (term - added))};
    }
    return totals;
}

typedef struct Neighbourhood {
    size_t first_copy;
    Stretch stretch;
    double weight, sum;
} Neighbourhood;

ALWAYS_INLINE void move_to(const Curve *curve, double x, size_t k, Neighbourhood *near) {
    const Sites *sites = &curve->sites;
    const size_t size = sites->sample->size;
    const double anchor = place_of(sites, x).anchor;
    const double radius =
        kth_distance(curve->repeated, size, min_size(k, size), anchor, &near->first_copy);
    /* Without copies or ties in x, the stretch is almost surely the k just found. */
    if (sites->count == size) near->stretch = (Stretch){near->first_copy, near->first_copy + k};
    move_stretch(sites, anchor, with_ties(anchor, radius), &near->stretch);
    const Running *totals = curve->own;
    const Running *low = totals + near->stretch.first, *high = totals + near->stretch.end;
    near->weight = high->weight - low->weight;
    near->sum = (high->sum - low->sum) + (high->error - low->error);
}

/* Without its c copies, a row's k nearest are the k + c nearest with them, less those copies. */
static bool at_sites(Task *task, Candidate candidate, const OwnFit *own) {
    const Curve *curve = curve_of(candidate);
    const Sites *sites = &curve->sites;
    const size_t k = neighbour_count(candidate.path, candidate.index);
    Neighbourhood near = {0}, wider = {0};
    for (size_t s = 0; s < sites->count; s++) {
        move_to(curve, sites->x[s], k, &near);
        own->unit_weight[s] = 1 / near.weight;
        own->fit[s] = near.sum / near.weight;
        for (size_t i = sites->first[s]; own->left_out && i < sites->first[s + 1]; i++) {
            const Member member = member_of(sites, s, i);
            move_to(curve, sites->x[s], k + (size_t)member.count, &wider);
            own->left_out[i] = wider.weight > member.count ? (wider.sum - member.count * member.y) /
                                                                 (wider.weight - member.count)
                                                           : NAN;
        }
    }
    return keep_going(task);
}

typedef enum { WANT_FIT, WANT_VARIANCE, WANT_WEIGHTS } Wanted;

/* `out` has a column for each point. */
static bool at_points(Task *task, Candidate candidate, Points points, Wanted wanted, Dense out) {
    const size_t k = neighbour_count(candidate.path, candidate.index);
    Neighbourhood near = {0};
    for (size_t i = 0; i < points.count; i++) {
        move_to(curve_of(candidate), points.x[i], k, &near);
        const Stretch filled = wanted == WANT_WEIGHTS ? near.stretch : (Stretch){0, 1};
        for (size_t s = filled.first; s < filled.end; s++)
            AT(out, s, i) = (wanted == WANT_FIT ? near.sum : 1) / near.weight;
    }
    return keep_going(task);
}

static bool fit(Task *task, Candidate candidate, Points points, double *out) {
    return at_points(task, candidate, points, WANT_FIT, dense_view(out, 1, points.count));
}

static bool variance(Task *task, Candidate candidate, Points points, double *out) {
    return at_points(task, candidate, points, WANT_VARIANCE, dense_view(out, 1, points.count));
}

static bool unit_weights(Task *task, Candidate candidate, Points points, Dense out) {
    return at_points(task, candidate, points, WANT_WEIGHTS, out);
}

static bool knn_line_fit(Task *task, Path *path, Grid grid) {
    static const CurveMethod method = {at_sites, fit, variance, unit_weights};
    Curve *curve = start_curve(task, path, &method, 1);
    if (!curve || !repeat_sites(task, curve)) return false;
    if (!curve->own) curve->own = running_totals(task, &curve->sites);
    return curve->own && set_neighbour_grid(task, path, grid, SIZE_MAX) &&
           measure_curves(task, path);
}

const Fitter knn_line_fitter = {CURVE_HOOKS, .fit = knn_line_fit};
