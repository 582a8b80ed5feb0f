#include "expr/sequences.h"

/* Keeps the last step of seq(0, 1, by=0.1) from being lost to rounding. */
static const double step_tolerance = 1e-10;

static Column *progression(Task *task, double from, double by, double length) {
    Column *result = column_new(task, COLUMN_NUMBER, (size_t)fmin(length, (double)MAX_LENGTH + 1));
    for (size_t i = 0; result && i < result->length; i++)
        result->values[i] = from + (double)(int32_t)i * by;
    return result;
}

static Column *by_steps(Task *task, double from, double to, double by) {
    const double steps = from == to ? 0 : (to - from) / by;
    if (!(steps >= 0) || (by == 0 && from != to)) {
        fail(task, "steps of %g do not lead from %g to %g", by, from, to);
        return NULL;
    }
    Column *result = progression(task, from, by, floor(steps + step_tolerance) + 1);
    if (!result) return NULL;
    double *last = &result->values[result->length - 1];
    *last = by > 0 ? fmin(*last, to) : fmax(*last, to);
    return result;
}

static Column *by_length(Task *task, Sequence s) {
    const double steps = s.length - 1;
    if (isnan(s.by)) s.by = isnan(s.from + s.to) || steps < 1 ? 1 : (s.to - s.from) / steps;
    if (isnan(s.from)) s.from = isnan(s.to) ? 1 : s.to - steps * s.by;
    Column *result = progression(task, s.from, s.by, s.length);
    if (result && steps > 0 && !isnan(s.to)) result->values[result->length - 1] = s.to;
    return result;
}

Column *make_sequence(Task *task, Sequence s) {
    if (isinf(s.from) || isinf(s.to) || isinf(s.by) || isinf(s.to - s.from))
        fail(task, "'from', 'to' and 'by' must be finite");
    if (!isnan(s.from + s.to + s.by + s.length)) fail(task, "give 'by' or 'length', not both");
    const bool is_count = isnan(s.to) && isnan(s.length);
    if (is_count && !(s.from >= 0 && isnan(s.by))) fail(task, "give 'to' or 'length'");
    if (failed(task)) return NULL;
    if (is_count) return progression(task, 1, 1, floor(s.from));
    if (!isnan(s.length)) return by_length(task, s);
    const double from = isnan(s.from) ? 1 : s.from;
    return by_steps(task, from, s.to, !isnan(s.by) ? s.by : s.to < from ? -1 : 1);
}

/* The sum of the counts, or NaN after a failure. */
static double total_count(Task *task, const Column *times) {
    double total = 0;
    for (size_t i = 0; i < times->length; i++) {
        const double count = times->values[i];
        if (!(count >= 0) || isinf(count) || count != floor(count))
            fail(task, "'times' must be whole numbers, 0 or more");
        total += count;
    }
    return failed(task) ? NAN : total;
}

/* Element i of the first stage is x[i / each]. Then either it, or the whole, is repeated. */
static void list_repeats(uint32_t *rows, size_t length, size_t period, size_t each,
                         const Column *counts) {
    size_t next = 0;
    for (size_t i = 0; i < period && next < length; i++)
        for (size_t k = counts ? (size_t)counts->values[i] : 1; k > 0; k--)
            rows[next++] = (uint32_t)(i / each);
    for (; next < length; next++) rows[next] = rows[next - period];
}

Column *repeat_column(Task *task, const Column *x, size_t each, const Column *times,
                      size_t length) {
    const size_t period = x->length * each;
    const Column *counts = length == NOT_FOUND && times->length != 1 ? times : NULL;
    const double total = length != NOT_FOUND
                             ? (double)length
                             : total_count(task, times) * (counts ? 1 : (double)period);
    if (counts && counts->length != period)
        fail(task, "'times' has %zu elements, but must have 1 or %zu", counts->length, period);
    if (total > (double)MAX_LENGTH) fail(task, "a vector has at most %zu elements", MAX_LENGTH);
    if (total > 0 && period == 0) fail(task, "there is nothing to repeat");
    if (failed(task)) return NULL;
    length = (size_t)total;
    if (x->length == 1 && !x->names) return column_filled(task, x, length);
    uint32_t *rows = NEW(task, uint32_t, length);
    if (!rows) return NULL;
    list_repeats(rows, length, period, each, counts);
    return column_rows(task, x, rows, length);
}
