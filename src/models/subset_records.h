/* The best subsets of each size that a search has found so far.
 *
 * Sums of squares are fractions of the response's. Two that differ only by rounding are tied, and
 * the subset with the earlier unit wins, so that of two equal columns the first is chosen. */
#pragma once

#include "base/task.h"

/* A set of units is an array of words, with a bit for each unit. */
typedef uint64_t Word;
enum { WORD_BITS = 64 };

static inline bool set_has(const Word *set, size_t unit) {
    return set[unit / WORD_BITS] >> (unit % WORD_BITS) & 1;
}

static inline void set_toggle(Word *set, size_t unit) {
    set[unit / WORD_BITS] ^= (Word)1 << (unit % WORD_BITS);
}

/* A criterion that ranks subsets of different sizes as (RSS + offset)·factor does. */
typedef struct SizeCost {
    double offset, factor;
} SizeCost;

/* What is sought. */
typedef struct Goal {
    size_t units, largest, nbest;
    const bool *wanted;    /* for each size up to `largest` */
    const SizeCost *costs; /* the same, if only the winner among the sizes matters; else NULL */
    double nothing;        /* a sum of squares below this is rounding */
} Goal;

typedef struct Records {
    const Goal *goal;
    size_t words; /* in a set */
    /* For each size: how many are held, and the RSS above which a subset is of no use. */
    size_t *count;
    double *limit;
    /* For each size and place, from the best. */
    double *rss;
    Word *sets;
    double best_score; /* under goal->costs */
} Records;

bool records_new(Task *task, const Goal *goal, Records *records);
void records_assign(Records *to, const Records *from);
void records_merge(Records *to, const Records *from);

void records_offer(Records *records, size_t size, double rss, const Word *set);

/* Whether a subset could gain a place if it has an RSS of at least `bound`, which is within the
 * limit, and is made of `held` and `more` of the units in `open`. */
bool records_have_place(const Records *records, size_t size, double bound, const Word *held,
                        const Word *open, size_t more);

/* How many subsets of the size are proved best, once the search has ended. */
size_t records_proved(const Records *records, size_t size);

static inline const Word *records_set(const Records *records, size_t size, size_t place) {
    return records->sets + (size * records->goal->nbest + place) * records->words;
}
