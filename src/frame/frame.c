#include "frame/frame.h"

#include <string.h>

static void release_columns(const Frame *frame) {
    for (size_t j = 0; j < frame->count; j++) release(frame->columns[j]);
    release(frame->columns);
    release(frame->names);
}

static void frame_finalize(void *object) {
    const Frame *frame = object;
    release_columns(frame);
    release(frame->row_names);
    for (Tag tag = 0; tag < TAG_COUNT; tag++) release(frame->tags[tag]);
}

static bool replace_columns(Task *task, Frame *frame, const Names *names, Column *const *columns) {
    Column **list = object_new(task, names->count, sizeof(Column *), NULL);
    if (!list) return false;
    for (size_t j = 0; j < names->count; j++) list[j] = retain(columns[j]);
    retain(names);
    release_columns(frame);
    frame->count = names->count;
    frame->names = (Names *)names;
    frame->columns = retain(list);
    return true;
}

Frame *frame_new(Task *task, size_t rows, const Names *names, Column *const *columns) {
    Frame *frame = failed(task) ? NULL : object_new(task, 1, sizeof *frame, frame_finalize);
    if (!frame) return NULL;
    *frame = (Frame){.rows = rows};
    return replace_columns(task, frame, names, columns) ? frame : NULL;
}

Frame *frame_snapshot(Task *task, const Frame *frame) {
    Column **columns = NEW(task, Column *, frame->count);
    for (size_t j = 0; columns && j < frame->count; j++)
        columns[j] = column_snapshot(task, frame->columns[j]);
    Frame *copy = frame_new(task, frame->rows, frame->names, columns);
    if (!copy) return NULL;
    copy->row_names = retain(frame->row_names);
    for (Tag tag = 0; tag < TAG_COUNT; tag++) copy->tags[tag] = retain(frame->tags[tag]);
    return copy;
}

Frame *frame_rows(Task *task, const Frame *frame, const uint32_t *rows, size_t count) {
    Column **columns = NEW(task, Column *, frame->count);
    if (columns) columns_at_rows(task, frame->columns, frame->count, rows, count, columns);
    Frame *result = frame_new(task, count, frame->names, columns);
    if (!result) return NULL;
    if (frame->row_names) result->row_names = retain(names_at(task, frame->row_names, rows, count));
    for (Tag tag = 0; tag < TAG_COUNT; tag++)
        if (frame->tags[tag])
            result->tags[tag] = retain(column_rows(task, frame->tags[tag], rows, count));
    return failed(task) ? NULL : result;
}

Column *frame_find(const Frame *frame, const char *name) {
    const size_t j = names_find(frame->names, name);
    return j == NOT_FOUND ? NULL : frame->columns[j];
}

Column *frame_require(Task *task, const Frame *frame, const char *name) {
    Column *column = frame_find(frame, name);
    if (!column)
        fail(task, "no column '%s' in the data%s", name,
             did_you_mean(task, name, frame->names->items, frame->count));
    return column;
}

bool frame_set(Task *task, Frame *frame, const char *name, Column *column) {
    if (column && frame->count && column->length != frame->rows)
        return fail(task, "column '%s' has %zu values, but the frame has %zu rows", name,
                    column->length, frame->rows);
    const char **items = NEW(task, const char *, frame->count + 1);
    Column **columns = NEW(task, Column *, frame->count + 1);
    if (failed(task)) return false;

    const size_t place = min_size(names_find(frame->names, name), frame->count);
    size_t count = 0;
    for (size_t j = 0; j < max_size(frame->count, place + 1); j++) {
        if (j == place && !column) continue;
        items[count] = j == place ? name : frame->names->items[j];
        columns[count++] = j == place ? column : frame->columns[j];
    }
    const Names *names = names_new(task, items, count);
    if (!names || !replace_columns(task, frame, names, columns)) return false;
    if (column && column->length != frame->rows) {
        /* The first column sets the length, and what described the old rows no longer applies. */
        const Frame old = *frame;
        *frame = (Frame){column->length, old.count, old.names, old.columns, NULL, {NULL}};
        release(old.row_names);
        for (Tag tag = 0; tag < TAG_COUNT; tag++) release(old.tags[tag]);
    }
    return true;
}
