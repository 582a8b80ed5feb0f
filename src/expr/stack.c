#include "expr/stack.h"

#include <string.h>

#include "expr/factors.h"
#include "expr/summaries.h"
#include "frame/builder.h"

static ColumnKind common_kind(Task *task, const Column *const *parts, size_t count) {
    ColumnKind kind = count ? parts[0]->kind : COLUMN_NUMBER;
    bool is_mixed = false, has[COLUMN_FACTOR + 1] = {false};
    for (size_t k = 0; k < count; k++) is_mixed |= parts[k]->kind != kind;
    for (size_t k = 0; is_mixed && k < count; k++)
        if (count_missing(parts[k]->values, parts[k]->length) < parts[k]->length) {
            kind = parts[k]->kind;
            has[kind] = true;
        }
    if (has[COLUMN_FACTOR] && (has[COLUMN_NUMBER] || has[COLUMN_BOOLEAN]))
        fail(task, "text cannot be combined with %s (see factor and as_number)",
             has[COLUMN_NUMBER] ? "numbers" : "booleans");
    return has[COLUMN_NUMBER] ? COLUMN_NUMBER : kind;
}

/* The levels of the factors among the parts, if they all have the same. */
static const Names *shared_levels(const Column *const *parts, size_t count) {
    const Names *levels = NULL;
    for (size_t k = 0; k < count; k++) {
        if (!parts[k]->levels) continue;
        if (levels && !same_names(levels, parts[k]->levels)) return NULL;
        levels = parts[k]->levels;
    }
    return levels;
}

/* Turns the codes of one part, at `values`, into numbers from the dictionary. */
static bool renumber(Task *task, const Column *part, Dictionary *all, double *values) {
    const Names *levels = part->levels;
    double *number = NEW(task, double, levels->count);
    for (size_t k = 0; k < levels->count && !failed(task); k++)
        number[k] = (double)dictionary_add(task, all, levels->items[k], strlen(levels->items[k]));
    if (failed(task)) return false;
    for (size_t i = 0; i < part->length; i++)
        if (!isnan(values[i])) values[i] = number[(uint32_t)values[i]];
    return true;
}

static bool match_levels(Task *task, const Column *const *parts, size_t count, Column *result) {
    if ((result->levels = retain(shared_levels(parts, count)))) return true;
    Dictionary all = {0};
    bool is_alphabetical = true;
    double *values = result->values;
    for (size_t k = 0; k < count; values += parts[k++]->length) {
        if (!parts[k]->levels) continue;
        if (!renumber(task, parts[k], &all, values)) return false;
        is_alphabetical = is_alphabetical && levels_are_alphabetical(parts[k]->levels);
    }
    if (is_alphabetical) return assign_sorted_levels(task, result, &all);
    return (result->levels = retain(names_new(task, all.items, all.count)));
}

Column *stack_columns(Task *task, const Column *const *parts, size_t count) {
    size_t length = 0;
    for (size_t k = 0; k < count; k++) length += parts[k]->length;
    const ColumnKind kind = common_kind(task, parts, count);
    Column *result = failed(task) ? NULL : column_new(task, kind, length);
    if (!result) return NULL;
    double *next = result->values;
    for (size_t k = 0; k < count; k++) {
        next = mempcpy(next, parts[k]->values, parts[k]->length * sizeof *next);
        if (!result->doubt && kind == COLUMN_FACTOR) result->doubt = retain(parts[k]->doubt);
    }
    return kind != COLUMN_FACTOR || match_levels(task, parts, count, result) ? result : NULL;
}

Column *join_columns(Task *task, const Column *const *parts, size_t count) {
    Column *result = stack_columns(task, parts, count);
    bool has_names = false;
    for (size_t k = 0; k < count; k++) has_names |= parts[k]->names != NULL;
    if (!result || !has_names) return result;
    const char **items = NEW(task, const char *, result->length);
    if (!items) return NULL;
    for (size_t k = 0, next = 0; k < count; k++)
        for (size_t i = 0; i < parts[k]->length; i++)
            items[next++] = parts[k]->names ? parts[k]->names->items[i] : "";
    return (result->names = retain(names_new(task, items, result->length))) ? result : NULL;
}

/* The names of one part along the side that grows; NULL if it has none. */
typedef struct Side {
    const Names *names;
    size_t length;
} Side;

/* NULL if no part has names. Otherwise those that have none get empty ones. */
static const Names *stack_names(Task *task, const Side *sides, size_t count) {
    size_t length = 0;
    bool has_names = false;
    for (size_t k = 0; k < count; k++) {
        length += sides[k].length;
        has_names |= sides[k].names != NULL;
    }
    const char **items = has_names ? NEW(task, const char *, length) : NULL, **next = items;
    for (size_t k = 0; items && k < count; k++)
        for (size_t i = 0; i < sides[k].length; i++)
            *next++ = sides[k].names ? sides[k].names->items[i] : "";
    return items ? names_new(task, items, length) : NULL;
}

/* Rows that had no tag are new: each has its own origin and group, and they share a stratum. */
static Column *stack_tags(Task *task, const Frame *const *parts, size_t count, Tag tag,
                          size_t rows) {
    double unused = -1;
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; parts[k]->tags[tag] && i < parts[k]->rows; i++)
            unused = fmax(unused, parts[k]->tags[tag]->values[i] + 1);
    Column *result = unused < 0 ? NULL : column_new(task, COLUMN_NUMBER, rows);
    for (size_t k = 0, row = 0; result && k < count; k++)
        for (size_t i = 0; i < parts[k]->rows; i++) {
            const Column *tags = parts[k]->tags[tag];
            result->values[row++] = tags ? tags->values[i] : tag == TAG_STRATUM ? unused : unused++;
        }
    return result;
}

static const Column *matching_column(Task *task, const Frame *frame, size_t number,
                                     const Frame *other, size_t j) {
    const char *name = other->names->items[j];
    if (j < frame->count && strcmp(frame->names->items[j], name) == 0) return frame->columns[j];
    const Column *column = frame_find(frame, name);
    if (!column)
        fail(task, "frame %zu has no column '%s'%s", number, name,
             did_you_mean(task, name, frame->names->items, frame->count));
    return column;
}

static bool stack_frame_columns(Task *task, const Frame *const *parts, size_t count,
                                FrameBuilder *builder) {
    const Frame *first = parts[0];
    const Column **columns = NEW(task, const Column *, count);
    for (size_t k = 1; k < count; k++)
        for (size_t j = 0; parts[k]->count > first->count && j < parts[k]->count; j++)
            if (!matching_column(task, first, 1, parts[k], j)) return false;
    for (size_t j = 0; j < first->count && !failed(task); j++) {
        for (size_t k = 0; k < count; k++)
            if (!(columns[k] = matching_column(task, parts[k], k + 1, first, j))) return false;
        const Column *column = stack_columns(task, columns, count);
        if (!column) return fail_within(task, "column '%s'", first->names->items[j]);
        builder_add(task, builder, first->names->items[j], column);
    }
    return !failed(task);
}

Frame *stack_frames(Task *task, const Frame *const *parts, size_t count) {
    Column *tags[TAG_COUNT];
    FrameBuilder builder = {.tags = tags};
    Side *sides = NEW(task, Side, count);
    if (!sides) return NULL;
    for (size_t k = 0; k < count; k++) {
        sides[k] = (Side){parts[k]->row_names, parts[k]->rows};
        builder.rows += parts[k]->rows;
    }
    if (!stack_frame_columns(task, parts, count, &builder)) return NULL;
    builder.row_names = stack_names(task, sides, count);
    for (Tag tag = 0; tag < TAG_COUNT; tag++)
        tags[tag] = stack_tags(task, parts, count, tag, builder.rows);
    return builder_finish(task, &builder);
}

/* The names along the side that does not grow are those of the first part that has any. */
static const Names *common_names(Task *task, const Matrix *const *parts, size_t count, bool down) {
    const Names *common = NULL;
    for (size_t k = 0; k < count; k++) {
        const Names *names = down ? parts[k]->column_names : parts[k]->row_names;
        if (!common) common = names;
        if (names && !same_names(common, names))
            warning(task, "the %s names differ; values are matched by position, not by name",
                    down ? "column" : "row");
    }
    return common;
}

Matrix *stack_matrices(Task *task, const Matrix *const *parts, size_t count, Stacking stacking) {
    const bool down = stacking == DOWNWARDS;
    Side *sides = NEW(task, Side, count);
    if (!sides) return NULL;
    size_t length = 0;
    for (size_t k = 0; k < count; length += sides[k++].length)
        sides[k] = down ? (Side){parts[k]->row_names, parts[k]->rows}
                        : (Side){parts[k]->column_names, parts[k]->columns};
    Matrix *result =
        matrix_new(task, down ? length : parts[0]->rows, down ? parts[0]->columns : length);
    for (size_t k = 0, start = 0; result && k < count; start += sides[k++].length)
        dense_assign(dense_block(matrix_view(result), down ? start : 0, down ? 0 : start,
                                 parts[k]->rows, parts[k]->columns),
                     matrix_view(parts[k]));
    const Names *along = stack_names(task, sides, count);
    const Names *across = common_names(task, parts, count, down);
    return failed(task) ? NULL : matrix_named(result, down ? along : across, down ? across : along);
}
