#include "frame/builder.h"

#include <string.h>

#include "base/room.h"

Column *unnamed_snapshot(Task *task, const Column *column) {
    Column unnamed = *column;
    unnamed.names = NULL;
    return column_snapshot(task, &unnamed);
}

bool builder_add(Task *task, FrameBuilder *builder, const char *name, const Column *column) {
    if (failed(task)) return false;
    if (column->length != builder->rows)
        return fail(task, "column '%s' has %zu value%s, but the frame has %zu rows", name,
                    column->length, plural(column->length), builder->rows);
    const size_t place = builder->names.count;
    Column **columns =
        make_room(task, builder->columns, place, 1, &builder->capacity, sizeof(Column *));
    if (!columns) return false;
    builder->columns = columns;
    if (dictionary_add(task, &builder->names, name, strlen(name)) != place)
        return fail(task, "two columns would be called '%s'", name);
    builder->columns[place] = unnamed_snapshot(task, column);
    return !failed(task);
}

Frame *builder_finish(Task *task, const FrameBuilder *builder) {
    if (failed(task)) return NULL;
    const Names *names = names_new(task, builder->names.items, builder->names.count);
    Frame *frame = frame_new(task, builder->rows, names, builder->columns);
    if (!frame) return NULL;
    frame->row_names = retain(builder->row_names);
    for (Tag tag = 0; builder->tags && tag < TAG_COUNT; tag++)
        frame->tags[tag] = retain(builder->tags[tag]);
    return frame;
}

Frame *frame_columns(Task *task, const Frame *frame, const uint32_t *columns, size_t count) {
    FrameBuilder builder = builder_like(frame);
    for (size_t j = 0; j < count; j++)
        builder_add(task, &builder, frame->names->items[columns[j]], frame->columns[columns[j]]);
    return builder_finish(task, &builder);
}
