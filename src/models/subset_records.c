#include "models/subset_records.h"

#include <math.h>
#include <string.h>

#define TIE 1e-10

static size_t place_count(const Goal *goal) {
    return saturating_product(goal->largest + 1, goal->nbest);
}

bool records_new(Task *task, const Goal *goal, Records *records) {
    const size_t words = block_count(goal->units, WORD_BITS);
    *records = (Records){
        .goal = goal,
        .words = words,
        .count = NEW_ZEROS(task, size_t, goal->largest + 1),
        .limit = NEW(task, double, goal->largest + 1),
        .rss = NEW(task, double, place_count(goal)),
        .sets = NEW(task, Word, saturating_product(place_count(goal), words)),
        .best_score = INFINITY,
    };
    if (failed(task)) return false;
    for (size_t size = 0; size <= goal->largest; size++)
        records->limit[size] = goal->wanted[size] ? INFINITY : -INFINITY;
    return true;
}

void records_assign(Records *to, const Records *from) {
    const size_t sizes = from->goal->largest + 1, places = place_count(from->goal);
    memcpy(to->count, from->count, sizes * sizeof *to->count);
    memcpy(to->limit, from->limit, sizes * sizeof *to->limit);
    memcpy(to->rss, from->rss, places * sizeof *to->rss);
    memcpy(to->sets, from->sets, places * from->words * sizeof *to->sets);
    to->best_score = from->best_score;
}

static double *rss_of_size(const Records *records, size_t size) {
    return records->rss + size * records->goal->nbest;
}

static double rounding_of(const Records *records, double rss) {
    return TIE * fabs(rss) + records->goal->nothing;
}

/* Negative if the first unit that only one of the sets has is in `held`, or among the first `more`
 * of `open`; positive if it is in `other`. */
static int compare_sets(const Word *held, const Word *open, size_t more, const Word *other,
                        size_t words) {
    for (size_t w = 0; w < words; w++) {
        Word word = held[w];
        for (Word rest = more ? open[w] : 0; rest && more; rest &= rest - 1, more--)
            word |= rest & -rest;
        const Word differences = word ^ other[w];
        if (differences) return word & differences & -differences ? -1 : 1;
    }
    return 0;
}

static bool beats(const Records *records, size_t size, size_t place, double rss, const Word *held,
                  const Word *open, size_t more) {
    const double record = rss_of_size(records, size)[place];
    if (fabs(rss - record) > rounding_of(records, record)) return rss < record;
    return compare_sets(held, open, more, records_set(records, size, place), records->words) < 0;
}

bool records_have_place(const Records *records, size_t size, double bound, const Word *held,
                        const Word *open, size_t more) {
    const size_t last = records->goal->nbest - 1;
    return records->count[size] <= last || beats(records, size, last, bound, held, open, more);
}

static void limit_by_score(Records *records, double score) {
    const Goal *goal = records->goal;
    if (!(score < records->best_score)) return;
    records->best_score = score;
    for (size_t size = 0; size <= goal->largest; size++) {
        const double total = score / goal->costs[size].factor;
        const double limit = total + 8 * rounding_of(records, total) - goal->costs[size].offset;
        if (limit < records->limit[size]) records->limit[size] = limit;
    }
}

static void tighten_limits(Records *records, size_t size) {
    const Goal *goal = records->goal;
    const double *rss = rss_of_size(records, size);
    if (records->count[size] == goal->nbest) {
        const double worst = rss[goal->nbest - 1];
        records->limit[size] = worst + rounding_of(records, worst);
    }
    if (goal->costs)
        limit_by_score(records, (rss[0] + goal->costs[size].offset) * goal->costs[size].factor);
}

static bool is_held(const Records *records, size_t size, const Word *set) {
    for (size_t place = 0; place < records->count[size]; place++)
        if (!compare_sets(set, NULL, 0, records_set(records, size, place), records->words))
            return true;
    return false;
}

void records_offer(Records *records, size_t size, double rss, const Word *set) {
    if (!(rss <= records->limit[size])) return;
    const size_t nbest = records->goal->nbest, words = records->words;
    size_t place = records->count[size];
    while (place > 0 && beats(records, size, place - 1, rss, set, NULL, 0)) place--;
    if (place == nbest || is_held(records, size, set)) return;

    records->count[size] = min_size(records->count[size] + 1, nbest);
    const size_t moved = records->count[size] - 1 - place;
    double *rss_slot = rss_of_size(records, size) + place;
    Word *set_slot = records->sets + (size * nbest + place) * words;
    memmove(rss_slot + 1, rss_slot, moved * sizeof *rss_slot);
    memmove(set_slot + words, set_slot, moved * words * sizeof *set_slot);
    *rss_slot = rss;
    memcpy(set_slot, set, words * sizeof *set);
    tighten_limits(records, size);
}

void records_merge(Records *to, const Records *from) {
    for (size_t size = 0; size <= from->goal->largest; size++)
        for (size_t place = 0; place < from->count[size]; place++)
            records_offer(to, size, rss_of_size(from, size)[place], records_set(from, size, place));
}

size_t records_proved(const Records *records, size_t size) {
    size_t count = 0;
    while (count < records->count[size] &&
           rss_of_size(records, size)[count] <=
               records->limit[size] + rounding_of(records, records->limit[size]))
        count++;
    return count;
}
