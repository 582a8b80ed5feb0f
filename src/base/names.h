/* Lists of strings: column names, factor levels, options. */
#pragma once

#include "base/task.h"

/* An object (base/task.h). It never changes once it has been filled in, so it is shared freely. */
typedef struct Names {
    size_t count;
    const char **items;
} Names;

/* Copies the strings. */
Names *names_new(Task *task, const char *const *items, size_t count);

/* The first index of `name`, or NOT_FOUND. `names` may be NULL. */
size_t names_find(const Names *names, const char *name);

bool same_names(const Names *a, const Names *b);

/* " (did you mean 'smokeN'?)" for the item nearest in spelling, or "" when none is near. */
const char *did_you_mean(Task *task, const char *name, const char *const *items, size_t count);

/* "'a', 'b', 'c' and 4 more", for a message. */
const char *quoted_list(Task *task, const char *const *items, size_t count);

/* The ending of a noun that follows this number in a message. */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* sprintf into the task's arena; NULL on failure. */
char *text_format(Task *task, const char *format, ...) PRINTF_LIKE(2, 3);
