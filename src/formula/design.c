#include "formula/design.h"

#include <ctype.h>
#include <string.h>

bool term_is_within(const Design *design, size_t inner, size_t outer) {
    if (inner == outer || !design->first_variable) return false;
    const size_t *first = design->first_variable, *variables = design->variables;
    for (size_t i = first[inner], k = first[outer]; i < first[inner + 1]; i++) {
        while (k < first[outer + 1] && variables[k] < variables[i]) k++;
        if (k == first[outer + 1] || variables[k] != variables[i]) return false;
    }
    return true;
}

/* Equal but for spaces, backquotes and letter case. */
static bool spelled_alike(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " `");
        b += strspn(b, " `");
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b)) return false;
        if (!*a) return true;
    }
}

/* NOT_FOUND unless there is exactly one. */
static size_t find_alike(const Names *names, const char *name) {
    size_t found = NOT_FOUND, count = 0;
    for (size_t i = 0; i < names->count; i++) {
        if (!spelled_alike(names->items[i], name)) continue;
        found = i;
        count++;
    }
    return count == 1 ? found : NOT_FOUND;
}

static bool mark_found(const Design *design, size_t term, size_t column, bool *chosen) {
    for (size_t j = 0; term != NOT_FOUND && j < design->columns; j++)
        chosen[j] |= design->term_of[j] == term;
    if (term == NOT_FOUND && column != NOT_FOUND) chosen[column] = true;
    return term != NOT_FOUND || column != NOT_FOUND;
}

bool design_mark_columns(Task *task, const Design *design, const char *name, bool *chosen) {
    const Names *terms = design->terms, *columns = design->names;
    if (mark_found(design, names_find(terms, name), names_find(columns, name), chosen) ||
        mark_found(design, find_alike(terms, name), find_alike(columns, name), chosen))
        return true;
    const char *hint = did_you_mean(task, name, terms->items, terms->count);
    if (!*hint) hint = did_you_mean(task, name, columns->items, columns->count);
    return fail(task, "no term or column '%s' in the model%s", name, hint);
}

Design *design_of_columns(Task *task, const Design *design, const bool *chosen) {
    Design *part = keep_begin(task, sizeof *part);
    if (!part) return NULL;
    *part = *design;
    part->columns = 0;
    part->x = NEW(task, const double *, design->columns);
    size_t *term_of = NEW(task, size_t, design->columns);
    const char **names = NEW(task, const char *, design->columns);
    hold(task, design);
    for (size_t j = 0; j < design->columns && !failed(task); j++) {
        if (!chosen[j]) continue;
        names[part->columns] = design->names->items[j];
        term_of[part->columns] = design->term_of[j];
        part->x[part->columns++] = design->x[j];
    }
    part->term_of = term_of;
    part->names = names_new(task, names, part->columns);
    keep_end(task, part);
    return failed(task) ? NULL : part;
}
