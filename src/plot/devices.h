/* Where a figure can be drawn. Each writes to a stream, whose errors the caller checks. */
#pragma once

#include <stdio.h>

#include "plot/figure.h"

enum { LARGEST_PAGE = 3600 };

typedef struct Page {
    double width, height; /* in points; in cells for the terminal */
    bool ascii, coloured; /* for the terminal */
} Page;

typedef bool Writer(Task *task, const Figure *figure, Page page, FILE *stream);

Writer write_png, write_pdf, write_svg, write_cells;

typedef struct Bytes {
    const char *data; /* in the task's arena; NULL on failure */
    size_t size;
} Bytes;

Bytes render_figure(Task *task, Writer *writer, const Figure *figure, Page page);

/* By the path's extension. Fails if that is not .png, .svg or .pdf. */
Writer *writer_for_path(Task *task, const char *path);
