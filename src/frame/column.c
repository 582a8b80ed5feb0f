#include "frame/column.h"

#include <string.h>

#include "base/parallel.h"

static void column_finalize(void *object) {
    const Column *column = object;
    release(column->values);
    release(column->levels);
    release(column->names);
    release(column->doubt);
}

Column *column_snapshot(Task *task, const Column *column) {
    Column *copy = object_new(task, 1, sizeof *copy, column_finalize);
    if (!copy) return NULL;
    *copy = *column;
    retain(copy->values);
    retain(copy->levels);
    retain(copy->names);
    retain(copy->doubt);
    return copy;
}

Column *column_new(Task *task, ColumnKind kind, size_t length) {
    if (length > MAX_LENGTH) {
        fail(task, "a vector has at most %zu elements", MAX_LENGTH);
        return NULL;
    }
    double *values = object_new(task, length, sizeof *values, NULL);
    if (!values) return NULL;
    return column_snapshot(task, &(Column){.kind = kind, .length = length, .values = values});
}

Column *column_of_numbers(Task *task, const double *values, size_t length) {
    Column *column = column_new(task, COLUMN_NUMBER, length);
    if (column && length) memcpy(column->values, values, length * sizeof *values);
    return column;
}

Column *column_filled(Task *task, const Column *value, size_t length) {
    Column *column = column_new(task, value->kind, length);
    if (!column) return NULL;
    const double first = value->values[0];
    for (size_t i = 0; i < length; i++) column->values[i] = first;
    column->levels = retain(value->levels);
    return column;
}

bool column_writable(Task *task, Column *column) {
    return unshare_numbers(task, &column->values, column->length);
}

Names *names_at(Task *task, const Names *names, const uint32_t *rows, size_t count) {
    const char **items = NEW(task, const char *, count);
    if (!items) return NULL;
    for (size_t i = 0; i < count; i++) items[i] = rows[i] == NO_ROW ? "" : names->items[rows[i]];
    return names_new(task, items, count);
}

uint32_t *row_run(Task *task, size_t first, size_t count) {
    uint32_t *rows = NEW(task, uint32_t, count);
    for (size_t i = 0; rows && i < count; i++) rows[i] = (uint32_t)(first + i);
    return rows;
}

void gather_numbers(double *out, const double *values, const uint32_t *rows, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = rows[i] == NO_ROW ? NAN : values[rows[i]];
}

typedef struct Gathering {
    Column *const *from, *const *to;
    const uint32_t *rows;
} Gathering;

static bool gather_column(Task *task, size_t j, void *context) {
    (void)task;
    const Gathering *job = context;
    gather_numbers(job->to[j]->values, job->from[j]->values, job->rows, job->to[j]->length);
    return true;
}

bool columns_at_rows(Task *task, Column *const *columns, size_t width, const uint32_t *rows,
                     size_t count, Column **out) {
    enum { THREADED_WORK = 1 << 16 };
    for (size_t j = 0; j < width; j++) {
        const Column *column = columns[j];
        if (!(out[j] = column_new(task, column->kind, count))) return false;
        out[j]->levels = retain(column->levels);
        out[j]->doubt = retain(column->doubt);
        if (column->names) out[j]->names = retain(names_at(task, column->names, rows, count));
    }
    return parallel_for_if(task, width * count > THREADED_WORK, width, gather_column,
                           &(Gathering){columns, out, rows});
}

Column *column_rows(Task *task, const Column *column, const uint32_t *rows, size_t count) {
    Column *result;
    return columns_at_rows(task, (Column *const *)&column, 1, rows, count, &result) ? result : NULL;
}
