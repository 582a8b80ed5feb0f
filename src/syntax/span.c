#include "syntax/span.h"

const char *end_of_line(const char *c, const char *limit) {
    while (c < limit && !is_line_break(*c)) c++;
    return c;
}

/* "\r\n" and "\n\r" are each one line break. */
static const char *after_line_break(const char *c) {
    return c + 1 + (is_line_break(c[1]) && c[1] != c[0]);
}

bool span_equals(Span a, Span b) {
    return span_length(a) == span_length(b) && memcmp(a.start, b.start, span_length(a)) == 0;
}

size_t line_number(const char *text, const char *place) {
    size_t number = 1;
    for (; (text = end_of_line(text, place)) < place; number++) text = after_line_break(text);
    return number;
}

Span line_text(Span text, size_t number) {
    Span line = {text.start, end_of_line(text.start, text.end)};
    for (; number > 1 && line.start < text.end; number--) {
        line.start = line.end < text.end ? after_line_break(line.end) : text.end;
        line.end = end_of_line(line.start, text.end);
    }
    return line;
}
