#include "expr/row_wise.h"

#include <string.h>

#include "base/progress.h"

enum { LARGEST_PART = 64, EXTREME_ARGUMENTS = 4 };

/* A matrix product may round differently when the number of rows changes. */
static const double tolerance = 1e-10;

typedef struct Trial {
    const Scope *scope;
    const Invocation *invocation;
    Value result;
} Trial;

static bool same_element(const Column *a, size_t i, const Column *b, size_t k) {
    const double x = a->values[i], y = b->values[k];
    if (isnan(x) || isnan(y)) return isnan(x) && isnan(y);
    if (!a->levels != !b->levels) return false;
    if (a->levels) return strcmp(column_text(a, i), column_text(b, k)) == 0;
    return x == y || fabs(x - y) <= tolerance * fmin(fabs(x), fabs(y));
}

bool equals_rows_of(Value part, Value whole, const uint32_t *rows, size_t count) {
    if (value_length(part) != count || value_width(part) != value_width(whole)) return false;
    for (size_t j = 0; j < value_width(whole); j++)
        for (size_t i = 0; i < count; i++)
            if (!same_element(value_column(part, j), i, value_column(whole, j), rows[i]))
                return false;
    return true;
}

static Value value_on_rows(Task *task, Value value, const uint32_t *rows, size_t count) {
    if (!value.per_row) return value;
    if (value.block)
        return (Value){.block = frame_rows(task, value.block, rows, count), .per_row = true};
    return (Value){.column = column_rows(task, value.column, rows, count), .per_row = true};
}

/* A function that raises an error on fewer rows has shown that it needs the others. */
static bool call_quietly(Task *task, const Scope *scope, const Invocation *invocation,
                         Found *found) {
    const bool was_quiet = task->quiet;
    task->quiet = true;
    const bool returned = scope->call(task, invocation, found);
    task->quiet = was_quiet;
    if (task->failure == FAILURE_CALLBACK && !interrupt_requested()) task->failure = FAILURE_NONE;
    return returned;
}

static bool agrees_on(Task *task, const Trial *trial, const uint32_t *rows, size_t count) {
    Invocation invocation = *trial->invocation;
    Value *arguments = NEW(task, Value, invocation.count);
    for (size_t i = 0; i < invocation.count && !failed(task); i++)
        arguments[i] = value_on_rows(task, invocation.arguments[i], rows, count);
    invocation.arguments = arguments;
    Found found;
    if (failed(task) || !call_quietly(task, trial->scope, &invocation, &found)) return false;
    return equals_rows_of(found.value, trial->result, rows, count);
}

/* Where clipping at a quantile, or dividing by the maximum, would show. */
static bool agrees_on_extremes(Task *task, const Trial *trial, const Column *column) {
    const double *x = column->values;
    uint32_t least = 0, greatest = 0;
    for (uint32_t i = 0; i < column->length; i++) {
        if (x[i] < x[least] || isnan(x[least])) least = i;
        if (x[i] > x[greatest] || isnan(x[greatest])) greatest = i;
    }
    return agrees_on(task, trial, &least, 1) && agrees_on(task, trial, &greatest, 1);
}

bool works_row_by_row(Task *task, const Scope *scope, const Invocation *invocation, Value result) {
    const Trial trial = {scope, invocation, result};
    const size_t rows = value_length(result), count = min_size(rows / 2, LARGEST_PART);
    if (rows < 2) return true;
    uint32_t part[LARGEST_PART];
    for (size_t i = 0; i < count; i++) part[i] = (uint32_t)(rows - 1 - i * (rows / count));
    if (!agrees_on(task, &trial, part, count)) return false;
    for (size_t i = 0; i < min_size(invocation->count, EXTREME_ARGUMENTS); i++)
        if (invocation->arguments[i].per_row &&
            !agrees_on_extremes(task, &trial, value_column(invocation->arguments[i], 0)))
            return false;
    return true;
}
