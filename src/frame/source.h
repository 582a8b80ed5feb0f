/* The bytes of a file. One on disk is read piece by piece and never mapped, so it takes no memory,
 * and cutting it short meanwhile is an error and not a signal. */
#pragma once

#include "frame/cells.h"

/* An object (base/task.h). */
typedef struct Source {
    size_t size;
    const char *bytes; /* NULL while they are on disk */
    char *owned;       /* retained */
    int descriptor;
} Source;

/* "-" is standard input. */
Source *source_open(Task *task, const char *path);
/* The bytes must outlive the source. */
Source *source_of_bytes(Task *task, const char *bytes, size_t size);

/* Each returns the source itself if there is nothing to do. */
const Source *source_unzipped(Task *task, const Source *source);
/* As UTF-8, from `encoding`, or from UTF-16 when the byte-order mark says so. */
const Source *source_decoded(Task *task, const Source *source, const char *encoding);

/* Any thread may call these. The range must lie within the source. */
bool source_read(Task *task, const Source *source, size_t offset, size_t size, char *buffer);
/* A copy in the arena, followed by a line end and enough zeros for the scanners of numbers. */
char *source_text(Task *task, const Source *source, size_t offset, size_t size);
bool source_has(Task *task, const Source *source, size_t offset, Span signature);

/* The line, from 1, that holds this byte. */
size_t source_line(Task *task, const Source *source, size_t offset);
bool fail_as_changed(Task *task);
