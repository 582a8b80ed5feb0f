/* Finds columns by name, in constant time however many there are. */
#pragma once

#include "frame/levels.h"

/* It grows in the task's arena. Start it as {.names = names}, which may be NULL. */
typedef struct Lookup {
    const Names *names;
    size_t searches;
    Dictionary distinct;
    size_t *position; /* for each item of the dictionary; NULL until that is worth making */
} Lookup;

/* The first with that name, or NOT_FOUND. */
size_t lookup_exact(Task *task, Lookup *lookup, const char *name);
/* The only one that differs from `name` in nothing but letter case, or NOT_FOUND. */
size_t lookup_any_case(const Lookup *lookup, const char *name);
/* Fails with "no column 'x' in `place`", and the nearest name. */
bool refuse_column(Task *task, const Lookup *lookup, const char *name, const char *place);
