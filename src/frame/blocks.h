/* Cutting a table's rows into blocks that can be scanned independently. */
#pragma once

#include "frame/layout.h"

typedef struct Block {
    size_t start, end; /* offsets in the source */
    size_t first_row;  /* where its rows go in the columns */
    size_t room;       /* at least as many rows as it has */
    size_t rows;       /* filled in by the scan, as is the next */
    size_t thread;
} Block;

typedef struct Blocks {
    Block *items;
    size_t count;
    size_t room; /* in all */
} Blocks;

/* Quick and parallel, but a cut may fall inside a quoted cell of several lines. */
bool cut_at_lines(Task *task, const Layout *layout, Blocks *blocks);
/* Follows the quotes from the start, and reports one that is not closed. */
bool cut_at_records(Task *task, const Layout *layout, Blocks *blocks);
