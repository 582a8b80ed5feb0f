/* Cutting delimited text into records and cells. A record is a line, or several if a quoted cell
 * holds a line end. All text here is followed by a line end (see source_text()). */
#pragma once

#include <string.h>

#include "base/task.h"

typedef struct Span {
    const char *text;
    size_t length;
} Span;

/* A string literal, which may hold zero bytes, as an initialiser. */
#define LITERAL(text)                                                                              \
    { text, sizeof(text) - 1 }

static inline Span span_of(const char *text) {
    return (Span){text, strlen(text)};
}

enum {
    BLANKS = ' ',        /* as a separator: any run of spaces and tabs */
    NO_SEPARATOR = '\n', /* for a single column */
};

typedef struct Dialect {
    char separator;
    bool backslash_escapes; /* \" stands for a quote, as R's write.table() has it */
    unsigned char roles[256];
} Dialect;

Dialect dialect_of(char separator, bool backslash_escapes);

typedef struct Scanner {
    const Dialect *dialect;
    const char *at, *end;
    bool record_ended;
    /* A quote that is not closed properly, which stops the scanner. If `at` has reached `end`, more
     * text might close it. */
    const char *open_quote;
} Scanner;

static inline bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

/* The start of the next line, given the end of this one. */
static inline const char *after_line_end(const char *at) {
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

static inline const char *next_line(const char *at) {
    while (!is_line_end(*at)) at++;
    return after_line_end(at);
}

/* Of any kind. Looks at text[length] too, so as not to count half of "\r\n". */
size_t count_line_ends(const char *text, size_t length);

/* Passes over empty records, such as ",,,". False at the end of the text. */
bool next_record(Scanner *scanner);
/* The cell keeps its quotes, and loses its padding. False at the end of the record. */
bool next_cell(Scanner *scanner, Span *cell);

bool is_quoted(const Dialect *dialect, Span cell);
/* The text between the quotes, if any, with its escapes as they stand. */
Span inside_quotes(const Dialect *dialect, Span cell);
/* The text that the cell stands for. */
const char *unquoted(Task *task, const Dialect *dialect, Span cell);
