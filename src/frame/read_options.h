/* What the user may say about a table's file. What is zero or NULL is found from the file. */
#pragma once

#include "base/names.h"

typedef enum { HEADER_DETECT, HEADER_ABSENT, HEADER_PRESENT } HeaderChoice;

typedef struct ReadOptions {
    const char *separator; /* one character; " " is any run of spaces and tabs */
    const char *decimal;
    HeaderChoice header;
    const Names *missing; /* cells that are missing values, besides the usual ones */
    bool skip_given;
    size_t skip; /* lines */
    const Names *names;
    /* "number", "text" or "boolean", for the columns named in `typed`; without it, for each column
     * in turn, or one for all. */
    const Names *types, *typed;
    const char *encoding;
} ReadOptions;
