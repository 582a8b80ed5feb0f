#include "frame/text_column.h"

#include "base/progress.h"
#include "frame/doubts.h"
#include "frame/levels.h"
#include "frame/spelling.h"

/* A column whose values are numbers from `levels`, or NaN. */
typedef struct Reading {
    Task *task;
    const Layout *layout;
    const Field *field;
    const char *name;
    Column *column;
    Dictionary levels;
    bool has_guard;
    double *meanings; /* one for each level */
} Reading;

/* na="" alone says that NA is a word, as it is for Namibia. */
static bool is_missing_text(const ReadOptions *options, const char *cell, const char *text) {
    const Names *marks = options->missing;
    const bool keeps_na = marks && marks->count == 1 && !*marks->items[0];
    return !*text || (!keeps_na && strcmp(cell, "NA") == 0) || span_among(span_of(text), marks);
}

static double level_of(Reading *reading, const char *cell) {
    bool guarded;
    const char *text = cell_text(reading->task, &reading->layout->dialect, span_of(cell), &guarded);
    if (!text || (!guarded && is_missing_text(reading->layout->options, cell, text))) return NAN;
    reading->has_guard |= guarded;
    return (double)dictionary_add(reading->task, &reading->levels, text, strlen(text));
}

/* Levels are numbered in the order of their first rows, whichever thread met them. */
static bool find_levels(Reading *reading, const RawColumn *raw) {
    double *levels = NEW(reading->task, double, raw->cell_count), *values = raw->column->values;
    if (!levels) return false;
    for (size_t k = 0; k < raw->cell_count; k++) levels[k] = -1;
    for (size_t i = 0; i < raw->column->length; i++) {
        const size_t cell = (size_t)values[i];
        if (levels[cell] < 0) {
            levels[cell] = level_of(reading, raw->cells[cell]);
            if (!keep_going(reading->task)) return false;
        }
        values[i] = levels[cell];
    }
    reading->meanings = NEW(reading->task, double, reading->levels.count);
    return reading->meanings;
}

/* Reads the levels as booleans or, given a decimal mark, as numbers. Returns the first that is
 * neither that nor missing, or NOT_FOUND. */
static size_t try_reading(const Reading *reading, char decimal) {
    for (size_t k = 0; k < reading->levels.count; k++) {
        const Span level = span_of(reading->levels.items[k]);
        double *meaning = &reading->meanings[k];
        if (spells_missing(level)) {
            *meaning = NAN;
        } else if (decimal) {
            if (!spells_number(level, decimal, meaning)) return k;
            if (reading->field->type == TYPE_DETECT && spells_code(level)) return k;
        } else if (reading->field->type == TYPE_BOOLEAN &&
                   (span_is(level, "0") || span_is(level, "1"))) {
            *meaning = *level.text == '1';
        } else if (!spells_boolean(level, meaning)) {
            return k;
        }
    }
    return NOT_FOUND;
}

static bool convert(const Reading *reading, ColumnKind kind) {
    Column *column = reading->column;
    column->kind = kind;
    for (size_t i = 0; i < column->length; i++)
        if (!isnan(column->values[i]))
            column->values[i] = reading->meanings[(size_t)column->values[i]];
    return true;
}

/* A column of nothing but F is more likely to be women than falsehoods. */
static bool holds_booleans(const Reading *reading) {
    if (try_reading(reading, 0) != NOT_FOUND) return false;
    for (size_t k = 0; k < reading->levels.count; k++)
        if (!isnan(reading->meanings[k]) && strcmp(reading->levels.items[k], "F") != 0) return true;
    return false;
}

static const char *place_of(const Reading *reading, size_t level) {
    return describe_cell(reading->task, reading->column, level, reading->levels.items[level]);
}

static void warn_of_decimal(const Reading *reading, char decimal, size_t level) {
    warning(reading->task,
            "column '%.60s' was read with '%c' as its decimal mark (%s); dec= sets it",
            reading->name, decimal, place_of(reading, level));
}

/* The column reads with the file's likely mark. If that is all that is known and the other mark
 * reads it too, only the custom of a file with commas or semicolons can speak for 1,234. */
static bool check_ambiguity(const Reading *reading) {
    const Layout *layout = reading->layout;
    const char other = layout->decimal == '.' ? ',' : '.', separator = layout->dialect.separator;
    if (layout->decimal_known) return true;
    const bool reads_both_ways = try_reading(reading, other) == NOT_FOUND;
    try_reading(reading, layout->decimal);
    for (size_t k = 0; k < reading->levels.count; k++) {
        const char *level = reading->levels.items[k];
        const bool has_comma = strchr(level, ',');
        if (reads_both_ways ? !is_ambiguous_number(span_of(level))
                            : !(has_comma && separator == ',' && layout->decimal == ','))
            continue;
        if (!has_comma && layout->decimal == '.') return true;
        if (!has_comma || (separator != ',' && separator != ';'))
            return fail(reading->task,
                        "in column '%.60s', %s, whose mark may be a decimal one or stand "
                        "for thousands; give dec=\".\" or dec=\",\"",
                        reading->name, place_of(reading, k));
        warn_of_decimal(reading, layout->decimal, k);
        break;
    }
    return true;
}

/* Returns the level that keeps the column from being numbers, or NOT_FOUND. */
static size_t read_as_numbers(const Reading *reading) {
    const Layout *layout = reading->layout;
    const size_t misfit = try_reading(reading, layout->decimal);
    if (misfit == NOT_FOUND) {
        check_ambiguity(reading);
        return NOT_FOUND;
    }
    const char other = layout->decimal == '.' ? ',' : '.';
    const bool settled =
        layout->options->decimal || (layout->decimal_known && layout->dialect.separator == ',');
    if (settled || try_reading(reading, other) != NOT_FOUND) return misfit;
    warn_of_decimal(reading, other, misfit);
    return NOT_FOUND;
}

static bool make_factor(const Reading *reading, size_t misfit) {
    const TextOrigin origin = {reading->name,
                               misfit == NOT_FOUND ? NULL : reading->levels.items[misfit],
                               reading->field->type == TYPE_TEXT};
    return assign_sorted_levels(reading->task, reading->column, &reading->levels) &&
           review_text(reading->task, reading->column, &origin);
}

static bool refuse_type(const Reading *reading, size_t misfit, const char *type) {
    return fail(reading->task,
                "column '%.60s' is to be %s, but %s; if that means missing, list it in na=",
                reading->name, type, place_of(reading, misfit));
}

static bool choose_kind(const Reading *reading) {
    const FieldType type = reading->field->type;
    if (type == TYPE_BOOLEAN) {
        const size_t misfit = try_reading(reading, 0);
        return misfit == NOT_FOUND ? convert(reading, COLUMN_BOOLEAN)
                                   : refuse_type(reading, misfit, "booleans");
    }
    if (type == TYPE_TEXT ||
        (type == TYPE_DETECT && (reading->field->marked_as_text || reading->has_guard)))
        return make_factor(reading, NOT_FOUND);
    if (type == TYPE_DETECT && holds_booleans(reading)) return convert(reading, COLUMN_BOOLEAN);
    const size_t misfit = read_as_numbers(reading);
    if (misfit == NOT_FOUND) return !failed(reading->task) && convert(reading, COLUMN_NUMBER);
    return type == TYPE_NUMBER ? refuse_type(reading, misfit, "numbers")
                               : make_factor(reading, misfit);
}

bool finish_column(Task *task, const Layout *layout, const Field *field, const char *name,
                   RawColumn *raw) {
    if (!raw->is_text) return true;
    const Arena mark = task_mark(task);
    Reading reading = {task, layout, field, name, .column = raw->column};
    if (!find_levels(&reading, raw) || !choose_kind(&reading)) return false;
    task_rewind(task, mark);
    return true;
}
