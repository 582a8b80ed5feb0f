#include "base/families.h"

#define MATHLIB_STANDALONE
#include <Rmath.h>
#include <float.h>

#include "base/draws.h"
#include "base/progress.h"

enum { BLOCK = 1024 };

typedef struct Range {
    double low, high;
    bool whole;
    const char *phrase;
} Range;

static const Range any_finite = {-DBL_MAX, DBL_MAX, false, "finite"};
static const Range not_negative = {0, DBL_MAX, false, "finite, and 0 or more"};
static const Range positive = {DBL_MIN, INFINITY, false, "more than 0"};
static const Range trials = {0, 0x1p53, true, "a whole number, 0 or more"};
static const Range probability = {0, 1, false, "between 0 and 1"};
static const Range log_probability = {-INFINITY, 0, false, "a log probability, 0 or less"};

static const Range *const ranges[][MOST_FAMILY_PARAMETERS] = {
    [FAMILY_NORMAL] = {&any_finite, &not_negative},
    [FAMILY_UNIFORM] = {&any_finite, &any_finite},
    [FAMILY_EXPONENTIAL] = {&positive},
    [FAMILY_T] = {&positive},
    [FAMILY_CHISQ] = {&not_negative},
    [FAMILY_F] = {&positive, &positive},
    [FAMILY_BINOMIAL] = {&trials, &probability},
    [FAMILY_POISSON] = {&not_negative},
};

static double value_at(const FamilyArgument *argument, size_t i) {
    return argument->count ? argument->values[argument->count == 1 ? 0 : i] : 0;
}

static bool check_argument(Task *task, const FamilyArgument *argument, const Range *range,
                           size_t count) {
    if (argument->count != 1 && argument->count != count)
        return fail(task, "'%s' has %zu elements, but must have 1 or %zu", argument->name,
                    argument->count, count);
    for (size_t i = 0; range && i < argument->count; i++) {
        const double value = argument->values[i];
        if (value < range->low || value > range->high || (range->whole && value > floor(value)))
            return fail(task, "'%s' must be %s, not %.15g", argument->name, range->phrase, value);
    }
    return true;
}

static bool check_request(Task *task, const FamilyRequest *request, size_t count) {
    const Range *x_range = request->log ? &log_probability : &probability;
    if (request->function != DRAW)
        check_argument(task, &request->x, request->function == QUANTILE ? x_range : NULL, count);
    for (size_t k = 0; k < MOST_FAMILY_PARAMETERS && ranges[request->family][k]; k++)
        check_argument(task, &request->parameters[k], ranges[request->family][k], count);
    const FamilyArgument *low = &request->parameters[0], *high = &request->parameters[1];
    if (request->family != FAMILY_UNIFORM || failed(task)) return !failed(task);
    for (size_t i = 0; i < min_size(count, max_size(low->count, high->count)); i++)
        if (value_at(low, i) > value_at(high, i)) return fail(task, "'min' is more than 'max'");
    return true;
}

/* Rmath prints a warning when x is not whole, within the tolerance that it allows. */
static double binomial_density(double x, double size, double chance, bool log) {
    if (fabs(x - nearbyint(x)) > 1e-7 * fmax(1, fabs(x))) return log ? -INFINITY : 0;
    return dbinom(nearbyint(x), size, chance, log);
}

/* clang-format off */
static double density(Family family, double x, double a, double b, bool log) {
    switch (family) {
    case FAMILY_NORMAL: return dnorm(x, a, b, log);
    case FAMILY_T: return dt(x, a, log);
    case FAMILY_CHISQ: return dchisq(x, a, log);
    case FAMILY_F: return df(x, a, b, log);
    case FAMILY_BINOMIAL: return binomial_density(x, a, b, log);
    default: return NAN;
    }
}

/* The distribution function, or its inverse. */
static double tail(const FamilyRequest *request, double x, double a, double b) {
    const bool inverse = request->function == QUANTILE, lower = request->lower_tail;
    switch (request->family) {
    case FAMILY_NORMAL: return (inverse ? qnorm : pnorm)(x, a, b, lower, request->log);
    case FAMILY_T: return (inverse ? qt : pt)(x, a, lower, request->log);
    case FAMILY_CHISQ: return (inverse ? qchisq : pchisq)(x, a, lower, request->log);
    case FAMILY_F: return (inverse ? qf : pf)(x, a, b, lower, request->log);
    case FAMILY_BINOMIAL: return (inverse ? qbinom : pbinom)(x, a, b, lower, request->log);
    default: return NAN;
    }
}

static double draw(Family family, double a, double b) {
    switch (family) {
    case FAMILY_NORMAL: return rnorm(a, b);
    case FAMILY_UNIFORM: return runif(a, b);
    case FAMILY_EXPONENTIAL: return isinf(a) ? 0 : rexp(1 / a); /* Rmath takes the scale */
    case FAMILY_T: return rt(a);
    case FAMILY_CHISQ: return rchisq(a);
    case FAMILY_BINOMIAL: return rbinom(a, b);
    case FAMILY_POISSON: return rpois(a);
    default: return NAN;
    }
}
/* clang-format on */

static double evaluate_one(const FamilyRequest *request, size_t i) {
    const double x = value_at(&request->x, i), a = value_at(&request->parameters[0], i),
                 b = value_at(&request->parameters[1], i);
    if (isnan(x) || isnan(a) || isnan(b)) return NAN;
    if (request->function == DRAW) return draw(request->family, a, b);
    if (request->function == DENSITY) return density(request->family, x, a, b, request->log);
    return tail(request, x, a, b);
}

/* A normal or uniform draw is a + width·z, and R draws no z where the width is 0. So z can be drawn
 * in bulk if every width is positive. */
static bool draw_in_bulk(const FamilyRequest *request, size_t first, size_t count, double *out) {
    const bool is_normal = request->family == FAMILY_NORMAL;
    if (request->function != DRAW || !(is_normal || request->family == FAMILY_UNIFORM))
        return false;
    double shift[BLOCK], width[BLOCK];
    bool all_vary = true;
    for (size_t i = 0; i < count; i++) {
        shift[i] = value_at(&request->parameters[0], first + i);
        width[i] = value_at(&request->parameters[1], first + i) - (is_normal ? 0 : shift[i]);
        all_vary &= width[i] > 0 && !isnan(shift[i]);
    }
    if (!all_vary) return false;
    (is_normal ? random_normals : random_uniforms)(main_stream(), out, count);
    for (size_t i = 0; i < count; i++) out[i] = shift[i] + width[i] * out[i];
    return true;
}

bool evaluate_family(Task *task, const FamilyRequest *request, double *out, size_t count) {
    if (!check_request(task, request, count)) return false;
    for (size_t first = 0; first < count && keep_going(task); first += BLOCK) {
        const size_t size = min_size(BLOCK, count - first);
        if (draw_in_bulk(request, first, size, out + first)) continue;
        for (size_t i = first; i < first + size; i++) out[i] = evaluate_one(request, i);
    }
    return !failed(task);
}
