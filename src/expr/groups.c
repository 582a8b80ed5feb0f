#include "expr/groups.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "expr/factors.h"
#include "frame/builder.h"

enum { SLOTS_PER_ROW = 4, ROWS_PER_ITEM = 1 << 15, MOST_COMBINATIONS = 10000000 };

/* The range of the values that are not missing, or infinity unless they are all whole. */
VECTORISED_EXACT static double whole_range(const double *x, size_t count, double *least) {
    double low = INFINITY, high = -INFINITY, fractions = 0;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : fractions)
    for (size_t i = 0; i < count; i++) {
        low = x[i] < low ? x[i] : low;
        high = x[i] > high ? x[i] : high;
        fractions += x[i] > floor(x[i]) ? 1 : 0;
    }
    *least = low;
    return fractions == 0 && isfinite(high - low) ? high - low : INFINITY;
}

/* Whole numbers in a short range, such as levels, index a table directly. */
static size_t rank_directly(Task *task, const Column *x, double least, size_t span,
                            uint32_t *ranks) {
    uint32_t *rank_of = NEW_ZEROS(task, uint32_t, span + 1), count = 0;
    if (!rank_of) return 0;
    for (size_t i = 0; i < x->length; i++) {
        ranks[i] = isnan(x->values[i]) ? (uint32_t)span : (uint32_t)(x->values[i] - least);
        rank_of[ranks[i]] = 1;
    }
    for (size_t slot = 0; slot <= span; slot++) {
        const uint32_t is_used = rank_of[slot];
        rank_of[slot] = count;
        count += is_used;
    }
    for (size_t i = 0; i < x->length; i++) ranks[i] = rank_of[ranks[i]];
    return count;
}

static size_t rank_by_hashing(Task *task, const Column *x, uint32_t *ranks) {
    size_t count = 0;
    uint32_t *rows = distinct_rows(task, x, ranks, &count);
    uint32_t *rank_of = NEW(task, uint32_t, count);
    if (failed(task) || !sort_rows(task, x->values, rows, count, ASCENDING)) return 0;
    for (size_t k = 0; k < count; k++) rank_of[ranks[rows[k]]] = (uint32_t)k;
    for (size_t i = 0; i < x->length; i++) ranks[i] = rank_of[ranks[i]];
    return count;
}

/* Numbers the distinct values in rising order, and returns how many there are. */
static size_t rank_values(Task *task, const Column *x, uint32_t *ranks) {
    const Arena mark = task_mark(task);
    double least;
    const double range = whole_range(x->values, x->length, &least);
    const size_t count = range < (double)min_size(SLOTS_PER_ROW * x->length, MAX_LENGTH)
                             ? rank_directly(task, x, least, (size_t)range + 1, ranks)
                             : rank_by_hashing(task, x, ranks);
    task_rewind(task, mark);
    return count;
}

/* Splits the groups by one more key, by ranking the pairs (group, key) as single numbers. */
static bool refine(Task *task, Groups *groups, const Column *key) {
    const Arena mark = task_mark(task);
    uint32_t *ranks = NEW(task, uint32_t, key->length);
    const Column pairs = {.length = key->length, .values = NEW(task, double, key->length)};
    const double count = failed(task) ? 0 : (double)rank_values(task, key, ranks);
    if (count * (double)groups->count > 0x1p53)
        fail(task, "the keys have too many distinct values");
    if (failed(task)) return false;
    for (size_t i = 0; i < key->length; i++) pairs.values[i] = groups->of_row[i] * count + ranks[i];
    groups->count = rank_values(task, &pairs, groups->of_row);
    task_rewind(task, mark);
    return !failed(task);
}

/* A counting sort. While it runs, starts[g + 1] is where the next member of g goes. */
static bool list_members(Task *task, Groups *groups, size_t rows) {
    uint32_t *starts = groups->starts = NEW_ZEROS(task, uint32_t, groups->count + 2);
    uint32_t *members = groups->members = NEW(task, uint32_t, rows);
    if (failed(task)) return false;
    for (size_t i = 0; i < rows; i++) starts[groups->of_row[i] + 2]++;
    for (size_t g = 2; g <= groups->count; g++) starts[g] += starts[g - 1];
    for (size_t i = 0; i < rows; i++) members[starts[groups->of_row[i] + 1]++] = (uint32_t)i;
    return true;
}

bool group_rows(Task *task, const Frame *keys, Groups *groups) {
    *groups = (Groups){.count = keys->rows > 0, .of_row = NEW_ZEROS(task, uint32_t, keys->rows)};
    if (groups->of_row && keys->count)
        groups->count = rank_values(task, keys->columns[0], groups->of_row);
    for (size_t j = 1; j < keys->count && !failed(task); j++)
        refine(task, groups, keys->columns[j]);
    return !failed(task) && list_members(task, groups, keys->rows);
}

static uint32_t *first_members(Task *task, const Groups *groups) {
    uint32_t *rows = NEW(task, uint32_t, groups->count);
    for (size_t g = 0; rows && g < groups->count; g++) rows[g] = groups->members[groups->starts[g]];
    return rows;
}

Frame *group_keys(Task *task, const Frame *keys, const Groups *groups) {
    const Frame bare = {keys->rows, keys->count, keys->names, keys->columns, NULL, {NULL}};
    const uint32_t *rows = first_members(task, groups);
    return rows ? frame_rows(task, &bare, rows, groups->count) : NULL;
}

typedef struct Summarizing {
    const Groups *groups;
    const double *x;
    Summary summary;
    bool skip_na;
    size_t groups_per_item;
    double *results;
} Summarizing;

static bool summarize_item(Task *task, size_t index, void *context) {
    const Summarizing *job = context;
    const Groups *groups = job->groups;
    const size_t first = index * job->groups_per_item;
    const size_t end = min_size(first + job->groups_per_item, groups->count);
    const size_t offset = groups->starts[first], count = groups->starts[end] - offset;
    double *values = NEW(task, double, count);
    if (!values) return false;
    gather_numbers(values, job->x, groups->members + offset, count);
    for (size_t g = first; g < end; values += group_size(groups, g++)) {
        const size_t size = group_size(groups, g);
        if (job->summary == SUMMARY_NONE)
            job->results[g] = (double)(job->skip_na ? size - count_missing(values, size) : size);
        else
            job->results[g] = summarize_numbers(task, job->summary, values, size, job->skip_na);
    }
    return !failed(task);
}

Column *summarize_groups(Task *task, const Groups *groups, const Column *x, Summary summary,
                         bool skip_na) {
    Column *result = column_new(task, COLUMN_NUMBER, groups->count);
    if (!result) return NULL;
    const size_t per_item = max_size(1, groups->count / (1 + x->length / ROWS_PER_ITEM));
    Summarizing job = {groups, x->values, summary, skip_na, per_item, result->values};
    const size_t items = block_count(groups->count, per_item);
    return parallel_for(task, items, summarize_item, &job) ? result : NULL;
}

/* The values that a table lists for one key, in order, and in `ranks` each row's place among them.
 * Levels are listed even if they do not occur. */
static Column *list_values(Task *task, const Column *key, uint32_t *ranks) {
    const bool is_factor = key->kind == COLUMN_FACTOR;
    const size_t count = is_factor
                             ? key->levels->count + (count_missing(key->values, key->length) > 0)
                             : rank_values(task, key, ranks);
    Column *values = failed(task) ? NULL : column_new(task, key->kind, count);
    if (!values) return NULL;
    values->levels = retain(key->levels);
    for (size_t k = 0; is_factor && k < count; k++) values->values[k] = (double)k;
    for (size_t i = 0; i < key->length; i++) {
        const double value = key->values[i];
        if (is_factor) ranks[i] = (uint32_t)(isnan(value) ? (double)count - 1 : value);
        values->values[ranks[i]] = value;
    }
    return values;
}

/* Cells are numbered with the last key changing fastest. */
static Column *count_cells(Task *task, const Frame *keys, Column **values) {
    uint32_t *cell = NEW_ZEROS(task, uint32_t, keys->rows),
             *ranks = NEW(task, uint32_t, keys->rows);
    size_t cells = 1;
    for (size_t j = 0; j < keys->count && !failed(task); j++) {
        if (!(values[j] = list_values(task, keys->columns[j], ranks))) return NULL;
        const uint32_t count = (uint32_t)values[j]->length;
        if ((cells *= count) > max_size(MOST_COMBINATIONS, keys->rows))
            fail(task,
                 "there are over %d combinations (aggregate with \"count\" lists only those "
                 "that occur)",
                 MOST_COMBINATIONS);
        for (size_t i = 0; i < keys->rows; i++) cell[i] = cell[i] * count + ranks[i];
    }
    Column *counts = failed(task) ? NULL : column_new(task, COLUMN_NUMBER, cells);
    for (size_t c = 0; counts && c < cells; c++) counts->values[c] = 0;
    for (size_t i = 0; counts && i < keys->rows; i++) counts->values[cell[i]]++;
    return counts;
}

static const char *heading(Task *task, const Column *values, size_t k) {
    if (isnan(values->values[k])) return "<NA>";
    if (values->kind == COLUMN_FACTOR) return column_text(values, k);
    return value_label(task, values->kind, values->values[k]);
}

Frame *count_combinations(Task *task, const Frame *keys, bool wide) {
    Column **values = NEW(task, Column *, keys->count);
    const Column *counts = values ? count_cells(task, keys, values) : NULL;
    if (!counts) return NULL;
    const size_t down = keys->count - wide, across = wide ? values[down]->length : 1;
    FrameBuilder builder = {.rows = counts->length / max_size(across, 1)};
    uint32_t *rows = NEW(task, uint32_t, builder.rows);
    for (size_t j = 0, run = builder.rows; j < down && !failed(task); j++) {
        run /= max_size(values[j]->length, 1);
        for (size_t i = 0; i < builder.rows; i++) rows[i] = (uint32_t)(i / run % values[j]->length);
        builder_add(task, &builder, keys->names->items[j],
                    column_rows(task, values[j], rows, builder.rows));
    }
    for (size_t k = 0; k < across && !failed(task); k++) {
        for (size_t i = 0; i < builder.rows; i++) rows[i] = (uint32_t)(i * across + k);
        builder_add(task, &builder, wide ? heading(task, values[down], k) : "count",
                    column_rows(task, counts, rows, builder.rows));
    }
    return builder_finish(task, &builder);
}
