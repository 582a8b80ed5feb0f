/* Scanning a table's rows into columns. */
#pragma once

#include "frame/column.h"
#include "frame/layout.h"

/* A column of plain numbers is finished. The values of any other are indexes into `cells`. */
typedef struct RawColumn {
    Column *column;
    bool is_text;
    const char **cells; /* as they stand in the file; one may occur more than once */
    size_t cell_count;
} RawColumn;

/* One for each field, all of one length. */
RawColumn *scan_columns(Task *task, const Layout *layout);
