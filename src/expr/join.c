#include "expr/join.h"

#include "expr/groups.h"
#include "expr/stack.h"
#include "frame/builder.h"

/* The keys of x's rows and then of y's are grouped together, so the members of a group are some
 * rows of x followed by the rows of y that match them. */
typedef struct Join {
    JoinSide x, y;
    const Frame *keys;
    Groups groups;
    size_t count;
    uint32_t *x_rows, *y_rows, *key_rows; /* NULL while counting */
    bool has_rows_of_y_alone;
} Join;

static const Column *require_key(Task *task, JoinSide side, const char *which, size_t j) {
    const Column *column =
        failed(task) ? NULL : frame_require(task, side.frame, side.keys->items[j]);
    if (!column) fail_within(task, "in '%s'", which);
    return column;
}

static Frame *stacked_keys(Task *task, JoinSide x, JoinSide y) {
    FrameBuilder builder = {.rows = x.frame->rows + y.frame->rows};
    for (size_t j = 0; j < x.keys->count; j++) {
        const Column *parts[2];
        if (!(parts[0] = require_key(task, x, "x", j)) ||
            !(parts[1] = require_key(task, y, "y", j)))
            return NULL;
        const Column *column = stack_columns(task, parts, 2);
        if (!column) fail_within(task, "column '%s'", x.keys->items[j]);
        if (!builder_add(task, &builder, x.keys->items[j], column)) return NULL;
    }
    return builder_finish(task, &builder);
}

static bool has_missing_key(const Frame *keys, size_t row) {
    for (size_t j = 0; j < keys->count; j++)
        if (isnan(keys->columns[j]->values[row])) return true;
    return false;
}

/* Rows are numbered as in the stacked keys. */
static void add_pair(Join *join, uint32_t x_row, uint32_t y_row) {
    const size_t place = join->count++;
    if (!join->x_rows) return;
    join->x_rows[place] = x_row;
    join->y_rows[place] = y_row == NO_ROW ? NO_ROW : y_row - (uint32_t)join->x.frame->rows;
    join->key_rows[place] = x_row == NO_ROW ? y_row : x_row;
    join->has_rows_of_y_alone |= x_row == NO_ROW;
}

static void pair_group(Join *join, const uint32_t *members, size_t size, bool may_be_missing) {
    size_t in_x = 0;
    while (in_x < size && members[in_x] < join->x.frame->rows) in_x++;
    if (in_x == 0 || in_x == size || (may_be_missing && has_missing_key(join->keys, members[0]))) {
        for (size_t i = 0; join->x.keeps_unmatched && i < in_x; i++)
            add_pair(join, members[i], NO_ROW);
        for (size_t k = in_x; join->y.keeps_unmatched && k < size; k++)
            add_pair(join, NO_ROW, members[k]);
    } else if (!join->x_rows) {
        join->count += in_x * (size - in_x);
    } else {
        for (size_t i = 0; i < in_x; i++)
            for (size_t k = in_x; k < size; k++) add_pair(join, members[i], members[k]);
    }
}

static void pair_groups(Join *join) {
    const Groups *groups = &join->groups;
    bool may_be_missing = false;
    for (size_t j = 0; j < join->keys->count; j++)
        may_be_missing |= count_missing(join->keys->columns[j]->values, join->keys->rows) > 0;
    join->count = 0;
    for (size_t g = 0; g < groups->count; g++)
        pair_group(join, groups->members + groups->starts[g], group_size(groups, g),
                   may_be_missing);
}

static bool pair_rows(Task *task, Join *join) {
    pair_groups(join);
    if (join->count > MAX_LENGTH)
        return fail(task, "the keys repeat so often that the result would have %zu rows",
                    join->count);
    join->x_rows = NEW(task, uint32_t, join->count);
    join->y_rows = NEW(task, uint32_t, join->count);
    join->key_rows = NEW(task, uint32_t, join->count);
    if (!failed(task)) pair_groups(join);
    return !failed(task);
}

/* The given rows of the columns that are not keys. */
static Frame *other_columns(Task *task, JoinSide side, const uint32_t *rows, size_t count) {
    const Frame *frame = side.frame;
    FrameBuilder builder = builder_like(frame);
    for (size_t j = 0; j < frame->count; j++)
        if (names_find(side.keys, frame->names->items[j]) == NOT_FOUND)
            builder_add(task, &builder, frame->names->items[j], frame->columns[j]);
    const Frame *others = builder_finish(task, &builder);
    return others ? frame_rows(task, others, rows, count) : NULL;
}

static void add_columns(Task *task, FrameBuilder *builder, const Frame *from, const Frame *rival,
                        const char *suffix) {
    for (size_t j = 0; j < from->count; j++) {
        const char *name = from->names->items[j];
        if (rival && frame_find(rival, name)) name = text_format(task, "%s%s", name, suffix);
        builder_add(task, builder, name, from->columns[j]);
    }
}

Frame *join_frames(Task *task, JoinSide x, JoinSide y) {
    Join join = {x, y, .keys = stacked_keys(task, x, y)};
    if (!join.keys || !group_rows(task, join.keys, &join.groups) || !pair_rows(task, &join))
        return NULL;
    const Frame *keys = frame_rows(task, join.keys, join.key_rows, join.count);
    const Frame *left = other_columns(task, x, join.x_rows, join.count);
    const Frame *right = other_columns(task, y, join.y_rows, join.count);
    if (failed(task)) return NULL;
    FrameBuilder builder = builder_like(left);
    if (join.has_rows_of_y_alone) builder.tags = NULL;
    add_columns(task, &builder, keys, NULL, "");
    add_columns(task, &builder, left, right, ".x");
    add_columns(task, &builder, right, x.frame, ".y");
    return builder_finish(task, &builder);
}
