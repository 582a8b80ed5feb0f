#include "expr/subscripts.h"

#include <string.h>

#include "expr/factors.h"

static bool select_by_mask(Task *task, const Column *mask, size_t length, Selection *selection) {
    if (mask->length != length)
        return fail(task, "the mask has %zu elements, but the vector has %zu", mask->length,
                    length);
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        selection->rows[count] = isnan(mask->values[i]) ? NO_ROW : (uint32_t)i;
        count += mask->values[i] != 0;
    }
    selection->count = count;
    return true;
}

static bool refuse_name(Task *task, const Names *names, const char *name) {
    if (!names) return fail(task, "no element '%.60s': the vector has no names or methods", name);
    return fail(task, "no element '%.60s' in the vector%s", name,
                did_you_mean(task, name, names->items, names->count));
}

static bool select_by_name(Task *task, const Column *index, const Names *names,
                           Selection *selection) {
    /* Each name is looked for once, and then stands here as its position from 1. */
    uint32_t *found = NEW_ZEROS(task, uint32_t, index->levels->count);
    for (size_t i = 0; found && i < index->length; i++) {
        const char *name = column_text(index, i);
        if (!name) return fail(task, "element %zu of the index is NA", i + 1);
        uint32_t *position = &found[(size_t)index->values[i]];
        if (!*position) *position = (uint32_t)(names_find(names, name) + 1);
        if (!*position) return refuse_name(task, names, name);
        selection->rows[i] = *position - 1;
    }
    return found;
}

static bool refuse_position(Task *task, double position, size_t length) {
    if (isnan(position)) return fail(task, "an index cannot be NA");
    if (position == 0) return fail(task, "index 0 is out of range: indexes start at 1");
    if (position != floor(position))
        return fail(task, "index %.15g is not a whole number", position);
    if (fabs(position) <= (double)length)
        return fail(task, "positive and negative indexes cannot be mixed");
    return fail(task, "index %.15g is out of range: the vector has %zu element%s", position, length,
                plural(length));
}

static bool select_by_position(Task *task, const Column *index, double sign, size_t length,
                               Selection *selection) {
    for (size_t i = 0; i < index->length; i++) {
        const double position = sign * index->values[i];
        if (!(position >= 1 && position <= (double)length) || position != (uint32_t)position)
            return refuse_position(task, index->values[i], length);
        selection->rows[i] = (uint32_t)position - 1;
    }
    return true;
}

static bool invert_selection(Task *task, size_t length, Selection *selection) {
    uint32_t *rows = NEW_ZEROS(task, uint32_t, length);
    if (!rows) return false;
    for (size_t i = 0; i < selection->count; i++) rows[selection->rows[i]] = NO_ROW;
    *selection = (Selection){rows, 0};
    for (size_t i = 0; i < length; i++)
        if (rows[i] != NO_ROW) rows[selection->count++] = (uint32_t)i;
    return true;
}

bool select_elements(Task *task, const Column *index, size_t length, const Names *names,
                     Selection *selection) {
    *selection = (Selection){NEW(task, uint32_t, index->length), index->length};
    if (!selection->rows) return false;
    if (index->kind == COLUMN_BOOLEAN) return select_by_mask(task, index, length, selection);
    if (index->kind == COLUMN_FACTOR) return select_by_name(task, index, names, selection);
    const bool excludes = index->length && index->values[0] < 0;
    return select_by_position(task, index, excludes ? -1 : 1, length, selection) &&
           (!excludes || invert_selection(task, length, selection));
}

Column *column_of_positions(Task *task, const uint32_t *rows, size_t count) {
    Column *positions = column_new(task, COLUMN_NUMBER, count);
    for (size_t i = 0; positions && i < count; i++) positions->values[i] = rows[i] + 1.0;
    return positions;
}

static bool has_values(const Column *column) {
    for (size_t i = 0; i < column->length; i++)
        if (!isnan(column->values[i])) return true;
    return false;
}

/* A number may stand for a level that spells it, as in factor(cyl). */
static const Column *as_existing_levels(Task *task, const Column *value, const Names *levels) {
    size_t unmatched = 0;
    const Column *coded = factor_with_levels(task, value, levels, &unmatched);
    if (unmatched)
        fail(task, "cannot put %s in a vector of text (use as_number to make it numbers)",
             value->kind == COLUMN_BOOLEAN ? "true or false" : "a number");
    return failed(task) ? NULL : coded;
}

static bool make_compatible(Task *task, const Column **target, const Column **value) {
    const bool into_text = (*target)->kind == COLUMN_FACTOR;
    if (into_text && (*value)->kind != COLUMN_FACTOR)
        return (*value = as_existing_levels(task, *value, (*target)->levels));
    if (!into_text && (*value)->kind == COLUMN_FACTOR && has_values(*target))
        return fail(task, "cannot put text in a vector of %s (use factor to make it text)",
                    (*target)->kind == COLUMN_BOOLEAN ? "booleans" : "numbers");
    return unite_kinds(task, target, value);
}

static void take_contents(Column *column, const Column *from) {
    const Column old = *column;
    column->kind = from->kind;
    column->values = retain(from->values);
    column->levels = retain(from->levels);
    release(old.values);
    release(old.levels);
}

bool assign_elements(Task *task, Column *column, Selection selection, const Column *value) {
    const size_t step = value->length != 1;
    if (step && value->length != selection.count)
        return fail(task, "cannot assign %zu values to %zu element%s", value->length,
                    selection.count, plural(selection.count));
    /* The snapshot keeps the values apart in v[order] = v. */
    if (!(value = column_snapshot(task, value)) || !column_writable(task, column)) return false;
    const Column *target = column;
    if (!make_compatible(task, &target, &value)) return false;
    take_contents(column, target);
    for (size_t i = 0; i < selection.count; i++)
        if (selection.rows[i] != NO_ROW)
            column->values[selection.rows[i]] = value->values[i * step];
    return true;
}
