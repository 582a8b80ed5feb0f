/* Where a table stands in its text, and what its columns are called. */
#pragma once

#include "frame/cells.h"
#include "frame/read_options.h"
#include "frame/source.h"

typedef enum { TYPE_DETECT, TYPE_NUMBER, TYPE_TEXT, TYPE_BOOLEAN } FieldType;

typedef struct Field {
    const char *name; /* "" if the file gives none */
    FieldType type;   /* as the user asked */
    /* The name is quoted without need beside a bare one, and so are the cells. That is how
     * write_csv() marks text that looks like something else. */
    bool marked_as_text;
    bool expects_text; /* from its first rows */
} Field;

typedef struct Layout {
    const Source *source;
    const ReadOptions *options;
    Dialect dialect;
    char decimal;
    bool decimal_known; /* given, or shown by a number that can be read in one way only */
    size_t start, end;  /* offsets of the rows */
    size_t width;
    Field *fields;
    bool has_row_names; /* in the first field */
} Layout;

Layout *find_layout(Task *task, const Source *source, const ReadOptions *options);
