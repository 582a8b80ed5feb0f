/* Writing a frame as CSV that read_table() reads back exactly. */
#pragma once

#include "frame/frame.h"

/* The path is as output_open() takes it (base/output_file.h). */
bool write_csv(Task *task, const Frame *frame, const char *path);

/* Text as one cell: quoted if it needs to be, and guarded so that no spreadsheet runs it. */
const char *csv_cell(Task *task, const char *text);
