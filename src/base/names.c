#include "base/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 64, LONGEST_LIST = 6 };

Names *names_new(Task *task, const char *const *items, size_t count) {
    size_t bytes = sizeof(Names) + count * sizeof(char *);
    for (size_t i = 0; i < count; i++) bytes += strlen(items[i]) + 1;
    Names *names = object_new(task, 1, bytes, NULL);
    if (!names) return NULL;
    *names = (Names){.count = count, .items = (const char **)(names + 1)};
    char *text = (char *)(names->items + count);
    for (size_t i = 0; i < count; i++) {
        names->items[i] = text;
        text = stpcpy(text, items[i]) + 1;
    }
    return names;
}

size_t names_find(const Names *names, const char *name) {
    for (size_t i = 0; names && i < names->count; i++)
        if (strcmp(names->items[i], name) == 0) return i;
    return NOT_FOUND;
}

bool same_names(const Names *a, const Names *b) {
    if (a->count != b->count) return false;
    for (size_t i = 0; a != b && i < a->count; i++)
        if (strcmp(a->items[i], b->items[i]) != 0) return false;
    return true;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Edits that turn a into b, ignoring case; swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t m = strlen(a), n = strlen(b);
    if (m > LONGEST_COMPARED || n > LONGEST_COMPARED) return SIZE_MAX;
    unsigned char edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= m; i++) edits[i][0] = (unsigned char)i;
    for (size_t j = 0; j <= n; j++) edits[0][j] = (unsigned char)j;
    for (size_t i = 1; i <= m; i++)
        for (size_t j = 1; j <= n; j++) {
            size_t least = min_size(edits[i - 1][j], edits[i][j - 1]) + 1;
            least = min_size(least, edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                least = min_size(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = (unsigned char)least;
        }
    return edits[m][n];
}

const char *did_you_mean(Task *task, const char *name, const char *const *items, size_t count) {
    const size_t length = strlen(name);
    const char *nearest = NULL;
    size_t bound = length <= 1 ? 1 : 2 + length / 4;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(name, items[i]);
        const size_t shorter = min_size(length, strlen(items[i]));
        if (shorter >= 3 && strncasecmp(name, items[i], shorter) == 0)
            distance = min_size(distance, shorter == 3 ? 1 + length / 4 : 2);
        if (distance < bound) {
            bound = distance;
            nearest = items[i];
        }
    }
    const char *hint = nearest ? text_format(task, " (did you mean '%s'?)", nearest) : NULL;
    return hint ? hint : "";
}

const char *quoted_list(Task *task, const char *const *items, size_t count) {
    const size_t shown = min_size(count, LONGEST_LIST);
    const char *list = "";
    for (size_t i = 0; list && i < shown; i++)
        list = text_format(task, "%s%s'%.60s'", list, i ? ", " : "", items[i]);
    if (list && shown < count) list = text_format(task, "%s and %zu more", list, count - shown);
    return list ? list : "";
}

char *text_format(Task *task, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = NEW(task, char, size);
    if (!text) return NULL;
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}
