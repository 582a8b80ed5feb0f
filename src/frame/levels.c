#include "frame/levels.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

typedef struct DictionarySlot {
    uint32_t hash;
    uint32_t number; /* from 1; 0 marks an empty slot */
    size_t length;
} Slot;

/* A byte that is not UTF-8 stands for itself. */
static int32_t next_folded(const char **text) {
    const unsigned char byte = (unsigned char)**text;
    int32_t point = byte;
    const ptrdiff_t size = byte < 0x80 ? 0 : utf8proc_iterate((const uint8_t *)*text, -1, &point);
    *text += size > 0 ? size : 1;
    if (size > 0) return utf8proc_tolower(point);
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

int compare_text(const char *a, const char *b) {
    size_t shared = 0;
    while (a[shared] == b[shared] && a[shared] && (unsigned char)a[shared] < 0x80) shared++;
    for (const char *left = a + shared, *right = b + shared;;) {
        const int32_t x = next_folded(&left), y = next_folded(&right);
        if (x != y) return x < y ? -1 : 1;
        if (x == 0) return strcmp(b, a);
    }
}

/* FNV-1a */
static uint32_t hash_text(const char *text, size_t length) {
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)text[i]) * 16777619;
    return hash;
}

static Slot *find_slot(const Dictionary *dictionary, const char *text, size_t length,
                       uint32_t hash) {
    const size_t mask = dictionary->slot_count - 1;
    for (size_t i = hash & mask;; i = (i + 1) & mask) {
        Slot *slot = &dictionary->slots[i];
        if (!slot->number) return slot;
        if (slot->hash == hash && slot->length == length &&
            memcmp(dictionary->items[slot->number - 1], text, length) == 0)
            return slot;
    }
}

/* The table is kept at most half full. */
static bool grow(Task *task, Dictionary *dictionary) {
    Dictionary larger = {.count = dictionary->count};
    larger.slot_count = max_size(16, 2 * dictionary->slot_count);
    larger.slots = NEW_ZEROS(task, Slot, larger.slot_count);
    larger.items = NEW(task, const char *, larger.slot_count / 2);
    if (failed(task)) return false;
    for (size_t i = 0; i < dictionary->count; i++) larger.items[i] = dictionary->items[i];
    for (size_t i = 0; i < dictionary->slot_count; i++) {
        const Slot old = dictionary->slots[i];
        if (old.number)
            *find_slot(&larger, larger.items[old.number - 1], old.length, old.hash) = old;
    }
    *dictionary = larger;
    return true;
}

size_t dictionary_add(Task *task, Dictionary *dictionary, const char *text, size_t length) {
    if (2 * dictionary->count == dictionary->slot_count && !grow(task, dictionary))
        return NOT_FOUND;
    const uint32_t hash = hash_text(text, length);
    Slot *slot = find_slot(dictionary, text, length, hash);
    if (!slot->number) {
        char *copy = NEW(task, char, length + 1);
        if (!copy) return NOT_FOUND;
        *(char *)mempcpy(copy, text, length) = '\0';
        dictionary->items[dictionary->count++] = copy;
        *slot = (Slot){hash, (uint32_t)dictionary->count, length};
    }
    return slot->number - 1;
}

size_t dictionary_find(const Dictionary *dictionary, const char *text, size_t length) {
    if (!dictionary->count) return NOT_FOUND;
    const uint32_t number = find_slot(dictionary, text, length, hash_text(text, length))->number;
    return number ? number - 1 : NOT_FOUND;
}

typedef struct Level {
    uint64_t start; /* decides most comparisons without a look at the text */
    const char *text;
    size_t number;
} Level;

/* The first eight folded characters, a byte each. They end at any that a byte cannot hold. */
static uint64_t folded_start(const char *text) {
    uint64_t start = 0;
    for (int shift = 56; shift >= 0 && *text; shift -= 8) {
        const int32_t point = next_folded(&text);
        start |= (uint64_t)(point < UINT8_MAX ? point : UINT8_MAX) << shift;
        if (point >= UINT8_MAX) break;
    }
    return start;
}

static int compare_levels(const void *a, const void *b) {
    const Level *left = a, *right = b;
    if (left->start != right->start) return left->start < right->start ? -1 : 1;
    return compare_text(left->text, right->text);
}

bool assign_sorted_levels(Task *task, Column *column, const Dictionary *dictionary) {
    const size_t count = dictionary->count;
    Level *levels = NEW(task, Level, count);
    const char **sorted = NEW(task, const char *, count);
    double *code = NEW(task, double, count);
    if (failed(task)) return false;
    for (size_t i = 0; i < count; i++)
        levels[i] = (Level){folded_start(dictionary->items[i]), dictionary->items[i], i};
    qsort(levels, count, sizeof *levels, compare_levels);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = levels[i].text;
        code[levels[i].number] = (double)i;
    }
    for (size_t i = 0; i < column->length; i++)
        if (!isnan(column->values[i])) column->values[i] = code[(size_t)column->values[i]];
    column->kind = COLUMN_FACTOR;
    column->levels = retain(names_new(task, sorted, count));
    return column->levels;
}

Column *column_of_text(Task *task, const char *const *items, size_t length) {
    Column *column = column_new(task, COLUMN_FACTOR, length);
    if (!column) return NULL;
    Dictionary dictionary = {0};
    for (size_t i = 0; i < length && !failed(task); i++)
        column->values[i] =
            items[i] ? (double)dictionary_add(task, &dictionary, items[i], strlen(items[i])) : NAN;
    return !failed(task) && assign_sorted_levels(task, column, &dictionary) ? column : NULL;
}
