#include "plot/scale.h"

#include <float.h>
#include <string.h>

#define MARGIN 0.04         /* of the data's range, at each end */
#define CATEGORY_MARGIN 0.5 /* of the distance between categories */
#define RESOLUTION 1e-12    /* values closer than this, relatively, differ only by rounding */
#define TINIEST_RANGE 1e-290

/* What one axis has met so far. */
typedef struct Survey {
    Scale *scale;
    double low, high;
    Dictionary used_levels;
    size_t not_positive;
    bool has_bars;
} Survey;

static void note_used_levels(Task *task, Survey *survey, const Column *column) {
    if (!column || column->kind != COLUMN_FACTOR) return;
    bool *noted = NEW_ZEROS(task, bool, column->levels->count);
    for (size_t i = 0; i < column->length && !failed(task); i++) {
        const char *name = column_text(column, i);
        if (!name || noted[(size_t)column->values[i]]) continue;
        noted[(size_t)column->values[i]] = true;
        dictionary_add(task, &survey->used_levels, name, strlen(name));
    }
}

/* Categories keep the order of their levels, without those that no mark uses. */
static const double *category_positions(Task *task, Survey *survey, const Column *column,
                                        double shift) {
    Dictionary *categories = &survey->scale->categories;
    double *of_level = NEW(task, double, column->levels->count);
    double *positions = NEW(task, double, column->length);
    if (failed(task)) return NULL;
    for (size_t level = 0; level < column->levels->count; level++) {
        const char *name = column->levels->items[level];
        if (dictionary_find(&survey->used_levels, name, strlen(name)) != NOT_FOUND)
            of_level[level] = (double)dictionary_add(task, categories, name, strlen(name)) + 1;
    }
    for (size_t i = 0; i < column->length; i++)
        positions[i] = isnan(column->values[i]) ? NAN : of_level[(size_t)column->values[i]] + shift;
    return positions;
}

static const double *log_positions(Task *task, Survey *survey, const Column *column) {
    double *positions = NEW(task, double, column->length);
    for (size_t i = 0; positions && i < column->length; i++) {
        survey->not_positive += column->values[i] <= 0;
        positions[i] = column->values[i] > 0 ? log10(column->values[i]) : NAN;
    }
    return positions;
}

static const double *positions_of(Task *task, Survey *survey, const Column *column, double shift) {
    if (!column) return NULL;
    if (column->kind == COLUMN_FACTOR) return category_positions(task, survey, column, shift);
    return survey->scale->log ? log_positions(task, survey, column) : column->values;
}

static Trace trace_of(Task *task, const Mark *mark, Survey *x, Survey *y) {
    Trace trace = {mark, .count = mark_length(mark)};
    trace.x = positions_of(task, x, mark->x, mark->shift);
    trace.x2 = positions_of(task, x, mark->x2, mark->shift);
    /* A sloping rule's y is an intercept, which is not a place on the axis. */
    if (mark->kind != MARK_RULES || mark->slope == 0) trace.y = positions_of(task, y, mark->y, 0);
    trace.y2 = positions_of(task, y, mark->y2, 0);
    return trace;
}

/* Takes in the positions of the rows that will be drawn: those whose other coordinate exists, and
 * lies within any limits that the other axis has. */
static void take_in(Survey *survey, const double *positions, const double *others, size_t count,
                    const double other_limits[2]) {
    for (size_t i = 0; positions && i < count; i++) {
        const double position = positions[i];
        if (!isfinite(position)) continue;
        if (others && !(others[i] >= other_limits[0] && others[i] <= other_limits[1])) continue;
        if (position < survey->low) survey->low = position;
        if (position > survey->high) survey->high = position;
        if (survey->scale->whole && position != floor(position)) survey->scale->whole = false;
    }
}

static double limit_position(const Axis *axis, double limit) {
    const double position = axis->log ? log10(limit) : limit;
    return isfinite(position) ? position : NAN;
}

static void survey_trace(const Panel *panel, const Trace *trace, Survey *x, Survey *y) {
    static const double anywhere[] = {-DBL_MAX, DBL_MAX};
    const double from = limit_position(&panel->x, panel->x.from);
    const double to = limit_position(&panel->x, panel->x.to);
    const double within[] = {from > to ? to : fmax(from, -DBL_MAX),
                             from > to ? from : fmin(to, DBL_MAX)};
    take_in(x, trace->x, trace->y, trace->count, anywhere);
    take_in(x, trace->x2, trace->y, trace->count, anywhere);
    take_in(y, trace->y, trace->x, trace->count, within);
    take_in(y, trace->y2, trace->x, trace->count, within);
    y->has_bars |= trace->mark->kind == MARK_BARS;
}

/* The ends of the axis before margins: the user's limits, or else the data's. */
static void choose_ends(const Survey *survey, const Axis *axis, double *first, double *last) {
    const bool empty = survey->low > survey->high, from_zero = survey->has_bars && !axis->log;
    const double low = empty ? 0 : from_zero ? fmin(survey->low, 0) : survey->low;
    const double high = empty ? 1 : survey->high;
    const double from = limit_position(axis, axis->from), to = limit_position(axis, axis->to);
    *first = isnan(from) ? fmin(low, to) : from;
    *last = isnan(to) ? fmax(high, from) : to;
    if (fabs(*last - *first) > fmax(RESOLUTION * fabs(*first), TINIEST_RANGE)) return;
    const bool near_zero = axis->log || fabs(*first) < TINIEST_RANGE / RESOLUTION;
    const double reach = near_zero ? 1 : fmax(fabs(*first) / 10, survey->scale->whole);
    *first = fmax(*first - reach, -DBL_MAX);
    *last = fmin(*last + reach, DBL_MAX);
}

static bool finish_scale(Task *task, const Survey *survey, const Axis *axis, const char *name) {
    Scale *scale = survey->scale;
    if (axis->log && scale->categories.count)
        return fail(task, "the %s axis shows categories, so it cannot be logarithmic", name);
    if (survey->not_positive)
        warning(task, "the logarithmic %s axis leaves out %zu value%s at or below zero", name,
                survey->not_positive, plural(survey->not_positive));
    if (scale->categories.count && isnan(axis->from) && isnan(axis->to)) {
        scale->first = fmin(1, round(survey->low)) - CATEGORY_MARGIN;
        scale->last = fmax((double)scale->categories.count, round(survey->high)) + CATEGORY_MARGIN;
        return true;
    }
    double first, last;
    choose_ends(survey, axis, &first, &last);
    const double margin = MARGIN * last - MARGIN * first;
    scale->first =
        survey->has_bars && first == 0 && !axis->log ? 0 : clamp(first - margin, -DBL_MAX, DBL_MAX);
    scale->last = clamp(last + margin, -DBL_MAX, DBL_MAX);
    return true;
}

static bool has_rules(const Panel *panel) {
    for (size_t i = 0; i < panel->mark_count; i++)
        if (panel->marks[i].kind == MARK_RULES) return true;
    return false;
}

bool scene_of_panel(Task *task, const Panel *panel, Scene *scene) {
    *scene = (Scene){.x = {.log = panel->x.log, .whole = !panel->x.log},
                     .y = {.log = panel->y.log, .whole = !panel->y.log},
                     .traces = NEW(task, Trace, panel->mark_count),
                     .count = panel->mark_count};
    Survey x = {&scene->x, .low = INFINITY, .high = -INFINITY};
    Survey y = {&scene->y, .low = INFINITY, .high = -INFINITY};
    for (size_t i = 0; i < scene->count; i++) {
        note_used_levels(task, &x, panel->marks[i].x);
        note_used_levels(task, &x, panel->marks[i].x2);
        note_used_levels(task, &y, panel->marks[i].y);
        note_used_levels(task, &y, panel->marks[i].y2);
    }
    for (size_t i = 0; i < scene->count && !failed(task); i++) {
        scene->traces[i] = trace_of(task, &panel->marks[i], &x, &y);
        if (!failed(task)) survey_trace(panel, &scene->traces[i], &x, &y);
    }
    if (failed(task) || !finish_scale(task, &x, &panel->x, "x") ||
        !finish_scale(task, &y, &panel->y, "y"))
        return false;
    scene->blank = x.low > x.high && y.low > y.high && !has_rules(panel);
    /* Categories are read downwards. */
    if (scene->y.categories.count) {
        const double first = scene->y.first;
        scene->y.first = scene->y.last;
        scene->y.last = first;
    }
    return true;
}
