/* Rows that agree in some key columns, and what is counted or summarised over them. */
#pragma once

#include "expr/summaries.h"
#include "frame/frame.h"

/* Groups are numbered in the order of their keys, the first key foremost. A missing value is a key
 * like any other, and comes last. All of it lives in the task's arena. */
typedef struct Groups {
    size_t count;
    uint32_t *of_row;
    /* Group g is members[starts[g]] to members[starts[g + 1] − 1], in rising order. */
    uint32_t *starts, *members;
} Groups;

/* By every column of `keys`. With none, all the rows are one group. */
bool group_rows(Task *task, const Frame *keys, Groups *groups);

static inline size_t group_size(const Groups *groups, size_t g) {
    return groups->starts[g + 1] - groups->starts[g];
}

/* The columns of `keys`, with a row for each group. */
Frame *group_keys(Task *task, const Frame *keys, const Groups *groups);

/* A value for each group. SUMMARY_NONE counts the values. */
Column *summarize_groups(Task *task, const Groups *groups, const Column *x, Summary summary,
                         bool skip_na);

/* Every combination of the keys' levels or values, and a column `count`. If `wide`, the last key's
 * values head a column of counts each. */
Frame *count_combinations(Task *task, const Frame *keys, bool wide);
