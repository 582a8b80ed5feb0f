/* One local fit, from the sites of its window. Weights may differ by hundreds of orders of
 * magnitude and sites may nearly coincide, so the polynomial is written in Newton's form, on nodes
 * chosen as pivots are in elimination. That makes the normal equations well conditioned (Peters and
 * Wilkinson's method). */
#include "models/local_fit.h"

/* Beyond this many times the distances involved, a bandwidth weights every site alike. */
static const double WIDEST = 1e9;
/* The weight of a site on the edge of a widened window: the limit as the edge closes in on it. */
static const double EDGE_WEIGHT = 1e-60;
/* Once a site outweighs the next by e⁸⁰, the fit passes through it, and more changes nothing. */
static const double STEEPEST_DROP = 80;

Window window_at(const LocalRule *rule, double x, size_t *first_copy) {
    const Sites *sites = &rule->curve->sites;
    const Place place = place_of(sites, x);
    Window window = {x, place, rule->width, rule->width - place.beyond};
    if (rule->neighbours) {
        const double distance = kth_distance(rule->curve->repeated, sites->sample->size,
                                             rule->neighbours, place.anchor, first_copy);
        window.bandwidth = rule->width * (distance + place.beyond);
        window.reach = rule->width * distance + (rule->width - 1) * place.beyond;
    }
    const double widest = WIDEST * (sites->x[sites->count - 1] - sites->x[0] + place.beyond);
    if (window.bandwidth > widest) window = (Window){x, place, widest, widest - place.beyond};
    return window;
}

/* The distances from the anchor to the nearest sites, as many as there are terms. */
typedef struct Nearest {
    size_t count;
    double distance[MOST_TERMS];
} Nearest;

static Nearest find_nearest(const LocalRule *rule, double anchor, size_t without, size_t hint) {
    const Sites *sites = &rule->curve->sites;
    Nearest nearest = {0};
    size_t below = seek_site(sites, anchor, &hint), above = below;
    while (nearest.count < rule->terms && (below > 0 || above < sites->count)) {
        const bool down = above == sites->count ||
                          (below > 0 && anchor - sites->x[below - 1] < sites->x[above] - anchor);
        const size_t site = down ? --below : above++;
        if (site != without) nearest.distance[nearest.count++] = fabs(sites->x[site] - anchor);
    }
    return nearest;
}

/* How far the Gaussian's logarithm falls from one distance to a greater. */
static double drop(const Window *window, double from, double to) {
    if (to <= with_ties(window->place.anchor, from)) return 0;
    return (to - from) / window->bandwidth *
           ((to + from + 2 * window->place.beyond) / window->bandwidth) / 2;
}

/* Weights are relative to the nearest site's, so none that matters underflows. */
static void gaussian_weights(const Sites *sites, const Window *window, const Nearest *nearest,
                             Stretch *stretch, double *weights) {
    const double *distance = nearest->distance, last = distance[nearest->count - 1];
    const double away = last + window->place.beyond, cut = GAUSSIAN_REACH * window->bandwidth;
    const double further = cut > 0 ? cut * (cut / (hypot(away, cut) + away)) : 0;
    move_stretch(sites, window->place.anchor, with_ties(window->place.anchor, last + further),
                 stretch);
    double level[MOST_TERMS] = {0};
    for (size_t k = 1; k < nearest->count; k++)
        level[k] = level[k - 1] - fmin(STEEPEST_DROP, drop(window, distance[k - 1], distance[k]));
    for (size_t s = stretch->first; s < stretch->end; s++) {
        const double own = fabs(sites->x[s] - window->place.anchor);
        size_t k = nearest->count - 1;
        while (k > 0 && distance[k] > own) k--;
        weights[s] = exp(level[k] - drop(window, distance[k], own));
    }
}

/* As a function of v = 1 − |u|, which is accurate near the edge. */
static double compact_kernel(Kernel kernel, double v) {
    if (kernel == KERNEL_EPANECHNIKOV) return v * (2 - v);
    const double one_less_cube = v * (3 - v * (3 - v));
    return one_less_cube * one_less_cube * one_less_cube;
}

static void compact_weights(const LocalRule *rule, const Window *window, const Nearest *nearest,
                            Stretch *stretch, double *weights) {
    const Sites *sites = &rule->curve->sites;
    const double anchor = window->place.anchor, last = nearest->distance[nearest->count - 1];
    const bool widened = with_ties(anchor, last) >= window->reach;
    const double reach = widened ? last : window->reach;
    const double bandwidth = widened ? last + window->place.beyond : window->bandwidth;
    move_stretch(sites, anchor, with_ties(anchor, reach), stretch);
    for (size_t s = stretch->first; s < stretch->end; s++) {
        const double own = fabs(sites->x[s] - anchor);
        const double inside = with_ties(anchor, own) < reach
                                  ? compact_kernel(rule->kernel, (reach - own) / bandwidth)
                                  : 0;
        weights[s] = rule->kernel == KERNEL_BOX ? 1 : widened ? fmax(inside, EDGE_WEIGHT) : inside;
    }
}

static Basis choose_basis(const Sites *sites, Stretch stretch, const double *kernel, size_t terms) {
    const double width = sites->x[stretch.end - 1] - sites->x[stretch.first];
    Basis basis = {1, .scale = width > 0 ? 1 / width : 0};
    for (; basis.terms < terms; basis.terms++) {
        const size_t k = basis.terms - 1;
        double largest = 0, phi[MOST_TERMS];
        for (size_t s = stretch.first; s < stretch.end; s++) {
            evaluate_basis(&basis, sites->x[s], phi);
            const double size = sites->weight[s] * kernel[s] * phi[k] * phi[k];
            if (size <= largest) continue;
            largest = size;
            basis.node[k] = sites->x[s];
        }
    }
    return basis;
}

/* Turns the kernel's values into unit weights. False if the last term has underflowed. */
static bool project(const Sites *sites, Stretch stretch, const Basis *basis, double x,
                    double *weights) {
    double gram[MOST_TERMS][MOST_TERMS] = {{0}}, phi[MOST_TERMS] = {0}, z[MOST_TERMS] = {0};
    for (size_t s = stretch.first; s < stretch.end; s++) {
        evaluate_basis(basis, sites->x[s], phi);
        for (size_t i = 0; i < basis->terms; i++)
            for (size_t j = 0; j <= i; j++)
                gram[i][j] += sites->weight[s] * weights[s] * phi[i] * phi[j];
    }
    evaluate_basis(basis, x, z);
    if (!solve_terms(gram, (const double[]){0, DBL_MIN, DBL_MIN, DBL_MIN}, basis->terms, z))
        return false;
    for (size_t s = stretch.first; s < stretch.end; s++) {
        evaluate_basis(basis, sites->x[s], phi);
        double value = 0;
        for (size_t k = 0; k < basis->terms; k++) value += weights[s] * phi[k] * z[k];
        weights[s] = value;
    }
    return true;
}

Basis direct_weights(const LocalRule *rule, const Window *window, size_t without, Stretch *stretch,
                     double *weights) {
    const Sites *sites = &rule->curve->sites;
    const Nearest nearest = find_nearest(rule, window->place.anchor, without, stretch->end);
    if (rule->kernel == KERNEL_GAUSSIAN)
        gaussian_weights(sites, window, &nearest, stretch, weights);
    else
        compact_weights(rule, window, &nearest, stretch, weights);
    if (without != NOT_FOUND) weights[without] = 0;
    Basis basis = choose_basis(sites, *stretch, weights, nearest.count);
    while (!project(sites, *stretch, &basis, window->x, weights) && basis.terms > 1) basis.terms--;
    return basis;
}

double weighted_response(const Sites *sites, Stretch stretch, const double *weights) {
    double sum = 0;
    for (size_t s = stretch.first; s < stretch.end; s++)
        sum += sites->weight[s] * weights[s] * sites->y[s];
    return sum;
}
