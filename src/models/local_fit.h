/* Local polynomials: at each x, weighted least squares on the sites around it. There are two ways
 * to the same numbers. local_series.c shares sums among neighbouring x, and local_direct.c takes
 * the windows for which that would be inaccurate. */
#pragma once

#include "models/windows.h"

typedef enum { KERNEL_GAUSSIAN, KERNEL_EPANECHNIKOV, KERNEL_TRICUBE, KERNEL_BOX } Kernel;

enum { MOST_TERMS = 4 };

/* The Gaussian is cut off this many sd away, where it has fallen by e⁻⁶⁰. */
#define GAUSSIAN_REACH 11.0

typedef struct LocalRule {
    const Curve *curve;
    Kernel kernel;
    size_t terms; /* degree + 1, or the number of sites if that is less */
    /* With no neighbours, `width` is the bandwidth. Else the bandwidth is `width` times the
     * distance to the last of that many rows. */
    size_t neighbours;
    double width;
} LocalRule;

typedef struct Window {
    double x;
    Place place;
    double bandwidth;
    double reach; /* the bandwidth less place.beyond: where the window ends, from the anchor */
} Window;

/* `*first_copy` is where the last search for neighbours ended. */
Window window_at(const LocalRule *rule, double x, size_t *first_copy);

/* Newton's form: φ₀ = 1, and φₖ₊₁(x) = φₖ(x)·(x − nodeₖ)·scale. */
typedef struct Basis {
    size_t terms;
    double node[MOST_TERMS], scale;
} Basis;

ALWAYS_INLINE void evaluate_basis(const Basis *basis, double x, double *phi) {
    phi[0] = 1;
    for (size_t k = 1; k < basis->terms; k++)
        phi[k] = phi[k - 1] * ((x - basis->node[k - 1]) * basis->scale);
}

/* Solves gram·z = z in place, from the lower triangle, which it overwrites. False if a pivot is not
 * above its floor. */
ALWAYS_INLINE bool solve_terms(double gram[MOST_TERMS][MOST_TERMS], const double *floor,
                               size_t terms, double *z) {
    double inverse[MOST_TERMS];
    for (size_t k = 0; k < terms; k++) {
        if (!(gram[k][k] > floor[k])) return false;
        inverse[k] = 1 / gram[k][k];
        for (size_t i = k + 1; i < terms; i++) {
            const double factor = gram[i][k] * inverse[k];
            for (size_t j = k + 1; j <= i; j++) gram[i][j] -= factor * gram[j][k];
            z[i] -= factor * z[k];
        }
    }
    for (size_t k = terms; k-- > 0;) {
        for (size_t i = k + 1; i < terms; i++) z[k] -= gram[i][k] * z[i];
        z[k] *= inverse[k];
    }
    return true;
}

/* Writes the unit weights of the sites in the window to their places in `weights`, and moves
 * `*stretch` to those sites. The site `without`, unless it is NOT_FOUND, is taken to be absent.
 * Returns a basis that is well conditioned on the window. */
Basis direct_weights(const LocalRule *rule, const Window *window, size_t without, Stretch *stretch,
                     double *weights);
/* Σ ℓ·y, from those. */
double weighted_response(const Sites *sites, Stretch stretch, const double *weights);

/* For each point; any may be NULL. Only points that are sites have a `unit_weight`. */
typedef struct LocalResults {
    double *fit, *unit_weight, *variance;
} LocalResults;

bool fit_locally(Task *task, const LocalRule *rule, Points points, LocalResults results);
