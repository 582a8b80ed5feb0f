/* What the text of one cell spells. The reader and the writer both go by this. */
#pragma once

#include "base/names.h"
#include "frame/cells.h"

bool span_is(Span span, const char *text);
/* `names` may be NULL. */
bool span_among(Span span, const Names *names);
/* Without the spaces, of any kind, at its ends. */
Span trimmed_span(Span span);

/* UTF-8, without a zero byte. */
bool is_text(Span span);
/* Trimmed, in composed normal form, and with plain spaces for no-break ones. */
const char *tidy_text(Task *task, const char *text);

/* Empty, NA, ?, and the others that stand for a missing number. */
bool spells_missing(Span span);
bool spells_boolean(Span span, double *value);
/* Accepts Inf, a typographic minus, and thousands grouped by spaces, apostrophes or the mark that
 * is not `decimal`. */
bool spells_number(Span span, char decimal, double *value);
bool spells_any_number(Span span);
/* A number with one decimal mark, and another with the other: 1,234. */
bool is_ambiguous_number(Span span);
/* Digits that a number would not keep: 08123, or an identifier of 18 digits. */
bool spells_code(Span span);
/* A zero and another digit, in one comparison. There must be two bytes to read. */
static inline bool has_leading_zero(const char *text) {
    return ((unsigned char)text[0] << 8 | (unsigned char)text[1]) - ('0' << 8 | '0') + 0U < 10;
}
/* A date, a time of day, or both. */
bool spells_date(Span span);
/* What people write beside a row of totals, or of means. */
bool spells_total(Span span);
bool spells_mean(Span span);
/* A word such as "unknown". */
bool spells_no_answer(Span span);
/* The ``` around a table that was copied from Markdown. */
bool spells_code_fence(Span span);

/* Whether the reader might take the text for something else. */
bool spells_more_than_text(Span span);

/* An apostrophe after the opening quote makes a spreadsheet keep a cell as text, and it does the
 * same here. It is needed for what a spreadsheet would run, and for what the reader would tidy. */
#define GUARD '\''
bool needs_guard(Task *task, const char *text);

/* The text that a cell stands for: tidied, unless it is guarded. */
const char *cell_text(Task *task, const Dialect *dialect, Span cell, bool *guarded);
