#include "expr/lookup.h"

#include <string.h>
#include <utf8proc.h>

/* Making the dictionary costs about as much as this many plain searches. */
enum { PLAIN_SEARCHES = 16 };

static bool index_names(Task *task, Lookup *lookup) {
    lookup->position = NEW(task, size_t, lookup->names->count);
    for (size_t j = 0; j < lookup->names->count && !failed(task); j++) {
        const char *name = lookup->names->items[j];
        const size_t fresh = lookup->distinct.count;
        if (dictionary_add(task, &lookup->distinct, name, strlen(name)) == fresh)
            lookup->position[fresh] = j;
    }
    return !failed(task);
}

size_t lookup_exact(Task *task, Lookup *lookup, const char *name) {
    if (!lookup->names || lookup->searches++ < PLAIN_SEARCHES)
        return names_find(lookup->names, name);
    if (!lookup->position && !index_names(task, lookup)) return NOT_FOUND;
    const size_t item = dictionary_find(&lookup->distinct, name, strlen(name));
    return item == NOT_FOUND ? NOT_FOUND : lookup->position[item];
}

static bool same_letters(const char *a, const char *b) {
    while (*a && *b) {
        int32_t x, y;
        const ptrdiff_t a_size = utf8proc_iterate((const uint8_t *)a, -1, &x);
        const ptrdiff_t b_size = utf8proc_iterate((const uint8_t *)b, -1, &y);
        if (a_size < 0 || b_size < 0 || utf8proc_tolower(x) != utf8proc_tolower(y)) return false;
        a += a_size;
        b += b_size;
    }
    return *a == *b;
}

size_t lookup_any_case(const Lookup *lookup, const char *name) {
    size_t found = NOT_FOUND;
    for (size_t j = 0; lookup->names && j < lookup->names->count; j++) {
        if (!same_letters(lookup->names->items[j], name)) continue;
        if (found != NOT_FOUND) return NOT_FOUND;
        found = j;
    }
    return found;
}

bool refuse_column(Task *task, const Lookup *lookup, const char *name, const char *place) {
    const Names *names = lookup->names;
    return fail(task, "no column '%s' in %s%s", name, place,
                names ? did_you_mean(task, name, names->items, names->count) : "");
}
