/* Stretches of source text, and its lines. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct Span {
    const char *start, *end;
} Span;

static inline Span span_of(const char *text) {
    return (Span){text, text + strlen(text)};
}

static inline size_t span_length(Span span) {
    return (size_t)(span.end - span.start);
}

/* For "%.*s". */
static inline int span_width(Span span) {
    return (int)(span.end - span.start);
}

bool span_equals(Span a, Span b);

static inline bool is_line_break(char c) {
    return c == '\n' || c == '\r';
}

/* The first line break from `c` on, or `limit`. */
const char *end_of_line(const char *c, const char *limit);

/* Counts from 1, as Lua does. */
size_t line_number(const char *text, const char *place);
/* That line, without its line break; empty past the end. */
Span line_text(Span text, size_t number);
