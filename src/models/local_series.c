#include "models/local_series.h"

#include <string.h>

#include "base/lanes.h"

enum { LONGEST_POLYNOMIAL = 20 };

/* The rims begin this many bandwidths from the point. */
static const double RIM = 0.8;

static size_t pair_index(size_t i, size_t j) {
    return i * (i + 1) / 2 + j;
}

void start_expansion(Expansion *expansion, const Basis *basis) {
    static const size_t degrees[] = {
        [KERNEL_EPANECHNIKOV] = 2, [KERNEL_TRICUBE] = 9, [KERNEL_BOX] = 0};
    const LocalRule *rule = expansion->rule;
    const size_t terms = rule->kernel == KERNEL_GAUSSIAN
                             ? SERIES_TERMS
                             : degrees[rule->kernel] * expansion->exponent + 1;
    const double centre = expansion->centre;
    expansion->basis =
        basis ? *basis : (Basis){rule->terms, {centre, centre, centre}, expansion->per_unit};
    expansion->is_powers = !basis;
    expansion->length = block_count(terms, LANES);
    expansion->strips = block_count(terms + (basis ? 0 : 2 * (rule->terms - 1)), LANES);
    const bool tapers = rule->kernel == KERNEL_TRICUBE || rule->kernel == KERNEL_EPANECHNIKOV;
    expansion->pieces = basis && tapers ? MOST_PIECES : rule->kernel == KERNEL_TRICUBE ? 2 : 1;
    for (size_t piece = 0; piece < expansion->pieces; piece++) {
        PowerSums *sums = &expansion->sums[piece];
        sums->stretch = (Stretch){0};
        sums->centre = centre;
        sums->furthest = 0;
        memset(sums->gross, 0, sizeof sums->gross);
        memset(sums->pairs, 0, basis ? sizeof sums->pairs : sizeof sums->pairs[0]);
        memset(sums->with_y, 0, basis ? sizeof sums->with_y : sizeof sums->with_y[0]);
    }
}

ALWAYS_INLINE void add_powers(double *sums, size_t strips, double factor, double a) {
    const double square = a * a;
    Lanes powers = factor * (Lanes){1, a, square, square * a};
    for (size_t strip = 0; strip < strips; strip++) {
        ((Lanes *)sums)[strip] += powers;
        powers *= square * square;
    }
}

ALWAYS_INLINE void add_site(const Expansion *expansion, PowerSums *sums, size_t site, double sign) {
    const Sites *sites = &expansion->rule->curve->sites;
    const double a = (sites->x[site] - sums->centre) * expansion->per_unit;
    double weight = sites->weight[site], phi[MOST_TERMS] = {1, a, a * a, a * a * a};
    if (expansion->rule->kernel == KERNEL_GAUSSIAN)
        weight *= exp(-a * a / 2 * (double)expansion->exponent);
    if (!expansion->is_powers) evaluate_basis(&expansion->basis, sites->x[site], phi);
    for (size_t i = 0; i < MOST_TERMS; i++) sums->gross[i] += weight * phi[i] * phi[i];
    sums->furthest = fabs(a) > sums->furthest ? fabs(a) : sums->furthest;
    const size_t strips = expansion->strips,
                 rows = expansion->is_powers ? 1 : expansion->basis.terms;
    for (size_t i = 0; i < rows; i++) {
        const double factor = sign * weight * phi[i];
        add_powers(sums->with_y[i], strips, factor * sites->y[site], a);
        for (size_t j = 0; j <= i; j++)
            add_powers(sums->pairs[pair_index(i, j)], strips, factor * phi[j], a);
    }
}

ALWAYS_INLINE void slide(const Expansion *expansion, PowerSums *sums, Stretch to) {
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

/* A bound on the series' terms, together, where |a| is at most `furthest`. */
static double series_size(const double *c, size_t length, double furthest) {
    double size = 0;
    for (size_t j = length * LANES; j-- > 0;) size = size * furthest + fabs(c[j]);
    return size;
}

VECTORISED static void add_piece(Expansion *expansion, const Window *window, size_t piece,
                                 Stretch stretch, NormalEquations *equations) {
    PowerSums *sums = &expansion->sums[piece];
    const bool below = piece < expansion->pieces / 2, shifted = expansion->is_powers;
    const bool is_rim =
        expansion->pieces == MOST_PIECES && (piece == 0 || piece == MOST_PIECES - 1);
    if (is_rim && sums->gross[0] == 0)
        sums->centre = window->x + (below ? -1 : 1) * window->bandwidth;
    const double b = (window->x - sums->centre) * expansion->per_unit;
    const double r = 1 / (window->bandwidth * expansion->per_unit);
    double c[SERIES_TERMS];
    if (expansion->rule->kernel == KERNEL_GAUSSIAN)
        gaussian_series(b, r, (double)expansion->exponent, c);
    else
        compact_series(expansion, b, below ? -r : r, c);
    slide(expansion, sums, stretch);
    const double size = is_rim ? series_size(c, expansion->length, sums->furthest) : 1;
    for (size_t i = 0; i < expansion->basis.terms; i++) {
        equations->gross[i] += size * sums->gross[i];
        equations->with_y[i] +=
            series_sum(c, shifted ? sums->with_y[0] + i : sums->with_y[i], expansion->length);
        for (size_t j = 0; j <= i; j++)
            equations->gram[i][j] +=
                series_sum(c, shifted ? sums->pairs[0] + i + j : sums->pairs[pair_index(i, j)],
                           expansion->length);
    }
}

/* The first site past a piece that is not the last. */
static size_t end_of_piece(const Expansion *expansion, const Window *window, size_t piece) {
    const double offset = expansion->pieces == MOST_PIECES ? ((double)piece - 1) * RIM : 0;
    size_t end = expansion->sums[piece].stretch.end;
    return seek_site(&expansion->rule->curve->sites, window->x + offset * window->bandwidth, &end);
}

void find_equations(Expansion *expansion, const Window *window, Stretch stretch,
                    NormalEquations *equations) {
    static const NormalEquations zeros;
    *equations = zeros;
    for (size_t piece = 0; piece < expansion->pieces; piece++) {
        const size_t end =
            piece + 1 < expansion->pieces ? end_of_piece(expansion, window, piece) : stretch.end;
        const Stretch own = {stretch.first, max_size(stretch.first, min_size(end, stretch.end))};
        if (own.end > own.first) add_piece(expansion, window, piece, own, equations);
        stretch.first = own.end;
    }
}
