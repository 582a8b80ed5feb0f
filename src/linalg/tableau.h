/* Least squares on a set of columns that keeps changing, by plane rotations.
 *
 * A tableau is a matrix whose rows may be rotated freely, as that changes no product of two
 * columns. Columns never move: a tableau is triangular in some order of them, which its user keeps.
 * Rotations of adjacent rows disturb a triangle little, so a small change of order is cheap. */
#pragma once

#include "linalg/matrix.h"

/* Stored by row, so that a rotation runs along memory. */
typedef struct Tableau {
    double *data;
    size_t height, width;
} Tableau;

static inline double *tableau_row(Tableau t, size_t i) {
    return t.data + i * t.width;
}

/* A view of what is left once `count` columns have been eliminated. */
static inline Tableau tableau_below(Tableau t, size_t count) {
    return (Tableau){tableau_row(t, count), t.height - count, t.width};
}

/* In the task's arena. `data` is NULL on failure. */
Tableau tableau_of(Task *task, Dense a);
Tableau tableau_copy(Task *task, Tableau t);
Tableau tableau_gather(Task *task, Tableau t, const size_t *columns, size_t count);

/* The squared length of a column. */
double tableau_squares(Tableau t, size_t column);

/* Rotates a column into the top row. False, with nothing done, if its length ≤ `tolerance`. */
bool tableau_eliminate(Tableau t, size_t column, double tolerance);

/* Eliminates the columns in turn, passing over those that are aliased with earlier ones. Returns
 * the rank, and leaves that many columns, the ones used, at the front of the list. */
size_t tableau_triangulate(Tableau t, size_t *columns, size_t count, double tolerance);

/* The inverse of the triangle of `rank` eliminated columns. */
Dense tableau_inverse(Task *task, Tableau t, const size_t *columns, size_t rank);

/* Least squares of the last column on a few others, on a copy of them. */
typedef struct Projection {
    size_t rank;
    double explained, residual; /* sums of squares */
} Projection;

/* For many such projections of one tableau: one pass makes those on a single column cost O(1). */
typedef struct Trials {
    Tableau t;
    double tolerance;
    double *squares, *products; /* of each column, with itself and with the last */
} Trials;

bool tableau_begin_trials(Task *task, Tableau t, double tolerance, Trials *trials);
bool tableau_try(Task *task, const Trials *trials, size_t first, size_t count,
                 Projection *projection);
