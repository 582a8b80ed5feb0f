#include "base/sort.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"

enum {
    FEW = 24,           /* insertion sorts this many faster than another split would */
    CACHED = 1 << 15,   /* this many fit in cache, and get about a bucket each */
    UNCACHED_BITS = 10, /* more are spread over few enough buckets for their ends to stay cached */
    WIDEST_SHIFT = 48,  /* but sign and exponent alone tell too few values apart */
    THREADED = 1 << 16,
    BUCKETS_PER_ITEM = 16,
};

/* Keys may take the place of the numbers that they stand for. */
typedef uint64_t __attribute__((may_alias)) Key;

static const uint64_t sign_bit = UINT64_C(1) << 63;

/* Keys, and the rows that travel with them if `rows` is not NULL. */
typedef struct Run {
    Key *keys;
    uint32_t *rows;
    size_t count;
} Run;

/* Bucket b holds the keys with (key − least) >> shift = b, and ends at ends[b]. */
typedef struct Split {
    Run run, spare;
    uint32_t *ends;
    size_t buckets;
} Split;

/* An integer that is ordered as the value is. Adding zero makes −0 tie with 0. */
ALWAYS_INLINE uint64_t key_of(double value, SortDirection direction) {
    const double oriented = (direction == DESCENDING ? -value : value) + 0.0;
    uint64_t bits;
    memcpy(&bits, &oriented, sizeof bits);
    return bits ^ (-(bits >> 63) | sign_bit);
}

ALWAYS_INLINE double value_of(uint64_t key, SortDirection direction) {
    const uint64_t bits = key ^ (((key >> 63) - 1) | sign_bit);
    double value;
    memcpy(&value, &bits, sizeof value);
    return direction == DESCENDING ? 0.0 - value : value;
}

static Run run_part(Run run, size_t start, size_t end) {
    return (Run){run.keys + start, run.rows ? run.rows + start : NULL, end - start};
}

/* Insertion sort, while copying; `to` may be `from`. It takes linear time on keys that are each
 * near their place. */
static void insert_rows(Run from, Run to) {
    for (size_t i = 0; i < from.count; i++) {
        const uint64_t key = from.keys[i];
        const uint32_t row = from.rows[i];
        size_t place = i;
        for (; place > 0 && to.keys[place - 1] > key; place--) {
            to.keys[place] = to.keys[place - 1];
            to.rows[place] = to.rows[place - 1];
        }
        to.keys[place] = key;
        to.rows[place] = row;
    }
}

/* With one place settled by minimum and maximum, only a key that moves further costs a branch. */
static void insert_keys(const Key *from, Key *to, size_t count) {
    uint64_t largest = to[0] = from[0];
    for (size_t i = 1; i < count; i++) {
        const uint64_t next = from[i], key = next < largest ? next : largest;
        to[i] = largest = next < largest ? largest : next;
        size_t place = i - 1;
        for (; place > 0 && to[place - 1] > key; place--) to[place] = to[place - 1];
        to[place] = key;
    }
}

static void insert_all(Run from, Run to) {
    if (from.rows)
        insert_rows(from, to);
    else if (from.count)
        insert_keys(from.keys, to.keys, from.count);
}

VECTORISED_EXACT static uint64_t key_range(Run run, uint64_t *least) {
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < run.count; i++) {
        low = run.keys[i] < low ? run.keys[i] : low;
        high = run.keys[i] > high ? run.keys[i] : high;
    }
    *least = low;
    return high - low;
}

static int bit_width(uint64_t value) {
    return 64 - __builtin_clzll(value);
}

static int choose_shift(uint64_t range, size_t count) {
    const int shift = bit_width(range) - (count <= CACHED ? bit_width(count) + 1 : UNCACHED_BITS);
    if (count > CACHED && shift > WIDEST_SHIFT) return WIDEST_SHIFT;
    return shift > 0 ? shift : 0;
}

/* A counting sort of the run into the spare, by leading bits. */
static void distribute(const Split *split, uint64_t least, int shift) {
    const Run from = split->run, to = split->spare;
    uint32_t *next = split->ends;
    for (size_t i = 0; i < from.count; i++) next[(from.keys[i] - least) >> shift]++;
    uint32_t start = 0;
    for (size_t b = 0; b < split->buckets; b++) {
        const uint32_t size = next[b];
        next[b] = start;
        start += size;
    }
    for (size_t i = 0; i < from.count; i++) {
        const uint32_t place = next[(from.keys[i] - least) >> shift]++;
        to.keys[place] = from.keys[i];
        if (to.rows) to.rows[place] = from.rows[i];
    }
}

static bool sort_run(Task *task, Run run, Run spare);

/* Sorts some buckets, which stand in the spare, back into the run. */
static bool finish_buckets(Task *task, const Split *split, size_t first, size_t last) {
    const size_t begin = first ? split->ends[first - 1] : 0;
    size_t start = begin;
    for (size_t b = first; b < last; start = split->ends[b++]) {
        const size_t end = split->ends[b];
        if (end - start > FEW &&
            !sort_run(task, run_part(split->spare, start, end), run_part(split->run, start, end)))
            return false;
    }
    insert_all(run_part(split->spare, begin, start), run_part(split->run, begin, start));
    return true;
}

static bool finish_item(Task *task, size_t index, void *context) {
    const Split *split = context;
    const size_t first = index * BUCKETS_PER_ITEM;
    return finish_buckets(task, split, first, min_size(first + BUCKETS_PER_ITEM, split->buckets));
}

/* Each level settles at least six bits of the keys, which bounds the depth. */
static bool sort_run(Task *task, Run run, Run spare) {
    if (run.count <= FEW) {
        insert_all(run, run);
        return true;
    }
    uint64_t least;
    const uint64_t range = key_range(run, &least);
    if (range == 0) return true;
    const int shift = choose_shift(range, run.count);
    const Arena mark = task_mark(task);
    Split split = {run, spare, .buckets = (size_t)(range >> shift) + 1};
    split.ends = NEW_ZEROS(task, uint32_t, split.buckets);
    if (!split.ends) return false;
    distribute(&split, least, shift);
    const bool ok =
        run.count >= THREADED
            ? parallel_for(task, block_count(split.buckets, BUCKETS_PER_ITEM), finish_item, &split)
            : finish_buckets(task, &split, 0, split.buckets);
    task_rewind(task, mark);
    return ok;
}

/* Both work in place. NaN becomes the largest key, and comes back as NaN. */
VECTORISED_EXACT static void encode(double *values, size_t count, SortDirection direction) {
    for (size_t i = 0; i < count; i++) {
        const Key key = key_of(values[i], direction);
        ((Key *)values)[i] = isnan(values[i]) ? key_of(NAN, ASCENDING) : key;
    }
}

VECTORISED_EXACT static void decode(double *values, size_t count, SortDirection direction) {
    for (size_t i = 0; i < count; i++) values[i] = value_of(((const Key *)values)[i], direction);
}

bool sort_numbers(Task *task, double *values, size_t count, SortDirection direction) {
    const Arena mark = task_mark(task);
    const Run spare = {NEW(task, Key, count), NULL, count};
    if (!spare.keys) return false;
    encode(values, count, direction);
    const bool ok = sort_run(task, (Run){(Key *)values, NULL, count}, spare);
    decode(values, count, direction);
    task_rewind(task, mark);
    return ok;
}

bool sort_rows(Task *task, const double *keys, uint32_t *rows, size_t count,
               SortDirection direction) {
    const Arena mark = task_mark(task);
    Run run = {NEW(task, Key, count), rows, 0};
    Run spare = {NEW(task, Key, count), NEW(task, uint32_t, count), 0};
    if (!run.keys || !spare.keys || !spare.rows) return false;
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = rows[i];
        if (isnan(keys[row])) {
            spare.rows[missing++] = row;
        } else {
            run.keys[run.count] = key_of(keys[row], direction);
            rows[run.count++] = row;
        }
    }
    if (missing) memcpy(rows + run.count, spare.rows, missing * sizeof *rows);
    const bool ok = sort_run(task, run, spare);
    task_rewind(task, mark);
    return ok;
}

uint32_t *order_numbers(Task *task, const double *keys, size_t count, SortDirection direction) {
    uint32_t *rows = NEW(task, uint32_t, count);
    if (!rows) return NULL;
    for (size_t i = 0; i < count; i++) rows[i] = (uint32_t)i;
    return sort_rows(task, keys, rows, count, direction) ? rows : NULL;
}

/* Lomuto's partition, without a branch to mispredict. Returns how many went to the front. */
ALWAYS_INLINE size_t partition(double *values, size_t count, double pivot, bool with_ties) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += with_ties ? value <= pivot : value < pivot;
    }
    return front;
}

/* The median of three values at scattered places, so that no ordinary pattern is a bad case. */
static double choose_pivot(const double *values, size_t count, uint64_t *state) {
    double drawn[3];
    for (size_t i = 0; i < COUNT_OF(drawn); i++) {
        *state = *state * 6364136223846793005U + 1442695040888963407U;
        drawn[i] = values[(*state >> 33) % count];
    }
    return fmax(fmin(drawn[0], drawn[1]), fmin(fmax(drawn[0], drawn[1]), drawn[2]));
}

static void select_least(double *values, size_t count) {
    double least = values[0];
    for (size_t i = 1; i < count; i++)
        if (values[i] < least) {
            const double larger = least;
            least = values[i];
            values[i] = larger;
        }
    values[0] = least;
}

void select_rank(double *values, size_t count, size_t rank) {
    for (uint64_t state = count; rank > 0;) {
        const double pivot = choose_pivot(values, count, &state);
        size_t front = partition(values, count, pivot, false);
        if (rank < front) {
            count = front;
            continue;
        }
        if (front == 0) front = partition(values, count, pivot, true);
        if (rank < front) return;
        values += front;
        count -= front;
        rank -= front;
    }
    select_least(values, count);
}
