#include "linalg/tableau.h"

#include <math.h>

#include "linalg/factor.h"

/* Columns have length about 1. An entry below this is nothing, and its square would underflow. */
#define NEGLIGIBLE 1e-150

static Tableau tableau_new(Task *task, size_t height, size_t width) {
    return (Tableau){NEW(task, double, saturating_product(height, width)), height, width};
}

Tableau tableau_of(Task *task, Dense a) {
    return (Tableau){dense_transposed(task, a).data, a.rows, a.columns};
}

Tableau tableau_copy(Task *task, Tableau t) {
    return (Tableau){NEW_COPY(task, double, t.data, t.height *t.width), t.height, t.width};
}

Tableau tableau_gather(Task *task, Tableau t, const size_t *columns, size_t count) {
    const Tableau out = tableau_new(task, t.height, count);
    for (size_t i = 0; out.data && i < t.height; i++)
        for (size_t j = 0; j < count; j++) tableau_row(out, i)[j] = tableau_row(t, i)[columns[j]];
    return out;
}

double tableau_squares(Tableau t, size_t column) {
    double sum = 0;
    for (size_t i = 0; i < t.height; i++) {
        const double entry = tableau_row(t, i)[column];
        sum += entry * entry;
    }
    return sum;
}

/* From the bottom up. The running sum of squares keeps each square root off the chain of
 * dependent operations. */
VECTORISED static void rotate_up(Tableau t, size_t column, size_t bottom) {
    double below = tableau_row(t, bottom)[column], squares = below * below;
    for (size_t i = bottom; i > 0; i--) {
        double *restrict upper = tableau_row(t, i - 1), *restrict lower = tableau_row(t, i);
        squares += upper[column] * upper[column];
        const double length = sqrt(squares), c = upper[column] / length, s = below / length;
        for (size_t j = 0; j < t.width; j++) {
            const double u = upper[j], l = lower[j];
            upper[j] = c * u + s * l;
            lower[j] = c * l - s * u;
        }
        upper[column] = below = length;
        lower[column] = 0;
    }
}

bool tableau_eliminate(Tableau t, size_t column, double tolerance) {
    while (t.height && fabs(tableau_row(t, t.height - 1)[column]) < NEGLIGIBLE) t.height--;
    if (!(tableau_squares(t, column) > tolerance * tolerance)) return false;
    rotate_up(t, column, t.height - 1);
    return true;
}

size_t tableau_triangulate(Tableau t, size_t *columns, size_t count, double tolerance) {
    size_t rank = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t column = columns[k];
        if (!tableau_eliminate(tableau_below(t, rank), column, tolerance)) continue;
        columns[k] = columns[rank];
        columns[rank++] = column;
    }
    return rank;
}

Dense tableau_inverse(Task *task, Tableau t, const size_t *columns, size_t rank) {
    const Dense r = dense_zeros(task, rank, rank);
    if (!r.data) return r;
    for (size_t j = 0; j < rank; j++)
        for (size_t i = 0; i <= j; i++) AT(r, i, j) = tableau_row(t, i)[columns[j]];
    invert_triangle(r);
    return r;
}

static bool tableau_project(Task *task, Tableau t, size_t first, size_t count, double tolerance,
                            Projection *projection) {
    const Arena mark = task_mark(task);
    size_t *columns = NEW(task, size_t, count + 1);
    if (!columns) return false;
    for (size_t k = 0; k < count; k++) columns[k] = first + k;
    columns[count] = t.width - 1;
    const Tableau copy = tableau_gather(task, t, columns, count + 1);
    if (!copy.data) return false;
    size_t rank = 0;
    for (size_t k = 0; k < count; k++)
        rank += tableau_eliminate(tableau_below(copy, rank), k, tolerance);
    *projection = (Projection){rank, tableau_squares((Tableau){copy.data, rank, copy.width}, count),
                               tableau_squares(tableau_below(copy, rank), count)};
    task_rewind(task, mark);
    return true;
}

VECTORISED static void add_products(Tableau t, double *restrict squares,
                                    double *restrict products) {
    for (size_t i = 0; i < t.height; i++) {
        const double *row = tableau_row(t, i), last = row[t.width - 1];
        for (size_t j = 0; j < t.width; j++) {
            squares[j] += row[j] * row[j];
            products[j] += row[j] * last;
        }
    }
}

bool tableau_begin_trials(Task *task, Tableau t, double tolerance, Trials *trials) {
    *trials =
        (Trials){t, tolerance, NEW_ZEROS(task, double, t.width), NEW_ZEROS(task, double, t.width)};
    if (failed(task)) return false;
    add_products(t, trials->squares, trials->products);
    return true;
}

bool tableau_try(Task *task, const Trials *trials, size_t first, size_t count,
                 Projection *projection) {
    const double total = trials->squares[trials->t.width - 1];
    if (count == 1) {
        const double squares = trials->squares[first], product = trials->products[first];
        const bool usable = squares > trials->tolerance * trials->tolerance;
        const double explained = usable ? product * product / squares : 0;
        *projection = (Projection){usable, explained, total - explained};
        /* The subtraction loses the digits of a residual that is small. */
        if (projection->residual >= 1e-3 * total) return true;
    }
    return tableau_project(task, trials->t, first, count, trials->tolerance, projection);
}
