#include "formula/suspects.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "expr/summaries.h"

enum { FEWEST_ROWS = 5, MANY_LEVELS = 50 };

bool refuse_doubt(Task *task, const Expression *input) {
    const Names *doubt = input->value.column->doubt;
    if (!doubt) return true;
    return fail(task,
                "'%s' is text, and %s; mend it, leave it out, or write factor(%s) if it is meant "
                "as categories",
                input->name, doubt->items[0], node_excerpt(task, input->syntax));
}

/* Names repeat now and then, so among many levels it is enough that most have one row. */
static bool nearly_all(size_t distinct, size_t rows) {
    if (distinct >= MANY_LEVELS && 3 * distinct > 2 * rows) return true;
    return rows >= FEWEST_ROWS && 10 * distinct >= 9 * rows;
}

static bool refuse_identifiers(Task *task, const Expression *input) {
    const Column *column = input->value.column;
    const size_t rows = column->length - count_missing(column->values, column->length);
    if (!nearly_all(column->levels->count, rows)) return true;
    bool *seen = NEW_ZEROS(task, bool, column->levels->count);
    if (!seen) return false;
    size_t distinct = 0;
    for (size_t i = 0; i < column->length; i++) {
        if (isnan(column->values[i])) continue;
        distinct += !seen[(size_t)column->values[i]];
        seen[(size_t)column->values[i]] = true;
    }
    if (!nearly_all(distinct, rows)) return true;
    const char *name = node_excerpt(task, input->syntax);
    return fail(task,
                "'%s' looks like an identifier (%zu different values in %zu rows); "
                "write '. - %s' to leave it out, or '. + %s' to use it",
                name, distinct, rows, name, name);
}

/* "id", "patient_id", "PatientID", "row.names", and the "X" of a table that R has read twice. */
static bool is_named_like_id(const char *name) {
    static const char *const words[] = {"id",       "index",      "idx", "row", "row.names",
                                        "rownames", "obs",        "no",  "nr",  "case",
                                        "subject",  "Unnamed: 0", "#"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(name, words[i]) == 0) return true;
    const size_t length = strlen(name);
    if (length < 3) return strcmp(name, "X") == 0;
    const char *end = name + length - 2;
    return strcasecmp(end, "id") == 0 &&
           (strchr("_. ", end[-1]) || (*end == 'I' && islower((unsigned char)end[-1])));
}

static bool counts_rows(const Column *column) {
    const double *x = column->values;
    for (size_t i = 0; i < column->length; i++)
        if (x[i] != floor(x[i]) || (i > 0 && x[i] <= x[i - 1])) return false;
    return column->length >= FEWEST_ROWS;
}

bool check_unwritten(Task *task, const Expression *input) {
    if (input->value.column->kind == COLUMN_FACTOR) return refuse_identifiers(task, input);
    if (counts_rows(input->value.column) && is_named_like_id(input->name))
        warning(task,
                "'%s' looks like a row number, but is a predictor; write '. - %s' to leave it out",
                input->name, node_excerpt(task, input->syntax));
    return !failed(task);
}
