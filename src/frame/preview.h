/* The first records of a text, cut into cells by the separator that suits them best. */
#pragma once

#include "frame/cells.h"
#include "frame/read_options.h"
#include "frame/source.h"

typedef struct Record {
    const Span *cells;
    size_t count;
    size_t filled;     /* the count, less the empty cells at the end */
    size_t start, end; /* offsets in the source */
    bool after_gap;    /* an empty record comes just before it */
} Record;

typedef struct Preview {
    Dialect dialect;
    const Record *records;
    size_t count;
    size_t width; /* how many cells the records of the table have */
} Preview;

/* There is at least one record. */
const Preview *preview_source(Task *task, const Source *source, const ReadOptions *options);

/* Separators at the end of a record do not count against it. */
static inline bool record_fits(const Record *record, size_t width) {
    return record->filled <= width && width <= record->count;
}

/* The text of a cell, without quotes and padding. It is empty past the end of the record. */
Span cell_at(const Preview *preview, const Record *record, size_t column);
bool is_comment(const Record *record);
bool holds_number(const Preview *preview, const Record *record);
