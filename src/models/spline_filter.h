/* The smoothing spline in state-space form. It is the posterior mean of f when f″ is white noise of
 * intensity 1/λ, each row has variance 1, and nothing is known of the line to start with. A filter
 * runs in from each end, and the two are joined wherever an answer is wanted.
 *
 * A filter holds information about (f, f′), with f′ taken in its direction of travel: the matrix
 * J = [a, −b; −b, c] and the vector η. It also carries det J and adj(J)·η, which would cancel if
 * they were computed. Then a, b, c and det J are sums of positive terms, accurate however near two
 * x are, and knowing nothing is just J = 0. Each lane has a λ of its own. */
#pragma once

#include "base/lanes.h"
#include "models/curve.h"

/* A smaller λ is solved as this one, which interpolates as closely as numbers can tell. */
#define LEAST_LAMBDA 1e-80

typedef struct Filter {
    Lanes a, b, c, det;
    Lanes eta[2];
    Lanes mean[2]; /* adj(J)·η, which is det J times the mean */
} Filter;

/* One site says nothing of the slope, so it is then taken to be 0. */
ALWAYS_INLINE void start_filter(Filter *filter, const Sites *sites) {
    *filter = (Filter){0};
    filter->c += sites->count == 1 ? 1.0 : 0.0;
}

ALWAYS_INLINE void observe(Filter *filter, double weight, double y) {
    const double sum = weight * y;
    filter->mean[0] += sum * filter->c;
    filter->mean[1] += sum * filter->b + weight * filter->eta[1];
    filter->eta[0] += sum;
    filter->a += weight;
    filter->det += weight * filter->c;
}

/* Moves on by a gap g. First J ← (J⁻¹ + Q)⁻¹, where Q = [g³/3, −g²/2; −g²/2, g]/λ is the noise as
 * seen from the old place; then f ← f + g·f′. */
ALWAYS_INLINE void advance(Filter *filter, double gap, const Lanes *intensity) {
    const Filter old = *filter;
    const Lanes q1 = *intensity * gap, q2 = q1 * (gap / 2), q3 = q1 * (gap * gap * (1.0 / 3));
    const Lanes shrink =
        1 / ((1 + old.a * q3 + old.b * (2 * q2)) + (old.c * q1 + old.det * (q1 * q3 / 4)));
    const Lanes a = old.a + old.det * q1, c = old.c + old.det * q3;
    const Lanes eta = old.eta[0] + q1 * old.mean[0] + q2 * old.mean[1];
    filter->a = a * shrink;
    filter->b = (old.b + gap * old.a + old.det * q2) * shrink;
    filter->c = (c + gap * (2 * old.b + gap * old.a)) * shrink;
    filter->det = old.det * shrink;
    filter->eta[0] = eta * shrink;
    filter->eta[1] =
        (old.eta[1] - gap * old.eta[0] - q2 * old.mean[0] - q3 / 2 * old.mean[1]) * shrink;
    filter->mean[0] = (old.mean[0] + gap * old.mean[1]) * shrink;
    filter->mean[1] = old.mean[1] * shrink;
}

/* For two filters that have come to one place from opposite sides: the determinant of their sum. */
#define JOINT_DET(p, q) ((p).det + (q).det + (p).a * (q).c + (q).a * (p).c + 2 * (p).b * (q).b)

double spline_lambda(Candidate candidate);

/* For each of `count` λ: df, rss and, in `spare_df`, the number of sites less df. */
bool measure_splines(Task *task, const Sites *sites, const double *lambda, size_t count,
                     Measures *measures, double *spare_df);

/* The parts of a CurveMethod. */
bool spline_at_sites(Task *task, Candidate candidate, const OwnFit *own);
bool spline_fit(Task *task, Candidate candidate, Points points, double *out);
bool spline_variance(Task *task, Candidate candidate, Points points, double *out);
bool spline_unit_weights(Task *task, Candidate candidate, Points points, Dense out);
