#include "frame/stat_column.h"

#include <stdlib.h>
#include <time.h>

#include "base/progress.h"
#include "frame/doubts.h"
#include "frame/spelling.h"

enum { SECONDS_A_DAY = 86400 };

static const double LATEST_SECOND = 1e12;

static bool make_factor(Task *task, const StatVariable *variable, const Dictionary *levels) {
    return !failed(task) && assign_sorted_levels(task, variable->column, levels) &&
           review_text(task, variable->column, &(TextOrigin){.name = variable->name});
}

static double add_text(Task *task, Dictionary *levels, const char *text) {
    text = tidy_text(task, text);
    return text && *text ? (double)dictionary_add(task, levels, text, strlen(text)) : NAN;
}

static bool finish_strings(Task *task, const StatVariable *variable, const ValueLabel *labels) {
    const Dictionary *strings = &variable->strings;
    const char **texts = NEW_COPY(task, const char *, strings->items, strings->count);
    double *codes = NEW(task, double, strings->count), *values = variable->column->values;
    if (failed(task)) return false;
    for (; labels; labels = labels->next) {
        const size_t k =
            labels->text ? dictionary_find(strings, labels->text, strlen(labels->text)) : NOT_FOUND;
        if (k != NOT_FOUND) texts[k] = labels->label;
    }
    Dictionary levels = {0};
    for (size_t k = 0; k < strings->count; k++) codes[k] = add_text(task, &levels, texts[k]);
    for (size_t i = 0; i < variable->column->length; i++)
        if (!isnan(values[i])) values[i] = codes[(size_t)values[i]];
    return make_factor(task, variable, &levels);
}

static bool finish_dates(Task *task, const StatVariable *variable) {
    const Calendar calendar = variable->calendar;
    double *values = variable->column->values;
    Dictionary levels = {0};
    for (size_t i = 0; i < variable->column->length && keep_going(task); i++) {
        const double seconds = floor(values[i] * calendar.seconds_per_unit + calendar.epoch);
        struct tm date;
        char text[64] = "";
        if (fabs(seconds) < LATEST_SECOND && gmtime_r(&(time_t){(time_t)seconds}, &date))
            strftime(text, sizeof text, fmod(seconds, SECONDS_A_DAY) == 0 ? "%F" : "%F %T", &date);
        values[i] = add_text(task, &levels, text);
    }
    return make_factor(task, variable, &levels);
}

typedef struct Code {
    double number;
    const char *label;
    bool used;
    double level;
} Code;

static int compare_codes(const void *a, const void *b) {
    const double x = ((const Code *)a)->number, y = ((const Code *)b)->number;
    return (x > y) - (x < y);
}

static Code *sorted_codes(Task *task, const ValueLabel *labels, size_t *count) {
    for (const ValueLabel *label = labels; label; label = label->next) ++*count;
    Code *codes = NEW(task, Code, *count);
    if (!codes) return NULL;
    for (*count = 0; labels; labels = labels->next)
        if (!isnan(labels->number) && *labels->label)
            codes[(*count)++] = (Code){labels->number, .label = labels->label};
    qsort(codes, *count, sizeof *codes, compare_codes);
    return codes;
}

static Code *find_code(Code *codes, size_t count, double number) {
    return isnan(number)
               ? NULL
               : bsearch(&(Code){.number = number}, codes, count, sizeof *codes, compare_codes);
}

static bool label_levels(Task *task, Column *column, Code *codes, size_t count) {
    Dictionary levels = {0};
    for (size_t k = 0; k < count; k++)
        if (codes[k].used) codes[k].level = add_text(task, &levels, codes[k].label);
    if (failed(task)) return false;
    for (size_t i = 0; i < column->length; i++)
        if (!isnan(column->values[i]))
            column->values[i] = find_code(codes, count, column->values[i])->level;
    column->levels = retain(names_new(task, levels.items, levels.count));
    column->kind = COLUMN_FACTOR;
    return column->levels;
}

/* Labels on only some values, such as 99 for "refused", leave the variable a measurement. */
static bool finish_labelled(Task *task, const StatVariable *variable, const ValueLabel *labels) {
    Column *column = variable->column;
    size_t count = 0;
    Code *codes = sorted_codes(task, labels, &count);
    if (!codes) return false;
    const Code *example = NULL;
    bool complete = true;
    for (size_t i = 0; i < column->length; i++) {
        Code *code = find_code(codes, count, column->values[i]);
        complete &= code || isnan(column->values[i]);
        if (code) code->used = true;
        if (code && (!example || code > example)) example = code;
    }
    if (example && complete) return label_levels(task, column, codes, count);
    if (example)
        warning(
            task,
            "column '%.60s' stays numbers, as only some of its values have labels (%g is '%.60s'); "
            "na= can make such a value missing",
            variable->name, example->number, example->label);
    return true;
}

bool finish_stat_column(Task *task, StatVariable *variable, const ValueLabel *labels) {
    if (variable->is_string) return finish_strings(task, variable, labels);
    if (variable->calendar.seconds_per_unit) return finish_dates(task, variable);
    return !labels || finish_labelled(task, variable, labels);
}
