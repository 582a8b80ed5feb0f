/* Numbers into intervals. */
#include <string.h>

#include "base/sort.h"
#include "expr/factors.h"
#include "expr/operations.h"
#include "expr/summaries.h"

enum { LEAST_DIGITS = 3, MOST_DIGITS = 17, MOST_INTERVALS = 1000000 };

/* The outer limits move out by a thousandth of the range, so that the extremes fall inside. */
static Column *equal_intervals(Task *task, const Column *x, double intervals) {
    double low = summarize_column(task, SUMMARY_MIN, x, true);
    double high = summarize_column(task, SUMMARY_MAX, x, true);
    if (!(intervals >= 2 && intervals <= MOST_INTERVALS) || intervals != floor(intervals))
        fail(task, "the number of intervals must be a whole number from 2 to %d", MOST_INTERVALS);
    if (!isfinite(high - low)) fail(task, "intervals of equal width need finite values");
    const size_t count = failed(task) ? 0 : (size_t)intervals;
    Column *limits = count ? column_new(task, COLUMN_NUMBER, count + 1) : NULL;
    if (!limits) return NULL;
    const double margin = (high > low ? high - low : low != 0 ? fabs(low) : 1) / 1000;
    const double first = low - margin, last = high + margin;
    if (low == high) low = first, high = last;
    for (size_t k = 1; k < count; k++)
        limits->values[k] = low + (double)k * ((high - low) / intervals);
    limits->values[0] = first;
    limits->values[count] = last;
    return limits;
}

Column *cut_limits(Task *task, const Column *x, const Column *breaks) {
    if (!require_numbers(task, x, "cut") || !require_numbers(task, breaks, "'breaks'")) return NULL;
    Column *limits = breaks->length == 1 ? equal_intervals(task, x, breaks->values[0])
                                         : column_of_numbers(task, breaks->values, breaks->length);
    if (!limits || !sort_numbers(task, limits->values, limits->length, ASCENDING)) return NULL;
    bool distinct = limits->length > 1;
    for (size_t k = 1; k < limits->length; k++)
        distinct = distinct && limits->values[k - 1] < limits->values[k];
    if (!distinct) fail(task, "the breaks must all differ, and none may be NA");
    return distinct ? limits : NULL;
}

/* Writes each limit to `digits` digits, and says whether that tells them apart. */
static bool write_limits(Task *task, const Column *limits, int digits, const char **texts) {
    for (size_t k = 0; k < limits->length; k++) {
        const double limit = limits->values[k];
        texts[k] = isinf(limit) ? value_label(task, COLUMN_NUMBER, limit)
                                : text_format(task, "%.*g", digits, limit);
        if (!texts[k] || (k > 0 && strcmp(texts[k], texts[k - 1]) == 0)) return false;
    }
    return true;
}

static const Names *interval_labels(Task *task, const Column *limits, const Cuts *cuts) {
    const size_t count = limits->length - 1;
    const char **texts = NEW(task, const char *, count + 1);
    for (int digits = LEAST_DIGITS; digits <= MOST_DIGITS && !failed(task); digits++)
        if (write_limits(task, limits, digits, texts)) break;
    for (size_t k = 0; k < count && !failed(task); k++) {
        const bool left = cuts->left_closed || (cuts->include_lowest && k == 0);
        const bool right = !cuts->left_closed || (cuts->include_lowest && k + 1 == count);
        texts[k] = text_format(task, "%c%s,%s%c", left ? '[' : '(', texts[k], texts[k + 1],
                               right ? ']' : ')');
    }
    return failed(task) ? NULL : names_new(task, texts, count);
}

static double interval_of(double value, const Column *limits, const Cuts *cuts) {
    const size_t count = limits->length;
    size_t passed = count_below(limits->values, count, value);
    if (passed < count && limits->values[passed] == value) {
        const bool is_outer = cuts->left_closed ? passed + 1 == count : passed == 0;
        passed += cuts->left_closed != (is_outer && cuts->include_lowest);
    }
    return passed > 0 && passed < count ? (double)(passed - 1) : NAN;
}

Column *cut_column(Task *task, const Column *x, const Cuts *cuts) {
    const Column *limits = cut_limits(task, x, cuts->breaks);
    if (!limits) return NULL;
    if (cuts->labels && cuts->labels->count != limits->length - 1)
        fail(task, "there are %zu intervals, but %zu labels", limits->length - 1,
             cuts->labels->count);
    const Names *labels = cuts->labels ? cuts->labels : interval_labels(task, limits, cuts);
    Column *result = column_new(task, COLUMN_FACTOR, x->length);
    if (failed(task)) return NULL;
    result->levels = retain(labels);
    for (size_t i = 0; i < x->length; i++)
        result->values[i] = interval_of(x->values[i], limits, cuts);
    const size_t outside =
        count_missing(result->values, x->length) - count_missing(x->values, x->length);
    if (outside)
        warning(task, "%zu value%s in none of the intervals, and became NA", outside,
                outside == 1 ? " is" : "s are");
    return cuts->labels ? relabel_factor(task, result, labels->items) : result;
}
