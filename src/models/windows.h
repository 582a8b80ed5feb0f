/* Windows on a line of sites. A search starts where the last one ended, so sliding a window along
 * sorted points takes linear time. */
#pragma once

#include "models/curve.h"

enum { STEPS_BEFORE_BISECTING = 6 };

/* A point, as the nearest place within the sites' range and its distance from there. Measuring
 * from the anchor keeps the sites apart however far away the point is. */
typedef struct Place {
    double anchor, beyond;
} Place;

static inline Place place_of(const Sites *sites, double x) {
    const double low = sites->x[0], high = sites->x[sites->count - 1];
    const double anchor = x < low ? low : x > high ? high : x;
    return (Place){anchor, fabs(x - anchor)};
}

/* Moves `*index` to how many of the midpoints of low[i] and high[i], which ascend, are below x. */
ALWAYS_INLINE size_t seek_midpoint(const double *low, const double *high, size_t count, double x,
                                   size_t *index) {
    size_t i = min_size(*index, count);
    for (int step = 0; step < STEPS_BEFORE_BISECTING; step++) {
        if (i < count && x - low[i] > high[i] - x)
            i++;
        else if (i > 0 && x - low[i - 1] <= high[i - 1] - x)
            i--;
        else
            return *index = i;
    }
    for (i = 0; i < count;) {
        const size_t middle = i + (count - i) / 2;
        if (x - low[middle] > high[middle] - x)
            i = middle + 1;
        else
            count = middle;
    }
    return *index = i;
}

/* Moves `*index` to how many sites are below x. */
ALWAYS_INLINE size_t seek_site(const Sites *sites, double x, size_t *index) {
    return seek_midpoint(sites->x, sites->x, sites->count, x, index);
}

/* The distance from x to the kth nearest of the ascending values, for 0 < k ≤ count. `*first` moves
 * to the first of the k. */
ALWAYS_INLINE double kth_distance(const double *sorted, size_t count, size_t k, double x,
                                  size_t *first) {
    const size_t low = seek_midpoint(sorted, sorted + k, count - k, x, first);
    const double left = x - sorted[low], right = sorted[low + k - 1] - x;
    return left > right ? left : right;
}

/* The sites from `first` up to `end`. */
typedef struct Stretch {
    size_t first, end;
} Stretch;

ALWAYS_INLINE void move_stretch(const Sites *sites, double centre, double radius,
                                Stretch *stretch) {
    seek_site(sites, centre - radius, &stretch->first);
    seek_site(sites, centre + radius, &stretch->end);
}

/* The radius that takes in every site tied with one at this distance. */
static inline double with_ties(double anchor, double distance) {
    return distance + tie_margin(fabs(anchor), distance);
}
