#include "expr/notation.h"

#include <string.h>
#include <time.h>

#include "expr/factors.h"
#include "frame/spelling.h"

enum { SECONDS_IN_DAY = 24 * 60 * 60, YEAR_1000 = -900 };

static double days_of(const char *text, const char *format) {
    struct tm parts = {.tm_mday = 1, .tm_year = 70};
    const char *end = strptime(text, format, &parts);
    /* %Y would take "24" for the year 24. */
    if (!end || *end || parts.tm_year < YEAR_1000) return NAN;
    const struct tm written = parts;
    const time_t seconds = timegm(&parts) - written.tm_gmtoff;
    /* timegm() carries 30 February into March. */
    return parts.tm_mday == written.tm_mday ? (double)seconds / SECONDS_IN_DAY : NAN;
}

/* The unit is at either end, or follows the sign, as in -$5. */
static Span without_unit(Task *task, const char *text, const char *unit) {
    if (!unit) return trimmed_span(span_of(text));
    const size_t length = strlen(text), size = strlen(unit), sign = *text == '-';
    if (strncmp(text + sign, unit, size) == 0) {
        const Span digits = trimmed_span(span_of(text + sign + size));
        const char *number = sign ? text_format(task, "-%s", digits.text) : digits.text;
        return trimmed_span(span_of(number ? number : ""));
    }
    const bool ends = length >= size && strcmp(text + length - size, unit) == 0;
    return trimmed_span((Span){text, ends ? length - size : length});
}

/* A point is taken for the decimal mark only if no number then changes its meaning, or if another
 * can be read in no other way. */
static bool point_is_safe(Task *task, const Names *texts, const char *unit) {
    const char *ambiguous = NULL;
    for (size_t k = 0; k < texts->count; k++) {
        const Span number = without_unit(task, texts->items[k], unit);
        double value;
        if (spells_number(number, '.', &value) && !spells_number(number, ',', &value)) return true;
        if (!ambiguous && is_ambiguous_number(number)) ambiguous = texts->items[k];
    }
    return !ambiguous ||
           fail(task,
                "'%.40s' can be read in two ways; give the decimal mark, dec=\".\" or dec=\",\"",
                ambiguous);
}

static double number_of(Task *task, const char *text, Notation notation) {
    if (notation.date) return days_of(text, notation.date);
    if (!notation.decimal && !notation.unit) return spelled_number(text);
    const char decimal = notation.decimal ? *notation.decimal : '.';
    double value;
    return spells_number(without_unit(task, text, notation.unit), decimal, &value) ? value : NAN;
}

double *read_notation(Task *task, const Names *texts, Notation notation) {
    if (notation.decimal && strcmp(notation.decimal, ".") != 0 &&
        strcmp(notation.decimal, ",") != 0)
        fail(task, "'dec' must be \".\" or \",\"");
    if (notation.date && (notation.decimal || notation.unit))
        fail(task, "'date' cannot be given with 'dec' or 'unit'");
    if (notation.unit && !notation.decimal) point_is_safe(task, texts, notation.unit);
    double *numbers = NEW(task, double, texts->count);
    for (size_t k = 0; k < texts->count && !failed(task); k++)
        numbers[k] = number_of(task, texts->items[k], notation);
    return failed(task) ? NULL : numbers;
}
