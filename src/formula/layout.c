#include "formula/layout.h"

#include <string.h>

#include "base/progress.h"

static bool is_categorical(Value value) {
    return value.column && value.column->kind != COLUMN_NUMBER;
}

static size_t level_count(const Column *column) {
    return column->levels ? column->levels->count : 2;
}

/* For each variable, the terms that have it, in order. */
typedef struct Occurrences {
    size_t *first; /* one more than there are variables */
    size_t *terms;
} Occurrences;

static Occurrences find_occurrences(Task *task, const Terms *terms, const Layout *layout) {
    const size_t total = layout->first_variable[terms->count];
    size_t *first = NEW_ZEROS(task, size_t, terms->variable_count + 2);
    size_t *lists = NEW(task, size_t, total);
    if (failed(task)) return (Occurrences){0};
    for (size_t k = 0; k < total; k++) first[layout->variables[k] + 2]++;
    for (size_t v = 2; v < terms->variable_count + 2; v++) first[v] += first[v - 1];
    for (size_t t = 0; t < terms->count; t++)
        for (size_t i = 0; i < terms->terms[t].order; i++)
            lists[first[terms->terms[t].variables[i] + 1]++] = t;
    return (Occurrences){first, lists};
}

/* Whether `outer` has every variable of `term` but the one at `skipped`. */
static bool covers(Term outer, Term term, size_t skipped) {
    for (size_t i = 0, k = 0; i < term.order; i++) {
        if (i == skipped) continue;
        while (k < outer.order && outer.variables[k] < term.variables[i]) k++;
        if (k == outer.order || outer.variables[k] != term.variables[i]) return false;
    }
    return true;
}

/* R's rule: a factor loses its first level if the rest of its term is within an earlier term. */
static bool has_baseline(const Terms *terms, Occurrences occurrences, size_t t, size_t i) {
    const Term term = terms->terms[t];
    if (term.order == 1) return true;
    size_t start = 0, end = SIZE_MAX;
    for (size_t other = 0; other < term.order; other++) {
        const size_t *first = &occurrences.first[term.variables[other]];
        if (other == i || first[1] - first[0] >= end - start) continue;
        start = first[0];
        end = first[1];
    }
    for (size_t k = start; k < end && occurrences.terms[k] < t; k++)
        if (covers(terms->terms[occurrences.terms[k]], term, i)) return true;
    return false;
}

/* A factor with one level keeps a column, of zeros, so that the fit can name it as constant. */
static Part categorical_part(const Column *column, bool baseline) {
    return (Part){max_size(level_count(column) - baseline, 1), true, baseline};
}

/* Without an intercept, the first factor that has a baseline keeps all its levels instead. */
static void restore_baseline(const Layout *layout, Part *parts, size_t count, const Value *values) {
    size_t chosen = NOT_FOUND;
    for (size_t k = 0; k < count; k++) {
        if (!parts[k].first_level) continue;
        const bool has_contrasts = level_count(values[layout->variables[k]].column) > 1;
        if (has_contrasts || chosen == NOT_FOUND) chosen = k;
        if (has_contrasts) break;
    }
    if (chosen != NOT_FOUND)
        parts[chosen] = categorical_part(values[layout->variables[chosen]].column, false);
}

static bool code_variables(Task *task, Layout *layout, const Terms *terms, const Value *values) {
    const size_t total = layout->first_variable[terms->count];
    Part *parts = NEW(task, Part, total);
    const Occurrences occurrences =
        layout->has_interactions ? find_occurrences(task, terms, layout) : (Occurrences){0};
    for (size_t t = 0, k = 0; t < terms->count && keep_going(task); t++)
        for (size_t i = 0; i < terms->terms[t].order; i++, k++) {
            const Value value = values[layout->variables[k]];
            parts[k] = is_categorical(value)
                           ? categorical_part(value.column, has_baseline(terms, occurrences, t, i))
                           : (Part){.width = value_width(value)};
        }
    if (failed(task)) return false;
    if (!terms->intercept) restore_baseline(layout, parts, total, values);
    layout->parts = parts;
    return true;
}

static bool list_variables(Task *task, Layout *layout, const Terms *terms) {
    size_t *first = NEW(task, size_t, terms->count + 1);
    if (!first) return false;
    first[0] = 0;
    for (size_t t = 0; t < terms->count; t++) first[t + 1] = first[t] + terms->terms[t].order;
    size_t *variables = NEW(task, size_t, first[terms->count]);
    for (size_t t = 0; variables && t < terms->count; t++)
        for (size_t i = 0; i < terms->terms[t].order; i++)
            variables[first[t] + i] = terms->terms[t].variables[i];
    layout->first_variable = first;
    layout->has_interactions = first[terms->count] > terms->count;
    layout->variables = variables;
    return layout->variables;
}

static bool count_columns(Task *task, Layout *layout, const Terms *terms) {
    size_t *first = NEW(task, size_t, terms->count + 1);
    if (!first) return false;
    first[0] = 0;
    for (size_t t = 0; t < terms->count; t++) {
        size_t width = 1;
        for (size_t k = layout->first_variable[t]; k < layout->first_variable[t + 1]; k++)
            width = saturating_product(width, layout->parts[k].width);
        if (width > MAX_DESIGN_COLUMNS - first[t])
            return fail(task, "with '%.80s' the design has more than %d columns",
                        terms->names->items[t], MAX_DESIGN_COLUMNS);
        first[t + 1] = first[t] + width;
    }
    layout->first_column = first;
    return layout->first_column;
}

static const char *part_name(Task *task, const char *label, Value value, Part part, size_t k) {
    const char *suffix = value_width(value) > 1 ? value.block->names->items[k] : NULL;
    if (part.is_categorical) {
        const size_t level = min_size(part.first_level + k, level_count(value.column) - 1);
        suffix = value.column->levels ? value.column->levels->items[level]
                 : level              ? "TRUE"
                                      : "FALSE";
    }
    return suffix ? join_text(task, (const char *[]){label, suffix}, 2, "") : label;
}

/* The first variable of a term varies fastest. */
static const char *column_name(Task *task, const Layout *layout, const Terms *terms,
                               const Value *values, size_t j) {
    const size_t t = layout->term_of[j], first = layout->first_variable[t];
    size_t rest = j - layout->first_column[t];
    if (terms->terms[t].order == 1) {
        const size_t v = layout->variables[first];
        return part_name(task, terms->labels[v], values[v], layout->parts[first], rest);
    }
    const char **names = NEW(task, const char *, terms->terms[t].order);
    for (size_t i = 0; i < terms->terms[t].order && !failed(task); i++) {
        const size_t v = layout->variables[first + i];
        const Part part = layout->parts[first + i];
        names[i] = part_name(task, terms->labels[v], values[v], part, rest % part.width);
        rest /= part.width;
    }
    return failed(task) ? NULL : join_text(task, names, terms->terms[t].order, ":");
}

static bool name_columns(Task *task, Layout *layout, const Terms *terms, const Value *values) {
    const size_t count = layout->first_column[terms->count];
    size_t *term_of = NEW(task, size_t, count);
    const char **names = NEW(task, const char *, count);
    layout->term_of = term_of;
    for (size_t j = 0, t = 0; j < count && keep_going(task); j++) {
        t += j == layout->first_column[t + 1];
        term_of[j] = t;
        names[j] = column_name(task, layout, terms, values, j);
    }
    return !failed(task) && (layout->names = names_new(task, names, count));
}

static void lay_out_matrix(Task *task, Layout *layout, const Terms *terms) {
    size_t *term_of = NEW(task, size_t, terms->count);
    for (size_t j = 0; term_of && j < terms->count; j++) term_of[j] = j;
    layout->term_of = term_of;
    layout->names = terms->names;
}

static const Names *response_names(Task *task, const Terms *terms, const Value *values) {
    if (terms->responses != 1 || value_width(values[0]) == 1)
        return names_new(task, terms->labels, terms->responses);
    const Names *own = values[0].block->names;
    const char **names = NEW(task, const char *, own->count);
    const bool numbered = strcmp(own->items[0], "1") == 0;
    for (size_t j = 0; j < own->count && !failed(task); j++)
        names[j] =
            numbered ? text_format(task, "%s%s", terms->labels[0], own->items[j]) : own->items[j];
    return failed(task) ? NULL : names_new(task, names, own->count);
}

const Layout *lay_out(Task *task, const Terms *terms, const Value *values) {
    Layout *layout = keep_begin(task, sizeof *layout);
    if (!layout) return NULL;
    layout->response_names = response_names(task, terms, values);
    if (!terms->terms)
        lay_out_matrix(task, layout, terms);
    else if (list_variables(task, layout, terms) && code_variables(task, layout, terms, values) &&
             count_columns(task, layout, terms))
        name_columns(task, layout, terms, values);
    keep_end(task, layout);
    return failed(task) ? NULL : layout;
}
