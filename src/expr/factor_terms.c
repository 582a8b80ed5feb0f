/* factor(), relevel() and cut() in expressions. Each remembers its levels, so that they do not
 * depend on the rows that it meets later. */
#include <string.h>

#include "expr/builtins.h"
#include "expr/factors.h"
#include "frame/levels.h"

const Column *with_levels_first(Task *task, const Column *factor, const Names *levels) {
    if (!factor || factor->levels == levels) return factor;
    Dictionary all = {0};
    const Names *const lists[] = {levels, factor->levels};
    for (size_t k = 0; k < COUNT_OF(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            dictionary_add(task, &all, lists[k]->items[i], strlen(lists[k]->items[i]));
    const Names *united = failed(task) ? NULL : names_new(task, all.items, all.count);
    size_t unmatched;
    return united ? factor_with_levels(task, factor, united, &unmatched) : NULL;
}

typedef struct FactorLesson {
    const Names *levels;
    const Names *labels; /* may be NULL */
    bool is_closed;      /* the user listed the levels, so any other value is missing */
} FactorLesson;

static bool learn_levels(Task *task, Application *application, FactorLesson learned) {
    FactorLesson *lesson = failed(task) ? NULL : keep_begin(task, sizeof *lesson);
    if (!lesson) return false;
    *lesson = learned;
    hold(task, lesson->levels);
    hold(task, lesson->labels);
    keep_end(task, lesson);
    application->lesson = lesson;
    return !failed(task);
}

static bool apply_levels(Task *task, Application *application, const Column *factor) {
    const FactorLesson *lesson = application->lesson;
    size_t unmatched = 0;
    if (!factor) return false;
    factor = lesson->is_closed ? factor_with_levels(task, factor, lesson->levels, &unmatched)
                               : with_levels_first(task, factor, lesson->levels);
    if (unmatched) warning(task, "%zu values are not among the levels, and are missing", unmatched);
    if (factor && lesson->labels) factor = relabel_factor(task, factor, lesson->labels->items);
    return give_column(application, factor);
}

static const Names *setting_labels(Task *task, const Application *application, const char *name) {
    const Column *column = setting(application, name);
    return column ? column_labels(task, column) : NULL;
}

bool apply_factor(Task *task, Application *application) {
    const Column *factor = as_factor(task, application->arguments[0].column);
    if (application->whole) application->lesson = application->whole;
    if (factor && !application->lesson) {
        const Names *given = setting_labels(task, application, "levels");
        const Names *labels = setting_labels(task, application, "labels");
        const Names *levels = given ? given : factor->levels;
        if (labels && labels->count != levels->count)
            fail(task, "there are %zu levels, but %zu labels", levels->count, labels->count);
        if (!learn_levels(task, application, (FactorLesson){levels, labels, given || labels}))
            return false;
    }
    return apply_levels(task, application, factor);
}

bool apply_relevel(Task *task, Application *application) {
    const Column *factor = application->arguments[0].column;
    if (!factor->levels) factor = as_factor(task, factor);
    if (application->whole) application->lesson = application->whole;
    if (factor && !application->lesson) {
        const Names *reference = setting_labels(task, application, "ref");
        if (!reference || reference->count != 1) return fail(task, "'ref' must be one level");
        if (!application->from_sample ||
            names_find(factor->levels, reference->items[0]) != NOT_FOUND)
            factor = relevel_factor(task, factor, reference->items[0]);
        if (!factor || !learn_levels(task, application, (FactorLesson){.levels = factor->levels}))
            return false;
    }
    return apply_levels(task, application, factor);
}

static bool learn_cuts(Task *task, Application *application, Cuts learned) {
    Cuts *lesson = failed(task) ? NULL : keep_begin(task, sizeof *lesson);
    if (!lesson) return false;
    *lesson = learned;
    hold(task, lesson->breaks);
    hold(task, lesson->labels);
    keep_end(task, lesson);
    application->lesson = lesson;
    return !failed(task);
}

/* A sample moves the inner limits only, so that every row still falls in an interval, and keeps the
 * labels. If its limits are not distinct it keeps them all. */
static bool relearn_cuts(Task *task, Application *application, const Column *breaks) {
    Cuts cuts = *(const Cuts *)application->whole;
    if (breaks->length == 1) breaks = cut_limits(task, application->arguments[0].column, breaks);
    const size_t count = cuts.breaks->length;
    Column *limits = column_of_numbers(task, cuts.breaks->values, count);
    if (failed(task)) return false;
    bool rises = breaks->length == count;
    for (size_t i = 1; rises && i < count; i++) {
        if (i + 1 < count) limits->values[i] = breaks->values[i];
        rises = limits->values[i] > limits->values[i - 1];
    }
    if (rises) cuts.breaks = limits;
    return learn_cuts(task, application, cuts);
}

static bool cut_afresh(Task *task, Application *application, const Column *breaks) {
    const Column *x = application->arguments[0].column;
    Cuts cuts = {.breaks = breaks,
                 .labels = setting_labels(task, application, "labels"),
                 .left_closed = !setting_boolean(task, application, "right", true),
                 .include_lowest = setting_boolean(task, application, "include_lowest", false)};
    const Column *result = failed(task) ? NULL : cut_column(task, x, &cuts);
    if (!result) return false;
    application->result.column = result;
    application->learned_from_rows = breaks->length == 1;
    cuts.breaks = cut_limits(task, x, breaks);
    if (!cuts.labels) cuts.labels = result->levels;
    return learn_cuts(task, application, cuts);
}

/* A held-out row may lie beyond its training sample, and then belongs to the nearest interval. */
static const Column *open_ended(Task *task, const Column *breaks) {
    Column *limits = column_of_numbers(task, breaks->values, breaks->length);
    if (!limits) return NULL;
    limits->values[0] = -INFINITY;
    limits->values[limits->length - 1] = INFINITY;
    return limits;
}

bool apply_cut(Task *task, Application *application) {
    if (!application->lesson) {
        const Column *breaks = setting(application, "breaks");
        if (!application->whole) return cut_afresh(task, application, breaks);
        if (!relearn_cuts(task, application, breaks)) return false;
    }
    Cuts cuts = *(const Cuts *)application->lesson;
    if (application->from_sample && !(cuts.breaks = open_ended(task, cuts.breaks))) return false;
    return give_column(application, cut_column(task, application->arguments[0].column, &cuts));
}
