#include "expr/summaries.h"

#include <float.h>
#include <string.h>

#include "base/sort.h"
#include "expr/operations.h"

enum { LANES = 16, MOST_SELECTIONS = 6 };

static const char *const summary_names[SUMMARY_NONE] = {
    [SUMMARY_SUM] = "sum", [SUMMARY_MEAN] = "mean",     [SUMMARY_VAR] = "var",
    [SUMMARY_SD] = "sd",   [SUMMARY_MEDIAN] = "median", [SUMMARY_MIN] = "min",
    [SUMMARY_MAX] = "max",
};

Summary find_summary(const char *name) {
    size_t i = 0;
    while (i < SUMMARY_NONE && strcmp(summary_names[i], name) != 0) i++;
    return (Summary)i;
}

/* The terms of a sum: xᵢ, or (xᵢ − x_centre)(yᵢ − y_centre). */
typedef struct Terms {
    const double *x, *y;
    double x_centre, y_centre;
    size_t count;
} Terms;

/* Knuth's two-sum: the rounding error of each addition is found exactly, and kept. */
ALWAYS_INLINE void add_exactly(double *sum, double *error, double term) {
    const double total = *sum + term, part = total - *sum;
    *error += (*sum - (total - part)) + (term - part);
    *sum = total;
}

ALWAYS_INLINE double term_at(Terms terms, size_t i, bool is_product) {
    return is_product ? (terms.x[i] - terms.x_centre) * (terms.y[i] - terms.y_centre) : terms.x[i];
}

ALWAYS_INLINE long double add_in_lanes(Terms terms, bool is_product) {
    double sum = 0, error = 0;
    size_t i = 0;
    if (terms.count >= LANES) {
        double sums[LANES] = {0}, errors[LANES] = {0};
        for (; i + LANES <= terms.count; i += LANES)
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++)
                add_exactly(&sums[lane], &errors[lane], term_at(terms, i + lane, is_product));
        for (size_t lane = 0; lane < LANES; lane++) {
            add_exactly(&sum, &error, sums[lane]);
            error += errors[lane];
        }
    }
    for (; i < terms.count; i++) add_exactly(&sum, &error, term_at(terms, i, is_product));
    return (long double)sum + error;
}

VECTORISED_EXACT static long double add_compensated(Terms terms) {
    return terms.y ? add_in_lanes(terms, true) : add_in_lanes(terms, false);
}

/* Compensation turns an infinity, given or reached by overflow, into NaN, and tiny products
 * underflow. Those sums are done again with a wider exponent. */
static long double add_terms(Terms terms) {
    long double sum = add_compensated(terms);
    if (isfinite(sum) && !(terms.y && fabsl(sum) < DBL_MIN / DBL_EPSILON)) return sum;
    sum = 0;
    for (size_t i = 0; i < terms.count && !isnan(sum); i++) {
        const long double term = (long double)terms.x[i] - terms.x_centre;
        sum += terms.y ? term * ((long double)terms.y[i] - terms.y_centre) : term;
    }
    return sum;
}

static double sum_of(const double *x, size_t count) {
    return (double)add_terms((Terms){.x = x, .count = count});
}

/* The extra digits of the sum make the mean of equal values equal to them. */
double mean_of(const double *x, size_t count) {
    return count ? (double)(add_terms((Terms){.x = x, .count = count}) / count) : NAN;
}

static long double wide_covariance(const double *x, const double *y, size_t count) {
    if (count < 2) return NAN;
    const double x_mean = mean_of(x, count), y_mean = y == x ? x_mean : mean_of(y, count);
    return add_terms((Terms){x, y, x_mean, y_mean, count}) / (count - 1);
}

double covariance_of(const double *x, const double *y, size_t count) {
    return (double)wide_covariance(x, y, count);
}

double deviation_of(const double *x, size_t count) {
    return (double)sqrtl(wide_covariance(x, x, count));
}

static double variance_of(const double *x, size_t count) {
    return covariance_of(x, x, count);
}

double correlation_of(const double *x, const double *y, size_t count) {
    const double x_mean = mean_of(x, count), y_mean = mean_of(y, count);
    const long double spread = sqrtl(add_terms((Terms){x, x, x_mean, x_mean, count}) *
                                     add_terms((Terms){y, y, y_mean, y_mean, count}));
    if (!(spread > 0)) return NAN;
    const double r = (double)(add_terms((Terms){x, y, x_mean, y_mean, count}) / spread);
    return r > 1 ? 1 : r < -1 ? -1 : r;
}

void running_sums(const double *x, size_t count, bool skip_na, double *out) {
    double sum = 0, error = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_skipped = skip_na && isnan(x[i]);
        if (!is_skipped) add_exactly(&sum, &error, x[i]);
        out[i] = is_skipped ? NAN : isfinite(sum) ? sum + error : sum;
    }
}

VECTORISED_EXACT static size_t count_nans(const double *x, size_t count) {
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) missing += x[i] != x[i];
    return missing;
}

size_t count_missing(const double *x, size_t count) {
    return count_nans(x, count);
}

/* The least of sign·xᵢ, times sign. */
VECTORISED_EXACT static double extreme_of(const double *x, size_t count, double sign) {
    double least = INFINITY, missing = count == 0;
#pragma omp simd reduction(min : least) reduction(+ : missing)
    for (size_t i = 0; i < count; i++) {
        const double value = sign * x[i];
        least = value < least ? value : least;
        missing += value != value ? 1 : 0;
    }
    return missing > 0 ? NAN : sign * least;
}

static double *copy_present(Task *task, const double *x, size_t *count) {
    double *copy = NEW(task, double, *count);
    if (!copy) return NULL;
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        copy[kept] = x[i];
        kept += !isnan(x[i]);
    }
    *count = kept;
    return copy;
}

/* Values in which those before `settled` are no larger than the rest. Ranks are asked for in rising
 * order, so each selection has less to search. */
typedef struct Ranking {
    double *values;
    size_t count, settled;
} Ranking;

static double value_at_rank(Ranking *ranking, size_t rank) {
    const size_t settled = ranking->settled;
    if (rank >= settled) {
        select_rank(ranking->values + settled, ranking->count - settled, rank - settled);
        ranking->settled = rank + 1;
    }
    return ranking->values[rank];
}

static double next_quantile(Ranking *ranking, double probability) {
    if (ranking->count == 0 || isnan(probability)) return NAN;
    const double position = (double)(ranking->count - 1) * probability;
    const size_t rank = (size_t)position;
    const double share = position - (double)rank, below = value_at_rank(ranking, rank);
    const double above = share > 0 ? value_at_rank(ranking, rank + 1) : below;
    return above == below ? below : (1 - share) * below + share * above;
}

bool quantiles_of(Task *task, const double *x, size_t count, const double *probabilities,
                  size_t wanted, double *out) {
    for (size_t i = 0; i < wanted; i++)
        if (probabilities[i] < 0 || probabilities[i] > 1)
            return fail(task, "a probability must be between 0 and 1, not %g", probabilities[i]);
    const Arena mark = task_mark(task);
    Ranking ranking = {.count = count};
    ranking.values = copy_present(task, x, &ranking.count);
    const uint32_t *order = order_numbers(task, probabilities, wanted, ASCENDING);
    if (!ranking.values || !order) return false;
    if (wanted > MOST_SELECTIONS) {
        if (!sort_numbers(task, ranking.values, ranking.count, ASCENDING)) return false;
        ranking.settled = ranking.count;
    }
    for (size_t i = 0; i < wanted; i++)
        out[order[i]] = next_quantile(&ranking, probabilities[order[i]]);
    task_rewind(task, mark);
    return true;
}

static double median_of(Task *task, const double *x, size_t count) {
    double median = NAN;
    if (!count_missing(x, count)) quantiles_of(task, x, count, &(double){0.5}, 1, &median);
    return median;
}

static double summarize_all(Task *task, Summary summary, const double *x, size_t count) {
    /* clang-format off */
    switch (summary) {
    case SUMMARY_SUM: return sum_of(x, count);
    case SUMMARY_MEAN: return mean_of(x, count);
    case SUMMARY_VAR: return variance_of(x, count);
    case SUMMARY_SD: return deviation_of(x, count);
    case SUMMARY_MEDIAN: return median_of(task, x, count);
    case SUMMARY_MIN: return extreme_of(x, count, 1);
    case SUMMARY_MAX: return extreme_of(x, count, -1);
    case SUMMARY_NONE: break;
    }
    /* clang-format on */
    return NAN;
}

double summarize_numbers(Task *task, Summary summary, const double *x, size_t count, bool skip_na) {
    const Arena mark = task_mark(task);
    if (skip_na && count_missing(x, count)) x = copy_present(task, x, &count);
    const double result = x ? summarize_all(task, summary, x, count) : NAN;
    task_rewind(task, mark);
    return result;
}

double summarize_column(Task *task, Summary summary, const Column *x, bool skip_na) {
    if (!require_numbers(task, x, summary_names[summary])) return NAN;
    return summarize_numbers(task, summary, x->values, x->length, skip_na);
}
