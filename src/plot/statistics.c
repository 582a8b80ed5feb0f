#include "plot/statistics.h"

#include "base/sort.h"
#include "expr/factors.h"
#include "plot/ticks.h"

enum { MOST_BINS = 100000, MOST_FIELDS = 6 };

#define BREAK_TOLERANCE 1e-7 /* of a bin's width: 0.1 + 0.2 belongs with 0.3 */
#define WHISKER 1.5          /* of the box's length */
#define NORMAL_975 1.959963984540054

/* A frame of numbers that is filled a row at a time, up to a known number of rows. */
typedef struct Rows {
    const char *const *names;
    size_t width, count;
    double *columns[MOST_FIELDS];
} Rows;

static Rows rows_begin(Task *task, const char *const *names, size_t width, size_t most) {
    Rows rows = {names, width, .count = 0};
    for (size_t j = 0; j < width; j++) rows.columns[j] = NEW(task, double, most);
    return rows;
}

static void rows_add(Rows *rows, const double *values) {
    for (size_t j = 0; j < rows->width; j++) rows->columns[j][rows->count] = values[j];
    rows->count++;
}

/* With `levels`, the first column is a factor. */
static Frame *rows_end(Task *task, const Rows *rows, Names *levels) {
    Column *columns[MOST_FIELDS];
    for (size_t j = 0; j < rows->width; j++)
        columns[j] = column_of_numbers(task, rows->columns[j], rows->count);
    const Names *names = names_new(task, rows->names, rows->width);
    if (failed(task)) return NULL;
    if (levels) {
        columns[0]->kind = COLUMN_FACTOR;
        columns[0]->levels = retain(levels);
    }
    return frame_new(task, rows->count, names, columns);
}

static size_t count_finite(const Column *x) {
    size_t count = 0;
    for (size_t i = 0; i < x->length; i++) count += isfinite(x->values[i]) != 0;
    return count;
}

Column *round_breaks(Task *task, const double *values, size_t count, size_t intervals) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) continue;
        if (values[i] < low) low = values[i];
        if (values[i] > high) high = values[i];
    }
    if (low > high) return column_new(task, COLUMN_NUMBER, 0);
    const double size = fmax(fabs(low), fabs(high));
    const bool constant = high - low <= 1e-10 * size;
    const double ideal = high / (double)intervals - low / (double)intervals;
    /* The round step nearest to the ideal, by ratio. */
    const int rank = round_step_rank(constant ? (size ? size / 10 : 1) : ideal / 1.45);
    const double first = floor(low / round_step(rank) + BREAK_TOLERANCE);
    const double last = fmax(ceil(high / round_step(rank) - BREAK_TOLERANCE), first + 1);
    Column *breaks = column_new(task, COLUMN_NUMBER, (size_t)(last - first) + 1);
    for (size_t i = 0; breaks && i < breaks->length; i++)
        breaks->values[i] = round_multiple(first + (double)i, rank);
    return breaks;
}

static const Column *histogram_limits(Task *task, const Column *x, const Column *breaks) {
    if (breaks && breaks->length != 1) {
        bool rising = breaks->length > 1 && count_finite(breaks) == breaks->length;
        for (size_t i = 1; i < breaks->length; i++)
            rising &= breaks->values[i] > breaks->values[i - 1];
        if (!rising) fail(task, "'breaks' must be finite and rising");
        return rising ? breaks : NULL;
    }
    const double bins = breaks ? breaks->values[0] : ceil(log2((double)count_finite(x) + 1e-9) + 1);
    if (breaks && !(bins >= 1 && bins <= MOST_BINS)) {
        fail(task, "'breaks' must be a number of bins from 1 to %d, or their limits", MOST_BINS);
        return NULL;
    }
    return round_breaks(task, x->values, x->length, (size_t)fmax(bins, 1));
}

/* Returns how many values fell in a bin. */
static size_t count_in_bins(const Column *x, const double *limits, size_t bins, double *counts) {
    double narrowest = INFINITY;
    for (size_t k = 0; k < bins; k++) narrowest = fmin(narrowest, limits[k + 1] - limits[k]);
    const double tolerance = BREAK_TOLERANCE * narrowest;
    size_t total = 0;
    for (size_t i = 0; bins && i < x->length; i++) {
        const double value = x->values[i];
        if (!isfinite(value) || value < limits[0] - tolerance || value > limits[bins] + tolerance)
            continue;
        counts[count_below(limits + 1, bins - 1, value - tolerance)]++;
        total++;
    }
    return total;
}

Frame *histogram(Task *task, const Column *x, const Column *breaks) {
    static const char *const names[] = {"from", "to", "count", "density"};
    const Column *limits = histogram_limits(task, x, breaks);
    if (!limits) return NULL;
    const size_t bins = limits->length ? limits->length - 1 : 0;
    double *counts = NEW_ZEROS(task, double, bins);
    Rows rows = rows_begin(task, names, COUNT_OF(names), bins);
    if (failed(task)) return NULL;
    const size_t total = count_in_bins(x, limits->values, bins, counts), finite = count_finite(x);
    if (total < finite)
        warning(task, "%zu of the %zu values lie outside the breaks", finite - total, finite);
    for (size_t k = 0; k < bins; k++) {
        const double from = limits->values[k], to = limits->values[k + 1];
        rows_add(&rows,
                 (const double[]){from, to, counts[k], counts[k] / (double)finite / (to - from)});
    }
    return rows_end(task, &rows, NULL);
}

Frame *level_counts(Task *task, const Column *factor) {
    static const char *const names[] = {"level", "count", "density"};
    const size_t levels = factor->levels->count;
    const Column *sizes = level_sizes(task, factor);
    Rows rows = rows_begin(task, names, COUNT_OF(names), levels);
    if (failed(task)) return NULL;
    const double *counts = sizes->values, total = (double)count_finite(factor);
    for (size_t k = 0; k < levels; k++)
        rows_add(&rows, (const double[]){(double)k, counts[k], counts[k] / total});
    return rows_end(task, &rows, factor->levels);
}

/* The rows where both are finite, in order of `keys`. */
static uint32_t *usable_rows(Task *task, const Column *keys, const Column *other,
                             SortDirection direction, size_t *count) {
    if (keys->length != other->length) {
        fail(task, "the two vectors have %zu and %zu elements", keys->length, other->length);
        return NULL;
    }
    uint32_t *rows = NEW(task, uint32_t, keys->length);
    *count = 0;
    for (size_t i = 0; rows && i < keys->length; i++)
        if (isfinite(keys->values[i]) && isfinite(other->values[i])) rows[(*count)++] = (uint32_t)i;
    return rows && sort_rows(task, keys->values, rows, *count, direction) ? rows : NULL;
}

/* The value at a depth that is a whole number, from 1, or halfway between two. */
static double at_depth(const double *values, const uint32_t *rows, double depth) {
    return values[rows[(size_t)floor(depth) - 1]] / 2 + values[rows[(size_t)ceil(depth) - 1]] / 2;
}

static void add_box(const double *values, const uint32_t *rows, size_t count, double group,
                    Rows *boxes, Rows *outliers) {
    const double n = (double)count, hinge = floor((n + 3) / 2) / 2;
    const double lower = at_depth(values, rows, hinge),
                 upper = at_depth(values, rows, n + 1 - hinge);
    const double reach = WHISKER * (upper - lower);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double value = values[rows[i]];
        if (value < lower - reach || value > upper + reach) {
            rows_add(outliers, (const double[]){group, value});
        } else {
            low = fmin(low, value);
            high = fmax(high, value);
        }
    }
    rows_add(boxes,
             (const double[]){group, low, lower, at_depth(values, rows, (n + 1) / 2), upper, high});
}

Frame *box_statistics(Task *task, const Column *y, const Column *groups, Frame **outliers) {
    static const char *const box_names[] = {"group", "low", "lower", "median", "upper", "high"};
    static const char *const outlier_names[] = {"group", "value"};
    size_t count;
    uint32_t *rows = usable_rows(task, y, groups, ASCENDING, &count);
    if (!rows || !sort_rows(task, groups->values, rows, count, ASCENDING)) return NULL;
    Rows boxes = rows_begin(task, box_names, COUNT_OF(box_names), groups->levels->count);
    Rows beyond = rows_begin(task, outlier_names, COUNT_OF(outlier_names), count);
    if (failed(task)) return NULL;
    for (size_t start = 0, end = 0; start < count; start = end) {
        const double group = groups->values[rows[start]];
        while (end < count && groups->values[rows[end]] == group) end++;
        add_box(y->values, rows + start, end - start, group, &boxes, &beyond);
    }
    *outliers = rows_end(task, &beyond, groups->levels);
    return rows_end(task, &boxes, groups->levels);
}

Frame *roc_curve(Task *task, const Column *events, const Column *scores) {
    static const char *const names[] = {"false_positive", "true_positive"};
    size_t count, positives = 0, found = 0;
    const uint32_t *order = usable_rows(task, scores, events, DESCENDING, &count);
    if (!order) return NULL;
    for (size_t i = 0; i < count; i++) positives += events->values[order[i]] != 0;
    if (positives == 0 || positives == count) fail(task, "an ROC curve needs rows of both classes");
    Rows rows = rows_begin(task, names, COUNT_OF(names), count + 1);
    if (failed(task)) return NULL;
    rows_add(&rows, (const double[]){0, 0});
    for (size_t i = 0; i < count; i++) {
        found += events->values[order[i]] != 0;
        if (i + 1 < count && scores->values[order[i + 1]] == scores->values[order[i]]) continue;
        rows_add(&rows, (const double[]){(double)(i + 1 - found) / (double)(count - positives),
                                         (double)found / (double)positives});
    }
    return rows_end(task, &rows, NULL);
}

static void add_calibration_bin(Rows *rows, double predicted, double events, double n) {
    const double z2 = NORMAL_975 * NORMAL_975, centre = (events + z2 / 2) / (n + z2);
    const double reach = NORMAL_975 * sqrt(events * (n - events) / n + z2 / 4) / (n + z2);
    rows_add(rows, (const double[]){predicted / n, events / n, centre - reach, centre + reach});
}

Frame *calibration_curve(Task *task, const Column *events, const Column *probabilities,
                         size_t bins) {
    static const char *const names[] = {"predicted", "observed", "lower", "upper"};
    const double *p = probabilities->values;
    size_t count;
    const uint32_t *order = usable_rows(task, probabilities, events, ASCENDING, &count);
    Rows rows = rows_begin(task, names, COUNT_OF(names), bins);
    if (failed(task)) return NULL;
    for (size_t bin = 1, i = 0; bin <= bins; bin++) {
        const size_t start = i, end = bin * count / bins;
        double predicted = 0, observed = 0;
        for (; i < end || (i > start && i < count && p[order[i]] == p[order[i - 1]]); i++) {
            predicted += p[order[i]];
            observed += events->values[order[i]] != 0;
        }
        if (i > start) add_calibration_bin(&rows, predicted, observed, (double)(i - start));
    }
    return rows_end(task, &rows, NULL);
}
