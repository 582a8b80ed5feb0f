/* A frame is a list of named columns of one length. */
#pragma once

#include "frame/column.h"

/* Hidden columns of whole numbers, which travel with the rows of a resample that is handed to the
 * user's function, so that tuning inside it draws folds as the assessment requires. */
typedef enum {
    TAG_ORIGIN, /* equal for the copies of one row */
    TAG_GROUP,
    TAG_STRATUM,
    TAG_COUNT,
} Tag;

/* An object (base/task.h). Everything that it points to is retained. */
typedef struct Frame {
    size_t rows;
    size_t count; /* of columns */
    Names *names;
    Column **columns;
    Names *row_names;        /* may be NULL */
    Column *tags[TAG_COUNT]; /* each may be NULL */
} Frame;

/* The frame takes these very columns, which must have `rows` elements each. Pass snapshots of any
 * that the user can already see. */
Frame *frame_new(Task *task, size_t rows, const Names *names, Column *const *columns);
/* A frame that later changes to `frame` do not affect. It copies no values. */
Frame *frame_snapshot(Task *task, const Frame *frame);
/* The given rows, from 0, with their names and tags. */
Frame *frame_rows(Task *task, const Frame *frame, const uint32_t *rows, size_t count);

/* NULL if there is none. */
Column *frame_find(const Frame *frame, const char *name);
/* The same, but a missing column is a failure that suggests the nearest name. */
Column *frame_require(Task *task, const Frame *frame, const char *name);

/* Adds, replaces, or with NULL removes a column, in place. */
bool frame_set(Task *task, Frame *frame, const char *name, Column *column);
