/* bs() and ns() in expressions: the bases of R's package splines. */
#include "base/progress.h"
#include "base/sort.h"
#include "expr/builtins.h"
#include "expr/operations.h"
#include "expr/summaries.h"

enum { MAX_SPLINE_DEGREE = 20, MAX_SPLINE_COLUMNS = 10000, CUBIC = 3, ROWS_PER_POLL = 4096 };

typedef struct Spline {
    size_t degree;
    size_t size;    /* the number of B-splines */
    size_t skipped; /* 1 if the first is left to the intercept */
    double *knots;  /* size + degree + 1 of them, with each boundary degree + 1 times */
    /* For a natural spline, else NULL: two Householder vectors over the B-splines that are kept.
     * They turn the second derivatives at the boundaries into the first two coordinates. */
    double *reflections[2];
} Spline;

static double lower_boundary(const Spline *spline) {
    return spline->knots[0];
}

static double upper_boundary(const Spline *spline) {
    return spline->knots[spline->size];
}

/* The i with knots[i] ≤ x < knots[i+1]; outside, the nearest interval that has any width. */
static size_t find_interval(const Spline *spline, double x) {
    x = fmax(x, lower_boundary(spline));
    size_t low = spline->degree, high = spline->size;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        const double knot = spline->knots[middle];
        *(knot <= x && knot < upper_boundary(spline) ? &low : &high) = middle;
    }
    return low;
}

/* Adds `factor` times that derivative of each B-spline at x to `row`, by the recurrence of Cox and
 * de Boor. Beyond a boundary, the last polynomial piece goes on. */
static void add_splines(const Spline *spline, double x, size_t derivative, double factor,
                        double *row) {
    const size_t interval = find_interval(spline, x);
    const double *after = spline->knots + interval + 1;
    double values[MAX_SPLINE_DEGREE + 1];
    values[0] = factor;
    for (size_t degree = 1; degree <= spline->degree; degree++) {
        const bool differentiates = degree + derivative > spline->degree;
        const double *before = after - degree;
        double carried = 0;
        for (size_t r = 0; r < degree; r++) {
            const double share = values[r] / (after[r] - before[r]);
            values[r] = carried + share * (differentiates ? -(double)degree : after[r] - x);
            carried = share * (differentiates ? (double)degree : x - before[r]);
        }
        values[degree] = carried;
    }
    for (size_t r = 0; r <= spline->degree; r++) row[interval - spline->degree + r] += values[r];
}

/* Applies reflection k, which is I − v·vᵀ/v[k] and leaves the coordinates before k alone. */
static void reflect(const Spline *spline, size_t k, double *kept) {
    const double *v = spline->reflections[k];
    const size_t count = spline->size - spline->skipped;
    double product = 0;
    for (size_t j = k; j < count; j++) product += v[j] * kept[j];
    product /= v[k];
    for (size_t j = k; j < count; j++) kept[j] -= product * v[j];
}

static bool make_natural(Task *task, Spline *spline) {
    const size_t count = spline->size - spline->skipped;
    for (size_t k = 0; k < 2; k++) {
        double *curvature = NEW_ZEROS(task, double, spline->size);
        if (!curvature) return false;
        add_splines(spline, k ? upper_boundary(spline) : lower_boundary(spline), 2, 1, curvature);
        double *v = spline->reflections[k] = curvature + spline->skipped, norm = 0;
        if (k) reflect(spline, 0, v);
        for (size_t j = k; j < count; j++) norm = hypot(norm, v[j]);
        if (v[k] < 0) norm = -norm;
        for (size_t j = k; j < count && norm != 0; j++) v[j] /= norm;
        v[k] += 1;
    }
    return true;
}

/* The range of x, unless the user gave the boundaries. */
static void find_boundaries(Task *task, const Application *application, double *boundaries) {
    const Column *x = application->arguments[0].column;
    const Column *given = setting_numbers(task, application, "boundary_knots");
    if (given && given->length != 2) fail(task, "'boundary_knots' must be two numbers");
    boundaries[0] = summarize_column(task, SUMMARY_MIN, given ? given : x, true);
    boundaries[1] = summarize_column(task, SUMMARY_MAX, given ? given : x, true);
    if (isinf(boundaries[0]) || isinf(boundaries[1])) fail(task, "it is given an infinite value");
}

/* At equally spaced quantiles of the values between the boundaries. */
static bool place_knots(Task *task, const Column *x, const double *boundaries, double *knots,
                        size_t count) {
    double *inside = NEW(task, double, x->length), *probabilities = NEW(task, double, count);
    if (failed(task)) return false;
    size_t found = 0;
    for (size_t i = 0; i < x->length; i++)
        if (x->values[i] >= boundaries[0] && x->values[i] <= boundaries[1])
            inside[found++] = x->values[i];
    if (!found) return fail(task, "no value lies between the boundary knots");
    for (size_t k = 0; k < count; k++) probabilities[k] = (double)(k + 1) / (double)(count + 1);
    return quantiles_of(task, inside, found, probabilities, count, knots);
}

/* `least` is the number of columns that there would be without knots. */
static Column *inner_knots(Task *task, const Application *application, const double *boundaries,
                           size_t least) {
    const Column *given = setting_numbers(task, application, "knots");
    const size_t df = setting_count(task, application, "df", least, MAX_SPLINE_COLUMNS);
    if (df < least) fail(task, "'df' must be at least %zu", least);
    if (given && given->length > MAX_SPLINE_COLUMNS)
        fail(task, "there are more than %d knots", MAX_SPLINE_COLUMNS);
    if (failed(task)) return NULL;
    Column *knots = given ? column_of_numbers(task, given->values, given->length)
                          : column_new(task, COLUMN_NUMBER, df - least);
    if (knots && knots->length && !given)
        place_knots(task, application->arguments[0].column, boundaries, knots->values, df - least);
    return !failed(task) && sort_numbers(task, knots->values, knots->length, ASCENDING) ? knots
                                                                                        : NULL;
}

/* A sample may not reach the knots that the user gave, and then keeps the boundaries of the whole.
 * If those are not known, its own move to just beyond the knots. */
static bool enclose_knots(Task *task, const Application *application, const Column *knots,
                          double *boundaries) {
    if (!knots->length) return true;
    const double first = knots->values[0], last = knots->values[knots->length - 1];
    const Spline *whole = application->whole;
    if (!whole && application->from_sample) {
        const double margin = (boundaries[1] - boundaries[0]) / 100;
        if (first < boundaries[0]) boundaries[0] = first - margin;
        if (last > boundaries[1]) boundaries[1] = last + margin;
    }
    if (whole && first < boundaries[0]) boundaries[0] = fmin(first, lower_boundary(whole));
    if (whole && last > boundaries[1]) boundaries[1] = fmax(last, upper_boundary(whole));
    return (first >= boundaries[0] && last <= boundaries[1]) ||
           fail(task, "the knot at %g is outside the range, %g to %g",
                first < boundaries[0] ? first : last, boundaries[0], boundaries[1]);
}

static const Spline *new_spline(Task *task, Spline shape, const Column *inner,
                                const double *boundaries, bool natural) {
    Spline *spline = keep_begin(task, sizeof *spline);
    if (!spline) return NULL;
    const size_t order = shape.degree + 1;
    *spline = shape;
    spline->size = inner->length + order;
    spline->knots = NEW(task, double, spline->size + order);
    for (size_t i = 0; spline->knots && i < spline->size + order; i++)
        spline->knots[i] = i < order          ? boundaries[0]
                           : i < spline->size ? inner->values[i - order]
                                              : boundaries[1];
    if (spline->knots && natural) make_natural(task, spline);
    keep_end(task, spline);
    return failed(task) ? NULL : spline;
}

static const Spline *learn_spline(Task *task, Application *application, bool natural) {
    const Spline shape = {
        .degree =
            natural ? CUBIC : setting_count(task, application, "degree", CUBIC, MAX_SPLINE_DEGREE),
        .skipped = !setting_boolean(task, application, "intercept", false),
    };
    double boundaries[2];
    find_boundaries(task, application, boundaries);
    if (failed(task)) return NULL;
    if (!(boundaries[0] < boundaries[1])) {
        if (!application->whole) fail(task, "a spline needs at least two distinct values");
        return application->whole;
    }
    const size_t least = shape.degree + 1 - shape.skipped - (natural ? 2 : 0);
    const Column *knots = inner_knots(task, application, boundaries, least);
    if (!knots || !enclose_knots(task, application, knots, boundaries)) return NULL;
    application->learned_from_rows = !setting(application, "boundary_knots") ||
                                     (knots->length && !setting(application, "knots"));
    return new_spline(task, shape, knots, boundaries, natural);
}

/* A natural spline goes on as a straight line beyond its boundaries. */
static void evaluate_basis(const Spline *spline, double x, double *row) {
    for (size_t j = 0; j < spline->size; j++) row[j] = isfinite(x) ? 0 : NAN;
    if (!isfinite(x)) return;
    const bool natural = spline->reflections[0];
    const double anchor =
        natural ? fmin(fmax(x, lower_boundary(spline)), upper_boundary(spline)) : x;
    add_splines(spline, anchor, 0, 1, row);
    if (x != anchor) add_splines(spline, anchor, 1, x - anchor, row);
    for (size_t k = 0; natural && k < 2; k++) reflect(spline, k, row + spline->skipped);
}

static bool apply_spline(Task *task, Application *application, bool natural) {
    const Column *x = application->arguments[0].column;
    if (!require_numbers(task, x, application->name)) return false;
    if (!application->lesson) application->lesson = learn_spline(task, application, natural);
    const Spline *spline = application->lesson;
    if (!spline) return false;
    const size_t first = spline->skipped + (natural ? 2 : 0);
    const Frame *block = numbered_block(task, x->length, spline->size - first);
    double *row = NEW(task, double, spline->size);
    for (size_t i = 0; i < x->length; i++) {
        if (i % ROWS_PER_POLL == 0 && !keep_going(task)) return false;
        evaluate_basis(spline, x->values[i], row);
        for (size_t j = 0; j < block->count; j++) block->columns[j]->values[i] = row[first + j];
    }
    return give_block(application, block);
}

bool apply_bs(Task *task, Application *application) {
    return apply_spline(task, application, false);
}

bool apply_ns(Task *task, Application *application) {
    return apply_spline(task, application, true);
}
