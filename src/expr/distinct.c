/* Finding the distinct values of a column, by hashing. */
#include <string.h>

#include "expr/factors.h"

enum { LOOK_AHEAD = 16 };

typedef struct Entry {
    uint64_t key;
    uint32_t number; /* from 1; 0 marks an empty entry */
} Entry;

/* Open addressing, kept at most half full. */
typedef struct NumberSet {
    Entry *entries;
    int bits;
    size_t count;
} NumberSet;

/* Every NaN has one key, and −0 that of 0. */
static uint64_t key_of(double value) {
    const double canonical = isnan(value) ? NAN : value + 0.0;
    uint64_t key;
    memcpy(&key, &canonical, sizeof key);
    return key;
}

static size_t home_of(const NumberSet *set, uint64_t key) {
    return (key ^ key >> 32) * 0x9e3779b97f4a7c15 >> (64 - set->bits);
}

static Entry *find_entry(const NumberSet *set, uint64_t key) {
    const size_t mask = ((size_t)1 << set->bits) - 1;
    size_t i = home_of(set, key);
    while (set->entries[i].number && set->entries[i].key != key) i = (i + 1) & mask;
    return &set->entries[i];
}

static bool resize(Task *task, NumberSet *set, int bits) {
    const NumberSet larger = {NEW_ZEROS(task, Entry, (size_t)1 << bits), bits, set->count};
    if (!larger.entries) return false;
    for (size_t i = 0; set->entries && i < (size_t)1 << set->bits; i++)
        if (set->entries[i].number) *find_entry(&larger, set->entries[i].key) = set->entries[i];
    *set = larger;
    return true;
}

uint32_t *distinct_rows(Task *task, const Column *x, uint32_t *groups, size_t *count) {
    uint32_t *rows = NEW(task, uint32_t, x->length);
    const Arena mark = task_mark(task);
    NumberSet set = {0};
    if (!rows || !resize(task, &set, 7)) return NULL;
    for (size_t i = 0; i < x->length; i++) {
        if (set.count >> (set.bits - 1) && !resize(task, &set, set.bits + 2)) return NULL;
        if (i + LOOK_AHEAD < x->length)
            __builtin_prefetch(&set.entries[home_of(&set, key_of(x->values[i + LOOK_AHEAD]))]);
        const uint64_t key = key_of(x->values[i]);
        Entry *entry = find_entry(&set, key);
        if (!entry->number) {
            rows[set.count++] = (uint32_t)i;
            *entry = (Entry){key, (uint32_t)set.count};
        }
        if (groups) groups[i] = entry->number - 1;
    }
    task_rewind(task, mark);
    *count = set.count;
    return rows;
}
