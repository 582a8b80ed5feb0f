/* scale() and poly() in expressions. */
#include <float.h>

#include "expr/builtins.h"
#include "expr/covariance.h"
#include "expr/operations.h"
#include "expr/summaries.h"

enum { MAX_DEGREE = 100, BLOCK_ROWS = 512 };

/* The values that are not missing, as a copy that the caller may overwrite. */
static double *present_values(Task *task, const Column *x, size_t *count) {
    double *values = NEW(task, double, x->length);
    *count = 0;
    for (size_t i = 0; values && i < x->length; i++) {
        if (isinf(x->values[i])) fail(task, "it is given an infinite value");
        if (!isnan(x->values[i])) values[(*count)++] = x->values[i];
    }
    return failed(task) ? NULL : values;
}

/* The squares are taken in units of the largest value, so that they neither overflow nor vanish. */
static double length_of(const double *x, size_t count) {
    double largest = DBL_MIN, sum = 0;
    for (size_t i = 0; i < count; i++) largest = fabs(x[i]) > largest ? fabs(x[i]) : largest;
    const double unit = ldexp(1, -ilogb(largest));
    for (size_t i = 0; i < count; i++) sum += (x[i] * unit) * (x[i] * unit);
    return sqrt(sum) / unit;
}

/* A setting of scale(): true for the usual value, false for `neutral`, or the number itself. */
static double scale_setting(Task *task, const Application *application, const char *name, size_t j,
                            double usual, double neutral) {
    const Column *given = setting(application, name);
    if (!given || given->kind == COLUMN_BOOLEAN)
        return setting_boolean(task, application, name, true) ? usual : neutral;
    if (setting_numbers(task, application, name) &&
        given->length == value_width(application->arguments[0]))
        return given->values[j];
    fail(task, "'%s' must be true, false, or a number for each column", name);
    return neutral;
}

static Scaling learn_scaling(Task *task, const Application *application, size_t j) {
    size_t count;
    double *x = present_values(task, value_column(application->arguments[0], j), &count);
    if (!x) return (Scaling){0};
    const double centre = scale_setting(task, application, "center", j, mean_of(x, count), 0);
    for (size_t i = 0; i < count; i++) x[i] -= centre;
    double spread = length_of(x, count) / sqrt((double)(max_size(count, 2) - 1));
    /* A column that is constant up to rounding becomes 0, and not magnified noise. */
    if (spread <= 8 * DBL_EPSILON * fabs(centre)) spread = INFINITY;
    return (Scaling){centre, scale_setting(task, application, "scale", j, spread, 1)};
}

bool apply_scale(Task *task, Application *application) {
    const Value x = application->arguments[0];
    const size_t width = value_width(x), rows = value_length(x);
    Scaling *learned = application->lesson ? NULL : object_new(task, width, sizeof *learned, NULL);
    const Scaling *scalings = application->lesson = learned ? learned : application->lesson;
    Column **columns = NEW(task, Column *, width);
    for (size_t j = 0; j < width && !failed(task); j++) {
        const Column *column = value_column(x, j);
        if (require_numbers(task, column, "scale") && learned)
            learned[j] = learn_scaling(task, application, j);
        columns[j] = column_new(task, COLUMN_NUMBER, rows);
        if (failed(task)) break;
        for (size_t i = 0; i < rows; i++)
            columns[j]->values[i] = (column->values[i] - scalings[j].centre) / scalings[j].spread;
    }
    if (failed(task)) return false;
    application->learned_from_rows = learned;
    if (x.column) return give_column(application, columns[0]);
    return give_block(application, frame_new(task, rows, x.block->names, columns));
}

/* The polynomials that are orthonormal on the training values follow a three-term recurrence in
 * z = x − centre:  norm[k+1]·q[k+1] = (z − shift[k])·q[k] − norm[k]·q[k−1],  q[0] = 1/norm[0]. */
typedef struct Polynomials {
    size_t degree;
    size_t reached; /* the degree that the values support; higher columns are 0 */
    bool raw;
    double centre;
    double shift[MAX_DEGREE], norm[MAX_DEGREE + 1];
} Polynomials;

/* Counts no further than `most`, which is at most MAX_DEGREE + 1. */
static size_t count_distinct(const double *x, size_t count, size_t most) {
    double seen[MAX_DEGREE + 1];
    size_t distinct = 0;
    for (size_t i = 0; i < count && distinct < most; i++) {
        size_t k = 0;
        while (k < distinct && seen[k] != x[i]) k++;
        if (k == distinct) seen[distinct++] = x[i];
    }
    return distinct;
}

/* Stieltjes's procedure, in the order of operations that Lanczos's method uses for stability. */
static bool learn_recurrence(Task *task, Polynomials *basis, double *z, size_t count) {
    double *current = NEW(task, double, count), *previous = NEW_ZEROS(task, double, count);
    if (failed(task)) return false;
    basis->centre = mean_of(z, count);
    basis->norm[0] = sqrt((double)count);
    for (size_t i = 0; i < count; i++) {
        z[i] -= basis->centre;
        current[i] = 1 / basis->norm[0];
    }
    for (size_t k = 0; k < basis->reached; k++) {
        double *next = previous, shift = 0;
        for (size_t i = 0; i < count; i++) {
            next[i] = z[i] * current[i] - basis->norm[k] * previous[i];
            shift += next[i] * current[i];
        }
        for (size_t i = 0; i < count; i++) next[i] -= shift * current[i];
        basis->shift[k] = shift;
        const double norm = basis->norm[k + 1] = length_of(next, count);
        for (size_t i = 0; i < count; i++) next[i] /= norm;
        previous = current;
        current = next;
    }
    return true;
}

static const Polynomials *learn_polynomials(Task *task, Application *application) {
    Polynomials *basis = object_new(task, 1, sizeof *basis, NULL);
    if (!basis) return NULL;
    basis->degree = setting_count(task, application, "degree", 1, MAX_DEGREE);
    basis->raw = setting_boolean(task, application, "raw", false);
    if (basis->raw) return basis;
    application->learned_from_rows = true;
    size_t count;
    double *x = present_values(task, application->arguments[0].column, &count);
    if (!x) return NULL;
    const size_t distinct = count_distinct(x, count, basis->degree + 1);
    basis->reached = distinct ? distinct - 1 : 0;
    if (distinct > basis->degree || (distinct && application->from_sample && !application->whole))
        return learn_recurrence(task, basis, x, count) ? basis : NULL;
    /* A sample that is too poor keeps the basis, and the fit finds the columns aliased. */
    if (!application->whole)
        fail(task, "the degree must be less than the number of distinct values, which is %zu",
             distinct);
    return application->whole;
}

VECTORISED_EXACT static void recur(const Polynomials *basis, size_t k, const double *x,
                                   const double *const *q, size_t count, double *restrict next) {
    const double centre = basis->centre, shift = basis->shift[k];
    const double back = k > 0 ? basis->norm[k] : 0, norm = basis->norm[k + 1];
    const double *current = q[k], *previous = q[k > 0 ? k - 1 : 0];
    for (size_t i = 0; i < count; i++)
        next[i] = ((x[i] - centre - shift) * current[i] - back * previous[i]) / norm;
}

static void fill_orthogonal(const Polynomials *basis, const double *x, const Frame *block) {
    double constant[BLOCK_ROWS];
    const double *q[MAX_DEGREE + 1] = {constant};
    for (size_t i = 0; i < min_size(BLOCK_ROWS, block->rows); i++) constant[i] = 1 / basis->norm[0];
    for (size_t first = 0; first < block->rows; first += BLOCK_ROWS)
        for (size_t k = 0; k < basis->degree; k++) {
            double *next = block->columns[k]->values + first;
            const size_t count = min_size(BLOCK_ROWS, block->rows - first);
            if (k < basis->reached) recur(basis, k, x + first, q, count, next);
            for (size_t i = 0; k >= basis->reached && i < count; i++) next[i] = x[first + i] * 0;
            q[k + 1] = next;
        }
}

/* Each power is rounded once. Repeated products would cost an ill-conditioned fit a digit. */
static void fill_powers(const double *x, const Frame *block) {
    for (size_t k = 0; k < block->count; k++) {
        double *power = block->columns[k]->values;
        for (size_t i = 0; i < block->rows; i++)
            power[i] = k == 0 ? x[i] : k == 1 ? x[i] * x[i] : pow(x[i], (double)k + 1);
    }
}

bool apply_poly(Task *task, Application *application) {
    const Column *x = application->arguments[0].column;
    if (!require_numbers(task, x, "poly")) return false;
    if (!application->lesson) application->lesson = learn_polynomials(task, application);
    const Polynomials *basis = application->lesson;
    const Frame *block = failed(task) ? NULL : numbered_block(task, x->length, basis->degree);
    if (!block) return false;
    if (basis->raw)
        fill_powers(x->values, block);
    else
        fill_orthogonal(basis, x->values, block);
    return give_block(application, block);
}
