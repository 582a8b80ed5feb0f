#include "frame/doubts.h"

#include <ctype.h>
#include <utf8proc.h>

#include "base/decimal.h"
#include "frame/spelling.h"

enum { MANY_LEVELS = 20, MANY_MEASURES = 10, LONGEST_UNIT = 8, SHOWN_BYTES = 40 };

typedef enum {
    LEVEL_MISSING,
    LEVEL_NUMBER,
    LEVEL_DATE,
    LEVEL_AMOUNT,
    LEVEL_MEASURE,
    LEVEL_WORD,
    LEVEL_KINDS
} LevelKind;

typedef struct Tally {
    size_t rows, levels;
    size_t first; /* the level that comes first in the rows */
} Tally;

typedef struct Review {
    Task *task;
    Column *factor;
    const TextOrigin *origin;
    Tally kinds[LEVEL_KINDS];
    size_t rows; /* that are not missing, nor a mark for it */
} Review;

const char *describe_cell(Task *task, const Column *column, size_t value, const char *text) {
    size_t row = 0, length = 0;
    while (row < column->length && column->values[row] != (double)value) row++;
    /* One line, without control characters, and not cut within a character. */
    while ((unsigned char)text[length] >= ' ' &&
           (length < SHOWN_BYTES || (text[length] & 0xC0) == 0x80))
        length++;
    const char *place = text_format(task, "row %zu holds '%.*s%s'", row + 1, (int)length, text,
                                    text[length] ? "..." : "");
    return place ? place : "";
}

static const char *place_of(const Review *review, size_t level) {
    return describe_cell(review->task, review->factor, level, review->factor->levels->items[level]);
}

static bool has_symbol(const char *text) {
    static const char *const symbols[] = {"%", "$", "€", "£", "¥", "₹"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (strstr(text, symbols[i])) return true;
    return false;
}

/* An amount is a number with a symbol, such as $5 or 12%. A measure has a unit: 61 kg. */
static LevelKind kind_of(const char *text) {
    const Span level = span_of(text);
    if (spells_missing(level)) return LEVEL_MISSING;
    const size_t start = strcspn(text, "0123456789");
    if (spells_any_number(level)) return LEVEL_NUMBER;
    if (start == level.length) return LEVEL_WORD;
    if (spells_date(level)) return LEVEL_DATE;
    size_t end = level.length;
    while (!is_digit(text[end - 1])) end--;
    if (start > LONGEST_UNIT || level.length - end > LONGEST_UNIT ||
        isalpha((unsigned char)*text) || !spells_any_number((Span){text + start, end - start}))
        return LEVEL_WORD;
    return has_symbol(text) ? LEVEL_AMOUNT : LEVEL_MEASURE;
}

static bool count_kinds(Review *review) {
    const Column *factor = review->factor;
    unsigned char *kinds = NEW(review->task, unsigned char, factor->levels->count);
    if (!kinds) return false;
    for (size_t k = 0; k < factor->levels->count; k++) {
        kinds[k] = kind_of(factor->levels->items[k]);
        review->kinds[kinds[k]].levels++;
    }
    for (size_t i = 0; i < factor->length; i++) {
        if (isnan(factor->values[i])) continue;
        const size_t level = (size_t)factor->values[i];
        Tally *tally = &review->kinds[kinds[level]];
        if (!tally->rows++) tally->first = level;
        review->rows += kinds[level] != LEVEL_MISSING;
    }
    return true;
}

static bool prevails(const Review *review, LevelKind kind) {
    return review->kinds[kind].rows && 2 * review->kinds[kind].rows >= review->rows;
}

static const char *numbers_doubt(const Review *review) {
    const TextOrigin *origin = review->origin;
    const Tally *numbers = &review->kinds[LEVEL_NUMBER];
    if (numbers->levels <= MANY_LEVELS && (!origin->misfit || !prevails(review, LEVEL_NUMBER)))
        return NULL;
    if (!origin->misfit)
        return text_format(review->task, "it holds numbers saved as text (%s)",
                           place_of(review, numbers->first));
    const char *place = place_of(review, names_find(review->factor->levels, origin->misfit));
    if (spells_code(span_of(origin->misfit)))
        return text_format(review->task, "it holds codes that numbers would not keep (%s)", place);
    warning(review->task,
            "column '%.60s' was read as text, because %s among numbers; correct the cell, or "
            "list it in na=",
            origin->name, place);
    return text_format(review->task, "%s among numbers", place);
}

static const char *spelling_doubt(const Review *review) {
    const char *doubt = numbers_doubt(review);
    if (doubt) return doubt;
    if (prevails(review, LEVEL_DATE))
        return text_format(
            review->task, "it holds dates or times (%s), which as_number(x, date=) turns into days",
            place_of(review, review->kinds[LEVEL_DATE].first));
    const Tally *amounts = &review->kinds[LEVEL_AMOUNT], *measures = &review->kinds[LEVEL_MEASURE];
    const bool has_amounts = prevails(review, LEVEL_AMOUNT);
    if (!has_amounts && !(prevails(review, LEVEL_MEASURE) && measures->levels >= MANY_MEASURES))
        return NULL;
    const char *place = place_of(review, (has_amounts ? amounts : measures)->first);
    if (review->origin->misfit)
        warning(review->task,
                "column '%.60s' was read as text, because its numbers have symbols or units (%s); "
                "as_number(x, unit=) reads them",
                review->origin->name, place);
    return text_format(review->task, "its numbers have symbols or units (%s)", place);
}

static bool differ_in_case_only(const char *a, const char *b) {
    for (int32_t x = 1, y; x;) {
        const ptrdiff_t left = utf8proc_iterate((const uint8_t *)a, -1, &x);
        const ptrdiff_t right = utf8proc_iterate((const uint8_t *)b, -1, &y);
        if (left < 0 || right < 0 || utf8proc_tolower(x) != utf8proc_tolower(y)) return false;
        a += left;
        b += right;
    }
    return true;
}

/* Sorting has put such levels side by side. */
static void warn_of_case(const Review *review) {
    const Names *levels = review->factor->levels;
    const bool are_identifiers = levels->count > MANY_LEVELS && levels->count == review->rows;
    for (size_t k = 1; !are_identifiers && k < levels->count; k++) {
        if (!differ_in_case_only(levels->items[k - 1], levels->items[k])) continue;
        warning(review->task,
                "column '%.60s' has levels that differ only in letter case (%s, %s); recode() can "
                "merge them",
                review->origin->name, place_of(review, k - 1), place_of(review, k));
        return;
    }
}

static void warn_of_totals(const Review *review) {
    const Names *levels = review->factor->levels;
    for (size_t k = 0; review->origin->misfit && k < levels->count; k++) {
        if (!spells_total(span_of(levels->items[k]))) continue;
        warning(review->task, "in column '%.60s', %s; if that is a row of totals, remove it",
                review->origin->name, place_of(review, k));
        return;
    }
}

bool review_text(Task *task, Column *factor, const TextOrigin *origin) {
    Review review = {task, factor, .origin = origin};
    if (!count_kinds(&review)) return false;
    const char *doubt = origin->asked_for ? NULL : spelling_doubt(&review);
    if (doubt)
        factor->doubt = retain(names_new(task, &doubt, 1));
    else
        warn_of_case(&review);
    warn_of_totals(&review);
    return !failed(task);
}
