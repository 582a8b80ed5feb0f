/* The search goes in rounds. In each, every walk takes a waiting branch and its own copy of the
 * records, and stops when its budget is spent. Then the records are merged, and the branches that
 * were deferred join those waiting. Walks see nothing of each other, so neither the result nor the
 * work depends on the number of threads. */
#include "models/subset_search.h"

#include <string.h>

#include "base/parallel.h"
#include "base/progress.h"
#include "models/subset_tree.h"

enum {
    MOST_WALKS = 128,
    /* A walk's budget grows with the number of walks, which keeps the threads evenly loaded. */
    BUDGET_PER_WALK = 1 << 18,
    /* With no more open units than this, a node is finished sooner than it is set up again. */
    SMALL_NODE = 14,
    /* A node's memory is in proportion to its cost, and a walk has a node at each depth. */
    MOST_STACKED = 1 << 22,
};

typedef struct Search {
    Tableau t; /* what the forced units leave of the others, and of the response */
    double tolerance;
    OpenUnit *units;
    size_t count, forced, rank;
    Records *records;

    Branches waiting;
    double *shares; /* of the whole search, for each waiting branch: a guess, for progress */
    size_t capacity;
    double done; /* the shares of the branches that have been finished */

    Walk walks[MOST_WALKS];
    size_t walks_made;
} Search;

void walk_offer(Walk *walk, double rss, const size_t *more, size_t count) {
    const size_t size = walk->held_count + count;
    if (rss > walk->records.limit[size]) return;
    for (size_t k = 0; k < count; k++) set_toggle(walk->held, more[k]);
    records_offer(&walk->records, size, rss, walk->held);
    for (size_t k = 0; k < count; k++) set_toggle(walk->held, more[k]);
}

static void branches_add(Branches *branches, Sizes sizes, const Word *sets, size_t words) {
    memcpy(branches->sets + 2 * words * branches->count, sets, 2 * words * sizeof *sets);
    branches->sizes[branches->count++] = sizes;
}

bool walk_defers(Walk *walk, Sizes sizes, size_t count, size_t cost) {
    const size_t depth = walk->held_count - walk->first_held_count;
    if (depth > 2 && depth * cost > MOST_STACKED) walk->budget = -1;
    const bool spent = walk->budget < 0;
    walk->budget -= (int64_t)cost;
    if (!spent || count <= SMALL_NODE) return false;
    branches_add(&walk->deferred, sizes, walk->held, walk->records.words);
    return true;
}

static Branches branches_new(Task *task, size_t capacity, size_t words) {
    return (Branches){0, NEW(task, Sizes, capacity), NEW(task, Word, 2 * words * capacity)};
}

/* Lists the columns of a unit that add to the forced ones and to each other. */
static bool list_own_columns(Task *task, Tableau t, const SubsetProblem *problem, size_t unit,
                             size_t *columns, size_t *width) {
    const size_t first = problem->first[unit], count = problem->first[unit + 1] - first;
    const Arena mark = task_mark(task);
    for (size_t c = 0; c < count; c++) columns[c] = first + c;
    const Tableau own = tableau_gather(task, t, columns, count);
    if (!own.data) return false;
    *width = 0;
    for (size_t c = 0; c < count; c++)
        if (tableau_eliminate(tableau_below(own, *width), c, problem->tolerance))
            columns[(*width)++] = first + c;
    task_rewind(task, mark);
    return true;
}

/* Makes the root's tableau and units, and its two sets. */
static bool make_root(Task *task, const SubsetProblem *problem, Search *search, Word *sets) {
    const size_t units = search->records->goal->units;
    Tableau t = tableau_copy(task, problem->t);
    size_t *columns = NEW(task, size_t, t.width), count = 0;
    search->units = NEW(task, OpenUnit, units);
    if (failed(task)) return false;
    for (size_t unit = 0; unit < units; unit++) {
        if (!problem->forced[unit]) continue;
        set_toggle(sets, unit);
        search->forced++;
        for (size_t j = problem->first[unit]; j < problem->first[unit + 1]; j++)
            t = tableau_below(t, tableau_eliminate(t, j, problem->tolerance));
    }
    for (size_t unit = 0, width; unit < units; unit++) {
        if (problem->forced[unit]) continue;
        if (!list_own_columns(task, t, problem, unit, columns + count, &width)) return false;
        if (width == 0) continue;
        set_toggle(sets + search->records->words, unit);
        search->units[search->count++] = (OpenUnit){unit, count, width, 0};
        count += width;
    }
    columns[count] = t.width - 1;
    search->t = tableau_gather(task, t, columns, count + 1);
    if (!search->t.data) return false;
    for (size_t j = 0; j < count; j++) columns[j] = j;
    search->rank = tableau_triangulate(search->t, columns, count, problem->tolerance);
    return true;
}

/* Sets up the node that the walk's sets describe, and searches it. */
static bool take_walk(Task *task, size_t index, void *context) {
    Search *search = context;
    Walk walk = search->walks[index]; /* a copy, so that threads share no cache line */
    const size_t branch = search->waiting.count + index, words = walk.records.words;
    progress_report(task, "best subsets", search->done);
    Tableau t = tableau_copy(task, search->t);
    OpenUnit *units = NEW(task, OpenUnit, search->count);
    size_t *columns = NEW(task, size_t, t.width), count = 0, width = 0;
    walk.held = NEW_COPY(task, Word, search->waiting.sets + 2 * words * branch, 2 * words);
    if (failed(task)) return false;
    walk.open = walk.held + words;
    walk.held_count = search->forced;
    records_assign(&walk.records, search->records);
    for (size_t k = 0; k < search->count; k++) {
        const OpenUnit unit = search->units[k];
        const bool held = set_has(walk.held, unit.unit), open = set_has(walk.open, unit.unit);
        walk.held_count += held;
        if (open) units[count++] = (OpenUnit){unit.unit, width, unit.width, 0};
        for (size_t j = unit.first; j < unit.first + unit.width; j++) {
            if (held) t = tableau_below(t, tableau_eliminate(t, j, 0));
            if (open) columns[width++] = j;
        }
    }
    walk.first_held_count = walk.held_count;
    columns[width] = t.width - 1;
    t = tableau_gather(task, t, columns, width + 1);
    const bool ok =
        t.data && search_by_rotations(task, &walk, t, units, count, search->waiting.sizes[branch]);
    search->walks[index] = walk;
    return ok;
}

static bool prepare_walks(Task *task, Search *search, size_t count) {
    const Goal *goal = search->records->goal;
    for (; search->walks_made < count; search->walks_made++) {
        Walk *walk = &search->walks[search->walks_made];
        walk->tolerance = search->tolerance;
        walk->deferred = branches_new(task, goal->largest + 1, search->records->words);
        if (!records_new(task, goal, &walk->records)) return false;
    }
    /* A budget must also dwarf the cost of setting a node up. */
    const size_t setting_up = search->t.height * search->t.width * search->t.width;
    for (size_t k = 0; k < count; k++) {
        search->walks[k].budget = (int64_t)(BUDGET_PER_WALK * count + setting_up);
        search->walks[k].deferred.count = 0;
    }
    return true;
}

static bool add_waiting(Task *task, Search *search, Sizes sizes, const Word *sets, double share) {
    const size_t words = search->records->words;
    if (search->waiting.count == search->capacity) {
        const Branches old = search->waiting;
        const double *old_shares = search->shares;
        search->capacity = 2 * search->capacity + 1;
        search->waiting = branches_new(task, search->capacity, words);
        search->shares = NEW(task, double, search->capacity);
        if (failed(task)) return false;
        for (size_t k = 0; k < old.count; k++) {
            search->shares[k] = old_shares[k];
            branches_add(&search->waiting, old.sizes[k], old.sets + 2 * words * k, words);
        }
    }
    search->shares[search->waiting.count] = share;
    branches_add(&search->waiting, sizes, sets, words);
    return true;
}

static bool run_round(Task *task, Search *search) {
    const size_t count = min_size(search->waiting.count, MOST_WALKS);
    const size_t words = search->records->words;
    search->waiting.count -= count;
    double shares[MOST_WALKS];
    memcpy(shares, search->shares + search->waiting.count, count * sizeof *shares);
    if (!prepare_walks(task, search, count) || !parallel_for(task, count, take_walk, search))
        return false;
    for (size_t k = 0; k < count; k++) {
        const Branches *deferred = &search->walks[k].deferred;
        records_merge(search->records, &search->walks[k].records);
        if (deferred->count == 0) search->done += shares[k];
        /* The deepest was deferred first. It is the most promising, so it goes on top. */
        for (size_t b = deferred->count; b-- > 0;)
            if (!add_waiting(task, search, deferred->sizes[b], deferred->sets + 2 * words * b,
                             shares[k] / (double)deferred->count))
                return false;
    }
    return true;
}

bool find_best_subsets(Task *task, const SubsetProblem *problem, const Goal *goal,
                       Records *records) {
    if (!records_new(task, goal, records)) return false;
    const Arena mark = task_mark(task);
    Search search = {.tolerance = problem->tolerance, .records = records};
    Word *sets = NEW_ZEROS(task, Word, 2 * records->words);
    if (!sets || !make_root(task, problem, &search, sets)) return false;
    const Sizes sizes = {search.forced, min_size(goal->largest, search.forced + search.rank)};
    if (!add_waiting(task, &search, sizes, sets, 1)) return false;
    while (search.waiting.count)
        if (!run_round(task, &search)) return false;
    task_rewind(task, mark);
    return true;
}
