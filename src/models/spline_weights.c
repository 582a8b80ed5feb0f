/* How the spline depends on the responses. A filter's η is linear in those it has seen: a site adds
 * to its first element, and a gap multiplies it by a 2 × 2 matrix M. At any x, f(x) = vᵀη summed
 * over the two filters. So Var f(x) needs only Cov η, and ℓ(x) comes from carrying v back by each
 * Mᵀ. */
#include "base/progress.h"
#include "models/spline_filter.h"
#include "models/windows.h"

/* A filter without its responses. */
typedef struct Side {
    double a, b, c, det;
    double variance[2], covariance; /* of η */
} Side;

typedef struct Transition {
    double m[2][2];
} Transition;

typedef struct Sides {
    const Sites *sites;
    double intensity, scale;
    Side *seen[2]; /* from the left and from the right: just after taking in each site */
} Sides;

/* Moves the side on by a distance in x. The columns of M are what becomes of η = (1, 0) and (0, 1),
 * which take a lane each. */
static Transition cross_gap(const Sides *sides, Side *side, double distance) {
    const Lanes zero = {0}, intensity = zero + sides->intensity;
    Filter filter = {zero + side->a,          zero + side->b,
                     zero + side->c,          zero + side->det,
                     .eta = {{1, 0}, {0, 1}}, .mean = {{side->c, side->b}, {side->b, side->a}}};
    advance(&filter, fabs(distance) * sides->scale, &intensity);
    const Lanes first = filter.eta[0], second = filter.eta[1];
    const double through[2][2] = {{side->variance[0] * first[0] + side->covariance * first[1],
                                   side->covariance * first[0] + side->variance[1] * first[1]},
                                  {side->variance[0] * second[0] + side->covariance * second[1],
                                   side->covariance * second[0] + side->variance[1] * second[1]}};
    *side = (Side){filter.a[0],
                   filter.b[0],
                   filter.c[0],
                   filter.det[0],
                   {first[0] * through[0][0] + first[1] * through[0][1],
                    second[0] * through[1][0] + second[1] * through[1][1]},
                   first[0] * through[1][0] + first[1] * through[1][1]};
    return (Transition){{{first[0], first[1]}, {second[0], second[1]}}};
}

static bool run_sides(Task *task, Candidate candidate, Sides *sides) {
    const Sites *sites = &curve_of(candidate)->sites;
    const size_t m = sites->count;
    *sides = (Sides){sites,
                     1 / fmax(spline_lambda(candidate), LEAST_LAMBDA),
                     1 / site_range(sites),
                     {NEW(task, Side, m), NEW(task, Side, m)}};
    for (size_t from = 0; from < 2 && keep_going(task); from++) {
        Side side = {.c = m == 1};
        for (size_t i = 0; i < m; i++) {
            const size_t site = from ? m - 1 - i : i;
            if (i > 0)
                cross_gap(sides, &side, sites->x[site] - sites->x[from ? site + 1 : site - 1]);
            side.a += sites->weight[site];
            side.det += sites->weight[site] * side.c;
            side.variance[0] += sites->weight[site];
            sides->seen[from][site] = side;
        }
    }
    return !failed(task);
}

/* The two filters at a point, or at the end of the range if it lies outside. */
typedef struct Meeting {
    double x;
    size_t left_sites; /* how many the left filter has seen, which is at least one */
    Side sides[2];
    double v[2][2]; /* for each side */
} Meeting;

static void meet_at(const Sides *sides, double x, Meeting *meeting) {
    const Sites *sites = sides->sites;
    const double anchor = meeting->x = place_of(sites, x).anchor;
    size_t seen = seek_site(sites, anchor, &meeting->left_sites);
    if (sites->x[seen] == anchor) seen = ++meeting->left_sites;
    Side left = sides->seen[0][seen - 1], right = {0};
    cross_gap(sides, &left, anchor - sites->x[seen - 1]);
    if (seen < sites->count) {
        right = sides->seen[1][seen];
        cross_gap(sides, &right, sites->x[seen] - anchor);
    }
    /* v = J⁻¹·(1, x − anchor), and the right filter's slope has the other sign. */
    const double det = JOINT_DET(left, right), ahead = (x - anchor) * sides->scale,
                 b = left.b - right.b;
    meeting->v[0][0] = meeting->v[1][0] = (left.c + right.c + ahead * b) / det;
    meeting->v[0][1] = (b + ahead * (left.a + right.a)) / det;
    meeting->v[1][1] = -meeting->v[0][1];
    meeting->sides[0] = left;
    meeting->sides[1] = right;
}

static double side_variance(const Side *side, const double *v) {
    return v[0] * (v[0] * side->variance[0] + v[1] * side->covariance) +
           v[1] * (v[0] * side->covariance + v[1] * side->variance[1]);
}

bool spline_variance(Task *task, Candidate candidate, Points points, double *out) {
    Sides sides;
    if (!run_sides(task, candidate, &sides)) return false;
    Meeting meeting = {0};
    for (size_t i = 0; i < points.count; i++) {
        meet_at(&sides, points.x[i], &meeting);
        out[i] = side_variance(&meeting.sides[0], meeting.v[0]) +
                 side_variance(&meeting.sides[1], meeting.v[1]);
    }
    return true;
}

static void carry_back(const Sides *sides, const Meeting *meeting, size_t from, double *weights) {
    const Sites *sites = sides->sites;
    const size_t count = from ? sites->count - meeting->left_sites : meeting->left_sites;
    double x = meeting->x, v[2] = {meeting->v[from][0], meeting->v[from][1]};
    for (size_t i = 0; i < count; i++) {
        const size_t site = from ? meeting->left_sites + i : meeting->left_sites - 1 - i;
        Side side = sides->seen[from][site];
        const Transition step = cross_gap(sides, &side, x - sites->x[site]);
        weights[site] = step.m[0][0] * v[0] + step.m[1][0] * v[1];
        v[1] = step.m[0][1] * v[0] + step.m[1][1] * v[1];
        v[0] = weights[site];
        x = sites->x[site];
    }
}

bool spline_unit_weights(Task *task, Candidate candidate, Points points, Dense out) {
    Sides sides;
    if (!run_sides(task, candidate, &sides)) return false;
    Meeting meeting = {0};
    for (size_t i = 0; i < points.count; i++) {
        meet_at(&sides, points.x[i], &meeting);
        for (size_t from = 0; from < 2; from++)
            carry_back(&sides, &meeting, from, dense_column(out, i));
    }
    return true;
}
