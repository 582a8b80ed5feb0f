/* The tree of subsets, as the parts of the search share it.
 *
 * At a node some units are held, some are open, and the rest are out. One child holds an open unit
 * and the other puts it out. No subset under a node fits better than its held and open units
 * together, which is the bound that prunes the tree. */
#pragma once

#include "linalg/tableau.h"
#include "models/subset_records.h"

/* The sizes that are still in question under a node. There are none if low > high. */
typedef struct Sizes {
    size_t low, high;
} Sizes;

/* A unit that is open, and its columns in a tableau. */
typedef struct OpenUnit {
    size_t unit, first, width;
    double merit; /* how much it seems to matter */
} OpenUnit;

/* Nodes that wait to be searched. Each has two sets: its held units, then its open ones. */
typedef struct Branches {
    size_t count;
    Sizes *sizes;
    Word *sets;
} Branches;

/* One thread's walk under one node. */
typedef struct Walk {
    Records records;
    Word *held, *open; /* adjacent, as in Branches */
    size_t held_count, first_held_count;
    double tolerance;  /* for aliasing */
    int64_t budget;    /* of arithmetic; once it is spent, large nodes go to `deferred` */
    Branches deferred; /* with room for a node at each depth */
} Walk;

static inline void walk_toggle_held(Walk *walk, size_t unit) {
    set_toggle(walk->held, unit);
    walk->held_count += set_has(walk->held, unit) ? 1 : (size_t)-1;
}

/* Whether a subset under this node could gain a place, given a bound on its RSS. */
static inline bool walk_has_hope(const Walk *walk, size_t size, double bound) {
    return bound <= walk->records.limit[size] &&
           records_have_place(&walk->records, size, bound, walk->held, walk->open,
                              size - walk->held_count);
}

/* Offers the held units, with `count` more. */
void walk_offer(Walk *walk, double rss, const size_t *more, size_t count);

/* Pays for a node with `count` open units. True if the node was deferred instead. */
bool walk_defers(Walk *walk, Sizes sizes, size_t count, size_t cost);

/* Both search the node that the walk stands at, and leave `held` as it was.
 *
 * search_by_rotations() is stable and takes any node. Its tableau has what the held units leave of
 * the open ones, and then of the response. It hands a node to search_by_sweeps(), which is many
 * times faster, once the open units are single columns and well conditioned. That takes the
 * triangle of those columns and the response, and the inverse of the triangle. */
bool search_by_rotations(Task *task, Walk *walk, Tableau t, OpenUnit *units, size_t count,
                         Sizes sizes);
bool search_by_sweeps(Task *task, Walk *walk, Dense triangle, Dense inverse, const OpenUnit *units,
                      Sizes sizes);
