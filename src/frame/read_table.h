/* Reading a table from a file, as people and programs save them.
 *
 * A source gives the bytes. A preview of its first records finds the separator, and the layout
 * finds the header and the rows. The rows are scanned in parallel blocks: plain numbers go straight
 * into their columns, and any other column is collected as its distinct cells, whose meaning
 * text_column.c decides once it has seen them all. */
#pragma once

#include "frame/frame.h"
#include "frame/read_options.h"

/* "-" is standard input. */
Frame *read_table(Task *task, const char *path, const ReadOptions *options);
/* The same for a file's contents. */
Frame *read_table_from(Task *task, const char *bytes, size_t size, const ReadOptions *options);
