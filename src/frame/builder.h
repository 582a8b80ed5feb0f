/* Puts a frame together a column at a time. */
#pragma once

#include "frame/frame.h"
#include "frame/levels.h"

/* It lives in the task's arena; start it as {.rows = n}. */
typedef struct FrameBuilder {
    size_t rows;
    const Names *row_names; /* may be NULL */
    Column *const *tags;    /* NULL, or those of a frame with the same rows */
    Dictionary names;
    Column **columns;
    size_t capacity;
} FrameBuilder;

/* A builder for a frame with the same rows as `frame`, and no columns yet. */
static inline FrameBuilder builder_like(const Frame *frame) {
    return (FrameBuilder){.rows = frame->rows, .row_names = frame->row_names, .tags = frame->tags};
}

/* Adds a snapshot. A repeated name or a wrong length is a failure. After any failure it does
 * nothing, so the name and the column may be the NULL of one. */
bool builder_add(Task *task, FrameBuilder *builder, const char *name, const Column *column);
Frame *builder_finish(Task *task, const FrameBuilder *builder);

/* What a frame stores of a column: a snapshot without the names of its elements. */
Column *unnamed_snapshot(Task *task, const Column *column);

/* The columns at these indexes, from 0. */
Frame *frame_columns(Task *task, const Frame *frame, const uint32_t *columns, size_t count);
