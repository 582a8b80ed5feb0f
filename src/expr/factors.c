#include "expr/factors.h"

#include <stdlib.h>
#include <string.h>

#include "base/sort.h"
#include "expr/summaries.h"
#include "frame/levels.h"

const char *value_label(Task *task, ColumnKind kind, double value) {
    if (kind == COLUMN_BOOLEAN) return value != 0 ? "true" : "false";
    if (isinf(value)) return value > 0 ? "Inf" : "-Inf";
    /* Fifteen digits hide rounding error, but would merge long identifiers. */
    const bool is_whole = fabs(value) <= 0x1p53 && value == floor(value);
    return text_format(task, is_whole ? "%.0f" : "%.15g", value + 0.0);
}

double spelled_number(const char *text) {
    char *end;
    const double number = strtod(text, &end);
    const bool is_whole_text = end != text && end[strspn(end, " \t")] == '\0';
    return is_whole_text && !strpbrk(text, "xX") ? number : NAN;
}

/* Replaces code k by table[k]. The result is a factor if there are `levels`. */
static Column *translate(Task *task, const Column *factor, const double *table,
                         const Names *levels) {
    Column *result = column_new(task, levels ? COLUMN_FACTOR : COLUMN_NUMBER, factor->length);
    if (!result) return NULL;
    for (size_t i = 0; i < factor->length; i++) {
        const double code = factor->values[i];
        result->values[i] = isnan(code) ? NAN : table[(uint32_t)code];
    }
    result->levels = retain(levels);
    result->names = retain(factor->names);
    return result;
}

static double add_level(Task *task, Dictionary *levels, const char *text) {
    return text ? (double)dictionary_add(task, levels, text, strlen(text)) : NAN;
}

static Column *relabel(Task *task, const Column *codes, const char *const *labels, size_t count) {
    double *table = NEW(task, double, count);
    Dictionary merged = {0};
    for (size_t k = 0; k < count && !failed(task); k++)
        table[k] = add_level(task, &merged, labels[k]);
    const Names *levels = failed(task) ? NULL : names_new(task, merged.items, merged.count);
    return levels ? translate(task, codes, table, levels) : NULL;
}

Column *relabel_factor(Task *task, const Column *factor, const char *const *labels) {
    return relabel(task, factor, labels, factor->levels->count);
}

static Column *drop_unused_levels(Task *task, const Column *factor) {
    const char **labels = NEW_ZEROS(task, const char *, factor->levels->count);
    if (!labels) return NULL;
    for (size_t i = 0; i < factor->length; i++)
        if (!isnan(factor->values[i])) labels[(size_t)factor->values[i]] = column_text(factor, i);
    return relabel_factor(task, factor, labels);
}

Column *as_factor(Task *task, const Column *x) {
    if (x->kind == COLUMN_FACTOR) return drop_unused_levels(task, x);
    size_t count = 0;
    uint32_t *groups = NEW(task, uint32_t, x->length);
    uint32_t *rows = groups ? distinct_rows(task, x, groups, &count) : NULL;
    const char **labels = NEW(task, const char *, count);
    double *rank = NEW(task, double, count);
    Column codes = {.length = x->length, .values = NEW(task, double, x->length), .names = x->names};
    if (failed(task) || !sort_rows(task, x->values, rows, count, ASCENDING)) return NULL;
    for (size_t k = 0; k < count; k++) {
        const double value = x->values[rows[k]];
        labels[k] = isnan(value) ? NULL : value_label(task, x->kind, value);
        rank[groups[rows[k]]] = (double)k;
    }
    for (size_t i = 0; i < x->length; i++) codes.values[i] = rank[groups[i]];
    return relabel(task, &codes, labels, count);
}

static const Column *as_text(Task *task, const Column *x) {
    return x->kind == COLUMN_FACTOR ? x : as_factor(task, x);
}

static bool index_levels(Task *task, const Names *levels, Dictionary *dictionary) {
    for (size_t k = 0; k < levels->count; k++)
        if (add_level(task, dictionary, levels->items[k]) != (double)k)
            return fail(task, "the level '%.60s' is given twice", levels->items[k]);
    return true;
}

Column *factor_with_levels(Task *task, const Column *x, const Names *levels, size_t *unmatched) {
    Dictionary wanted = {0};
    if (!(x = as_text(task, x)) || !index_levels(task, levels, &wanted)) return NULL;
    double *table = NEW(task, double, x->levels->count);
    if (!table) return NULL;
    for (size_t k = 0; k < x->levels->count; k++) {
        const char *text = x->levels->items[k];
        const size_t code = dictionary_find(&wanted, text, strlen(text));
        table[k] = code == NOT_FOUND ? NAN : (double)code;
    }
    Column *result = translate(task, x, table, levels);
    if (result && unmatched)
        *unmatched = count_missing(result->values, x->length) - count_missing(x->values, x->length);
    return result;
}

static bool refuse_level(Task *task, const Names *levels, const char *name) {
    const char *hint = did_you_mean(task, name, levels->items, levels->count);
    if (*hint || levels->count == 0) return fail(task, "no level '%.60s'%s", name, hint);
    return fail(task, "no level '%.60s' (the levels are %s)", name,
                quoted_list(task, levels->items, levels->count));
}

Column *relevel_factor(Task *task, const Column *x, const char *reference) {
    if (!(x = as_text(task, x))) return NULL;
    const size_t count = x->levels->count, place = names_find(x->levels, reference);
    if (place == NOT_FOUND) {
        refuse_level(task, x->levels, reference);
        return NULL;
    }
    const char **items = NEW_COPY(task, const char *, x->levels->items, count);
    if (!items) return NULL;
    memmove(items + 1, items, place * sizeof *items);
    items[0] = reference;
    const Names *levels = names_new(task, items, count);
    return levels ? factor_with_levels(task, x, levels, NULL) : NULL;
}

/* For each level, the index of its entry in `from`, or NOT_FOUND. */
static size_t *match_recodings(Task *task, const Names *levels, const Names *from) {
    size_t *entry = NEW(task, size_t, levels->count);
    Dictionary known = {0};
    if (!entry || !index_levels(task, levels, &known)) return NULL;
    for (size_t k = 0; k < levels->count; k++) entry[k] = NOT_FOUND;
    for (size_t i = 0; i < from->count; i++) {
        const char *name = from->items[i];
        const size_t level = dictionary_find(&known, name, strlen(name));
        if (level != NOT_FOUND)
            entry[level] = i;
        else
            warning(task, "there is no '%.60s' to recode%s", name,
                    did_you_mean(task, name, levels->items, levels->count));
    }
    return entry;
}

static Column *recode_as_text(Task *task, const Column *factor, const size_t *entry,
                              const Column *to) {
    const char **labels =
        NEW_COPY(task, const char *, factor->levels->items, factor->levels->count);
    if (!labels || !(to = as_text(task, to))) return NULL;
    for (size_t k = 0; k < factor->levels->count; k++)
        if (entry[k] != NOT_FOUND) labels[k] = column_text(to, entry[k]);
    return relabel_factor(task, factor, labels);
}

/* `x` holds the values that are kept, if any are. */
static Column *recode_as_numbers(Task *task, const Column *x, const Column *factor,
                                 const size_t *entry, const Column *to) {
    Column *result = column_new(task, to->kind, x->length);
    if (!result) return NULL;
    result->names = retain(x->names);
    for (size_t i = 0; i < x->length; i++) {
        const bool is_missing = isnan(x->values[i]);
        const size_t index = is_missing ? NOT_FOUND : entry[(size_t)factor->values[i]];
        result->values[i] = index == NOT_FOUND ? x->values[i] : to->values[index];
        if (index == NOT_FOUND && !is_missing && x->kind != to->kind) result->kind = COLUMN_NUMBER;
    }
    return result;
}

Column *recode_column(Task *task, const Column *x, const Names *from, const Column *to) {
    const Column *factor = as_text(task, x);
    const size_t *entry = factor ? match_recodings(task, factor->levels, from) : NULL;
    if (!entry) return NULL;
    bool keeps_text = false;
    for (size_t i = 0; x->kind == COLUMN_FACTOR && i < x->length && !keeps_text; i++)
        keeps_text = !isnan(x->values[i]) && entry[(size_t)x->values[i]] == NOT_FOUND;
    return keeps_text || to->kind == COLUMN_FACTOR ? recode_as_text(task, factor, entry, to)
                                                   : recode_as_numbers(task, x, factor, entry, to);
}

static Column *with_kind(Task *task, const Column *x, ColumnKind kind) {
    Column *result = column_snapshot(task, x);
    if (result) result->kind = kind;
    return result;
}

Column *as_numbers(Task *task, const Column *x, Notation notation) {
    if (x->kind != COLUMN_FACTOR && notation.date && !(x = as_factor(task, x))) return NULL;
    if (x->kind != COLUMN_FACTOR) return with_kind(task, x, COLUMN_NUMBER);
    if (!(x = drop_unused_levels(task, x))) return NULL;
    const double *table = read_notation(task, x->levels, notation);
    const char **words = NEW(task, const char *, x->levels->count);
    if (failed(task)) return NULL;
    size_t word_count = 0;
    for (size_t k = 0; k < x->levels->count; k++)
        if (isnan(table[k])) words[word_count++] = x->levels->items[k];
    if (word_count)
        warning(task, "text that is not %s became NA: %s",
                notation.date ? "such a date" : "a number", quoted_list(task, words, word_count));
    return translate(task, x, table, NULL);
}

Names *column_labels(Task *task, const Column *x) {
    const char **items = NEW(task, const char *, x->length);
    for (size_t i = 0; i < x->length && !failed(task); i++) {
        if (isnan(x->values[i]))
            fail(task, "element %zu is NA, which cannot be a label", i + 1);
        else if (x->kind == COLUMN_FACTOR)
            items[i] = column_text(x, i);
        else
            items[i] = value_label(task, x->kind, x->values[i]);
    }
    return failed(task) ? NULL : names_new(task, items, x->length);
}

bool levels_are_alphabetical(const Names *levels) {
    for (size_t k = 1; k < levels->count; k++)
        if (compare_text(levels->items[k - 1], levels->items[k]) > 0) return false;
    return true;
}

static int compare_items(const void *a, const void *b) {
    return compare_text(*(const char *const *)a, *(const char *const *)b);
}

static const Names *united_levels(Task *task, const Names *a, const Names *b) {
    Dictionary all = {0};
    if (!index_levels(task, a, &all)) return NULL;
    for (size_t k = 0; k < b->count && !failed(task); k++) add_level(task, &all, b->items[k]);
    if (failed(task)) return NULL;
    if (all.count == a->count) return a;
    if (levels_are_alphabetical(a) && levels_are_alphabetical(b))
        qsort(all.items, all.count, sizeof *all.items, compare_items);
    return names_new(task, all.items, all.count);
}

bool unite_levels(Task *task, const Column **a, const Column **b) {
    if ((*a)->levels == (*b)->levels) return true;
    const Names *levels = united_levels(task, (*a)->levels, (*b)->levels);
    if (!levels) return false;
    if (levels != (*a)->levels) *a = factor_with_levels(task, *a, levels, NULL);
    *b = factor_with_levels(task, *b, levels, NULL);
    return *a && *b;
}

static bool is_all_missing(const Column *x) {
    return count_missing(x->values, x->length) == x->length;
}

bool unite_kinds(Task *task, const Column **a, const Column **b) {
    if ((*a)->kind == COLUMN_FACTOR || (*b)->kind == COLUMN_FACTOR)
        return (*a = as_text(task, *a)) && (*b = as_text(task, *b)) && unite_levels(task, a, b);
    if ((*a)->kind == (*b)->kind) return true;
    const bool has_numbers = !is_all_missing((*a)->kind == COLUMN_NUMBER ? *a : *b);
    const ColumnKind kind = has_numbers ? COLUMN_NUMBER : COLUMN_BOOLEAN;
    return (*a = with_kind(task, *a, kind)) && (*b = with_kind(task, *b, kind));
}

Column *level_sizes(Task *task, const Column *factor) {
    Column *counts = column_new(task, COLUMN_NUMBER, factor->levels->count);
    if (!counts) return NULL;
    for (size_t k = 0; k < counts->length; k++) counts->values[k] = 0;
    for (size_t i = 0; i < factor->length; i++)
        if (!isnan(factor->values[i])) counts->values[(size_t)factor->values[i]]++;
    counts->names = retain(factor->levels);
    return counts;
}
