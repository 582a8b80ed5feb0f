/* Reading a table from a file, as people and programs save them. */
#pragma once

#include "frame/frame.h"

typedef enum { CHOICE_DETECT, CHOICE_NO, CHOICE_YES } Choice;

/* What is zero or NULL is found from the file. */
typedef struct ReadOptions {
    const char *separator; /* one character; " " is any run of spaces and tabs */
    char decimal;
    Choice header;
    const Names *missing; /* cells that are missing values, besides the usual ones */
    bool skip_given;
    size_t skip; /* lines */
    const Names *names;
    /* "number", "text" or "boolean", for the columns named in `typed`; without it, for each column
     * in turn, or one for all. */
    const Names *types, *typed;
    const char *encoding;
} ReadOptions;

/* "-" is standard input. */
Frame *read_table(Task *task, const char *path, const ReadOptions *options);
/* The same for a file's contents. */
Frame *read_table_from(Task *task, const char *bytes, size_t size, const ReadOptions *options);
