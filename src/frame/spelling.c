#include "frame/spelling.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/decimal.h"

enum { LONGEST_NUMBER = 1100, NO_BREAK_SPACE = 0xA0, NARROW_SPACE = 0x202F };

bool span_is(Span span, const char *text) {
    return strlen(text) == span.length && memcmp(span.text, text, span.length) == 0;
}

bool span_among(Span span, const Names *names) {
    for (size_t i = 0; names && i < names->count; i++)
        if (span_is(span, names->items[i])) return true;
    return false;
}

/* The lists below end with NULL. */
static bool is_one_of(Span span, const char *const *words) {
    for (; *words; words++)
        if (strlen(*words) == span.length && strncasecmp(span.text, *words, span.length) == 0)
            return true;
    return false;
}

static bool drop_prefix(Span *span, const char *const *prefixes) {
    for (; span->length && *prefixes; prefixes++) {
        if (**prefixes != *span->text) continue;
        const size_t length = strlen(*prefixes);
        if (length > span->length || memcmp(span->text, *prefixes, length) != 0) continue;
        *span = (Span){span->text + length, span->length - length};
        return true;
    }
    return false;
}

static const char *const spaces[] = {" ",      "\t",     "\r",     "\n",     "\u00A0", "\u2009",
                                     "\u200B", "\u202F", "\u3000", "\uFEFF", NULL};

static bool drop_last_space(Span *span) {
    size_t start = span->length - 1;
    while (start && (span->text[start] & 0xC0) == 0x80) start--;
    Span last = {span->text + start, span->length - start};
    if (!drop_prefix(&last, spaces) || last.length) return false;
    span->length = start;
    return true;
}

/* Most text starts and ends with a letter or a digit, which takes no search. */
static bool is_visible_ascii(char c) {
    return c > ' ' && c <= '~';
}

Span trimmed_span(Span span) {
    while (span.length && !is_visible_ascii(*span.text) && drop_prefix(&span, spaces)) continue;
    while (span.length && !is_visible_ascii(span.text[span.length - 1]) && drop_last_space(&span))
        continue;
    return span;
}

static bool is_ascii(Span span) {
    unsigned char all = 0;
    for (size_t i = 0; i < span.length; i++) all |= (unsigned char)span.text[i];
    return all < 0x80;
}

bool is_text(Span span) {
    if (memchr(span.text, '\0', span.length)) return false;
    const uint8_t *bytes = (const uint8_t *)span.text;
    return is_ascii(span) || utf8proc_decompose(bytes, (ptrdiff_t)span.length, NULL, 0, 0) >= 0;
}

const char *tidy_text(Task *task, const char *text) {
    const Span span = trimmed_span(span_of(text));
    const uint8_t *bytes = (const uint8_t *)span.text;
    const utf8proc_option_t form = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    const ptrdiff_t count =
        is_ascii(span) ? -1 : utf8proc_decompose(bytes, (ptrdiff_t)span.length, NULL, 0, form);
    if (count < 0 && !span.text[span.length]) return span.text;
    if (count < 0) return text_format(task, "%.*s", (int)span.length, span.text);
    int32_t *points = NEW(task, int32_t, (size_t)count + 1);
    if (!points) return NULL;
    utf8proc_decompose(bytes, (ptrdiff_t)span.length, points, count, form);
    for (ptrdiff_t i = 0; i < count; i++)
        if (points[i] == NO_BREAK_SPACE || points[i] == NARROW_SPACE) points[i] = ' ';
    utf8proc_reencode(points, count, form);
    return (const char *)points;
}

bool spells_missing(Span span) {
    static const char *const marks[] = {"",     "NA",   "?",    ".",    "n/a", "NaN",
                                        "-NaN", "#N/A", "NULL", "<NA>", NULL};
    return is_one_of(span, marks);
}

bool spells_boolean(Span span, double *value) {
    static const char *const words[] = {"true", "false", NULL};
    if (!is_one_of(span, words) && !span_is(span, "T") && !span_is(span, "F")) return false;
    *value = (*span.text | ' ') == 't';
    return true;
}

static size_t leading_digits(Span span) {
    size_t count = 0;
    while (count < span.length && is_digit(span.text[count])) count++;
    return count;
}

static char *move_bytes(char *out, Span *span, size_t count) {
    out = mempcpy(out, span->text, count);
    *span = (Span){span->text + count, span->length - count};
    return out;
}

/* Moves the whole part of a number, without the marks between its groups of three digits. */
static char *move_whole_part(char *out, Span *span, char decimal) {
    const char *const marks[] = {
        decimal == '.' ? "," : ".", " ", "\u00A0", "\u2009", "\u202F", "'", "\u2019", NULL};
    const size_t first = leading_digits(*span);
    const bool may_group = first >= 1 && first <= 3 && *span->text != '0';
    out = move_bytes(out, span, first);
    for (Span rest = *span; may_group && drop_prefix(&rest, marks) && leading_digits(rest) == 3;) {
        out = move_bytes(out, &rest, 3);
        *span = rest;
    }
    return out;
}

bool spells_number(Span span, char decimal, double *value) {
    static const char *const minus[] = {"-", "\u2212", NULL}, *const plus[] = {"+", NULL},
                             *const infinite[] = {"Inf", "Infinity", NULL};
    const bool negative = drop_prefix(&span, minus);
    if (!negative) drop_prefix(&span, plus);
    if (!span.length || span.length > LONGEST_NUMBER) return false;
    if (!is_digit(*span.text) && *span.text != decimal) {
        *value = negative ? -INFINITY : INFINITY;
        return is_one_of(span, infinite);
    }
    char plain[1 + LONGEST_NUMBER + DECIMAL_LOOKAHEAD];
    *plain = negative ? '-' : '+';
    char *end = move_whole_part(plain + 1, &span, decimal);
    end = move_bytes(end, &span, span.length);
    memset(end, 0, DECIMAL_LOOKAHEAD);
    return scan_decimal(plain, decimal, value) == end;
}

bool spells_any_number(Span span) {
    double value;
    return spells_number(span, '.', &value) || spells_number(span, ',', &value);
}

bool is_ambiguous_number(Span span) {
    double by_point, by_comma;
    return spells_number(span, '.', &by_point) && spells_number(span, ',', &by_comma) &&
           by_point != by_comma;
}

/* Large numbers are written exactly, or rounded and filled out with zeros. */
bool spells_code(Span span) {
    if (span.length < 2 || leading_digits(span) < span.length) return false;
    if (*span.text == '0') return true;
    double value;
    if (!spells_number(span, '.', &value) || value < EXACT_LIMIT) return false;
    char exact[LONGEST_NUMBER];
    snprintf(exact, sizeof exact, "%.0f", value);
    return span.text[span.length - 1] != '0' && !span_is(span, exact);
}

static size_t leading_month(Span span) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    size_t length = 0;
    while (length < span.length && isalpha((unsigned char)span.text[length])) length++;
    for (size_t i = 0; length >= 3 && i < COUNT_OF(months); i++)
        if (strncasecmp(span.text, months[i], length) == 0) return length;
    return 0;
}

/* The start of the text with 9 for a small number, Y for a year and M for a month's name, and
 * without spaces and commas. */
static void outline_of(Span span, char *outline, size_t size) {
    for (char *last = outline + size - 1; span.length && outline < last;) {
        const size_t digits = leading_digits(span), month = leading_month(span);
        const char symbol = digits == 4 ? 'Y' : digits > 2 ? '#' : digits ? '9' : *span.text;
        if (symbol != ' ' && symbol != ',') *outline++ = month ? 'M' : (char)tolower(symbol);
        const size_t length = max_size(digits + month, 1);
        span = (Span){span.text + length, span.length - length};
    }
    *outline = '\0';
}

bool spells_date(Span span) {
    static const char *const starts[] = {
        "y-9-9", "y/9/9", "y.9.9", "9/9/y", "9/9/9", "9.9.y", "9-9-y", "9-9-9", "9.9.9", "9:9",
        "y-9",   "9/y",   "9M",    "9-M",   "9.M",   "M9",    "My",    "M-9",   "M-y",   NULL};
    char outline[8];
    outline_of(span, outline, sizeof outline);
    Span rest = span_of(outline);
    return drop_prefix(&rest, starts);
}

static Span without_colon(Span span) {
    return (Span){span.text, span.length - (span.length && span.text[span.length - 1] == ':')};
}

bool spells_total(Span span) {
    static const char *const labels[] = {"total",    "totals", "sum",   "grand total",
                                         "subtotal", "gesamt", "summe", NULL};
    return is_one_of(without_colon(span), labels);
}

bool spells_mean(Span span) {
    static const char *const labels[] = {"mean", "average", NULL};
    return is_one_of(without_colon(span), labels);
}

bool spells_no_answer(Span span) {
    static const char *const words[] = {"unknown", "missing", "none", "refused", NULL};
    return is_one_of(span, words);
}

bool spells_code_fence(Span span) {
    return drop_prefix(&span, (const char *const[]){"```", NULL});
}

bool spells_more_than_text(Span span) {
    double value;
    return spells_missing(span) || spells_boolean(span, &value) || spells_any_number(span) ||
           spells_total(span) || spells_mean(span) || span_is(span, "row.names");
}

static const char *after_apostrophes(const char *text) {
    while (*text == GUARD) text++;
    return text;
}

static bool is_changed_by_reader_or_run(Task *task, const char *text) {
    if (!*text) return true;
    if (strchr("=+-@", *text) && text[1] && !spells_any_number(span_of(text))) return true;
    const char *tidy = tidy_text(task, text);
    return tidy && strcmp(tidy, text) != 0;
}

/* Whether the text of a quoted cell begins with a guard, and not with a plain apostrophe. */
static bool is_guarded(Task *task, const char *text) {
    const char *rest = after_apostrophes(text);
    return rest != text &&
           (is_changed_by_reader_or_run(task, rest) || spells_more_than_text(span_of(rest)));
}

bool needs_guard(Task *task, const char *text) {
    return is_changed_by_reader_or_run(task, text) || is_guarded(task, text);
}

const char *cell_text(Task *task, const Dialect *dialect, Span cell, bool *guarded) {
    const char *text = unquoted(task, dialect, cell);
    if (!text) return NULL;
    *guarded = is_quoted(dialect, cell) && is_guarded(task, text);
    return *guarded ? text + 1 : tidy_text(task, text);
}
