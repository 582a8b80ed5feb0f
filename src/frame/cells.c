#include "frame/cells.h"

enum { PADDING = 1, ENDS_CELL = 2, DOS_END_OF_FILE = 0x1A };

Dialect dialect_of(char separator, bool backslash_escapes) {
    Dialect dialect = {separator, backslash_escapes, {0}};
    unsigned char *roles = dialect.roles;
    roles[' '] = roles['\t'] = separator == BLANKS ? PADDING | ENDS_CELL : PADDING;
    roles['\0'] = roles[DOS_END_OF_FILE] = PADDING;
    roles['\n'] = roles['\r'] = ENDS_CELL;
    if (separator != BLANKS) roles[(unsigned char)separator] = ENDS_CELL;
    return dialect;
}

static bool has_role(const Dialect *dialect, char c, int role) {
    return dialect->roles[(unsigned char)c] & role;
}

static const char *after_padding(const Dialect *dialect, const char *at) {
    while (has_role(dialect, *at, PADDING)) at++;
    return at;
}

/* A run is short enough to be counted in a byte, which lets the compiler use whole vectors. */
VECTORISED_EXACT static size_t count_in_runs(const char *text, size_t length) {
    enum { RUN = 224 };
    size_t count = 0;
    for (size_t start = 0; start < length; start += RUN) {
        const size_t end = min_size(start + RUN, length);
        unsigned char in_run = 0;
        for (size_t i = start; i < end; i++)
            in_run += (text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n'));
        count += in_run;
    }
    return count;
}

size_t count_line_ends(const char *text, size_t length) {
    return count_in_runs(text, length);
}

/* A lone "" is not empty: it is how a missing value is written in a single column. */
bool next_record(Scanner *scanner) {
    const Dialect *dialect = scanner->dialect;
    scanner->record_ended = false;
    while (scanner->at < scanner->end && !scanner->open_quote) {
        const char *at = after_padding(dialect, scanner->at);
        for (bool first = true;; first = false) {
            if (at[0] == '"' && at[1] == '"' && !(first && is_line_end(at[2]))) at += 2;
            if (is_line_end(*at) || *at != dialect->separator) break;
            at = after_padding(dialect, at + 1);
        }
        if (!is_line_end(*at)) return true;
        scanner->at = after_line_end(at);
    }
    return false;
}

/* Whether this byte makes the next stand for itself. */
static bool is_escape(const Dialect *dialect, const char *at, const char *end) {
    return (*at == '"' || (*at == '\\' && dialect->backslash_escapes)) && at + 1 < end &&
           at[1] == '"';
}

/* `end` if there is none. */
static const char *closing_quote(const Dialect *dialect, const char *opening, const char *end) {
    const char *at = opening + 1;
    for (; at < end; at++) {
        if (is_escape(dialect, at, end))
            at++;
        else if (*at == '"')
            break;
    }
    return at;
}

/* The end of a quoted cell, or NULL. In `"Big" Joe` the quotes are just part of the text. */
static const char *end_of_quoted(Scanner *scanner, const char *start) {
    const Dialect *dialect = scanner->dialect;
    const char *closing = closing_quote(dialect, start, scanner->end);
    if (closing < scanner->end &&
        (has_role(dialect, closing[1], ENDS_CELL) ||
         has_role(dialect, *after_padding(dialect, closing + 1), ENDS_CELL)))
        return closing + 1;
    if (closing == scanner->end || count_line_ends(start, (size_t)(closing - start))) {
        scanner->open_quote = start;
        scanner->at = closing;
        scanner->record_ended = true;
    }
    return NULL;
}

static const char *end_of_bare(const Dialect *dialect, const char *start) {
    const char *end = start;
    while (!has_role(dialect, *end, ENDS_CELL)) end++;
    while (end > start && has_role(dialect, end[-1], PADDING)) end--;
    return end;
}

bool next_cell(Scanner *scanner, Span *cell) {
    if (scanner->record_ended) return false;
    const Dialect *dialect = scanner->dialect;
    const char *start = after_padding(dialect, scanner->at);
    const char *end = *start == '"' ? end_of_quoted(scanner, start) : NULL;
    if (scanner->open_quote) return false;
    if (!end) end = end_of_bare(dialect, start);
    *cell = (Span){start, (size_t)(end - start)};

    const char *next = after_padding(dialect, end);
    scanner->record_ended = is_line_end(*next);
    const bool by_blanks = dialect->separator == BLANKS;
    scanner->at = scanner->record_ended ? after_line_end(next) : next + !by_blanks;
    return cell->length || !by_blanks;
}

bool is_quoted(const Dialect *dialect, Span cell) {
    const char *end = cell.text + cell.length;
    return cell.length >= 2 && *cell.text == '"' &&
           closing_quote(dialect, cell.text, end) == end - 1;
}

Span inside_quotes(const Dialect *dialect, Span cell) {
    return is_quoted(dialect, cell) ? (Span){cell.text + 1, cell.length - 2} : cell;
}

const char *unquoted(Task *task, const Dialect *dialect, Span cell) {
    const Span inside = inside_quotes(dialect, cell);
    const char *end = inside.text + inside.length;
    char *text = NEW(task, char, inside.length + 1), *out = text;
    if (!text) return NULL;
    for (const char *at = inside.text; at < end; *out++ = *at++)
        at += inside.text != cell.text && is_escape(dialect, at, end);
    *out = '\0';
    return text;
}
