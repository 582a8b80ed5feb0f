/* The normal equations of local fits at neighbouring points, in time that does not grow with the
 * bandwidth.
 *
 * The points share a centre and a unit, in which a site is at a and the point at b. Each kernel is
 * then a power series in a, with coefficients that depend on the point alone: compact kernels are
 * polynomials on each side of b, and the Gaussian is e^(−a²/2) times a series that has converged,
 * to rounding, by its last term. So all the points use the same sums of powers of a, which slide
 * along with the window. */
#pragma once

#include "models/local_fit.h"

enum {
    SERIES_TERMS = 36,
    MOST_POWERS = 44, /* the series times a⁶, in whole vectors */
    MOST_PIECES = 4,
    MOST_PAIRS = MOST_TERMS * (MOST_TERMS + 1) / 2,
};

/* Σ w·φᵢφⱼ·aᵐ and Σ w·y·φᵢ·aᵐ over a stretch, where w includes the Gaussian's own factor. When the
 * basis is the powers of a, the first row of each holds the others, shifted. */
typedef struct PowerSums {
    Stretch stretch;
    double centre;
    double pairs[MOST_PAIRS][MOST_POWERS], with_y[MOST_TERMS][MOST_POWERS];
    /* Σ w·φᵢ² and the greatest |a|, over all that entered the sums, whose rounding they bear. */
    double gross[MOST_TERMS], furthest;
} PowerSums;

typedef struct Expansion {
    const LocalRule *rule;
    size_t exponent; /* of the kernel: 2 gives variances */
    double centre, per_unit;
    Basis basis;
    bool is_powers;
    size_t length, strips; /* in vectors: of the series, and of the sums */
    /* The tricube differs above and below the point, which makes two pieces. With a basis, each rim
     * of a tapering window is a piece too, centred on the edge, where the kernel would cancel. */
    size_t pieces;
    PowerSums sums[MOST_PIECES];
} Expansion;

/* Empties an expansion whose first four fields are set. NULL stands for the powers of a. */
void start_expansion(Expansion *expansion, const Basis *basis);

/* The lower triangle of Σ w·K·φφᵀ, and Σ w·K·y·φ. */
typedef struct NormalEquations {
    double gram[MOST_TERMS][MOST_TERMS], with_y[MOST_TERMS];
    double gross[MOST_TERMS]; /* the size of what was summed to make each diagonal element */
} NormalEquations;

/* On the sites of `stretch`. */
void find_equations(Expansion *expansion, const Window *window, Stretch stretch,
                    NormalEquations *equations);
