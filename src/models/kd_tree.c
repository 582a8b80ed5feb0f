#include "models/kd_tree.h"

#include <string.h>

#include "base/lanes.h"
#include "base/progress.h"
#include "base/sort.h"
#include "models/sites.h"

/* Each split halves the points, so no tree is deeper than a count has bits. */
enum { LEAF = 32, MOST_DEPTH = 32 };

/* Node i has children 2i + 1 and 2i + 2, and the leaves are the last level. */
typedef struct Node {
    uint32_t first, count;
} Node;

struct KdTree {
    size_t branches;
    Node *nodes;
    Dense boxes;  /* for each node, the least of each coordinate and then the greatest */
    Dense points; /* in the leaves' order, with room to read a whole leaf from any row */
    uint32_t *order;
};

/* Sets the node's box, and returns the coordinate in which it is widest. */
static size_t enclose(const KdTree *tree, Dense points, size_t index) {
    const Node node = tree->nodes[index];
    double *low = dense_column(tree->boxes, index), *high = low + points.columns;
    size_t widest = 0;
    for (size_t j = 0; j < points.columns; j++) {
        double least = INFINITY, greatest = -INFINITY;
        for (size_t i = node.first; i < node.first + node.count; i++) {
            const double value = AT(points, tree->order[i], j);
            least = value < least ? value : least;
            greatest = value > greatest ? value : greatest;
        }
        low[j] = least;
        high[j] = greatest;
        if (high[j] - low[j] > high[widest] - low[widest]) widest = j;
    }
    return widest;
}

/* Moves the points with a key below the bound to the front, and counts them. */
static size_t move_below(uint32_t *order, size_t count, const double *keys, double bound) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t point = order[i];
        order[i] = order[below];
        order[below] = point;
        below += keys[point] < bound;
    }
    return below;
}

static void split(const KdTree *tree, size_t index, const double *keys, double *scratch) {
    const Node node = tree->nodes[index];
    const uint32_t half = node.count / 2;
    uint32_t *order = tree->order + node.first;
    gather_numbers(scratch, keys, order, node.count);
    select_rank(scratch, node.count, half);
    const size_t below = move_below(order, node.count, keys, scratch[half]);
    move_below(order + below, node.count - below, keys, nextafter(scratch[half], INFINITY));
    tree->nodes[2 * index + 1] = (Node){node.first, half};
    tree->nodes[2 * index + 2] = (Node){node.first + half, node.count - half};
}

const KdTree *kd_tree_new(Task *task, Dense points) {
    size_t leaves = 1;
    while (leaves * LEAF < points.rows) leaves *= 2;
    const size_t nodes = 2 * leaves - 1;
    const KdTree tree = {
        leaves - 1, NEW(task, Node, nodes), dense_new(task, 2 * points.columns, nodes),
        dense_zeros(task, points.rows + LEAF, points.columns), row_run(task, 0, points.rows)};
    if (failed(task)) return NULL;
    tree.nodes[0] = (Node){0, (uint32_t)points.rows};
    for (size_t i = 0; i < nodes && keep_going(task); i++) {
        const size_t widest = enclose(&tree, points, i);
        if (i < tree.branches) split(&tree, i, dense_column(points, widest), tree.points.data);
    }
    for (size_t j = 0; j < points.columns; j++)
        gather_numbers(dense_column(tree.points, j), dense_column(points, j), tree.order,
                       points.rows);
    return failed(task) ? NULL : NEW_COPY(task, KdTree, &tree, 1);
}

bool kd_search_new(Task *task, const KdTree *tree, KdSearch *search) {
    const size_t room = tree->points.rows + 1;
    *search = (KdSearch){NEW(task, Neighbour, room), 0, NEW(task, Neighbour, room),
                         NEW(task, double, room), NEW(task, uint32_t, room + 1)};
    return !failed(task);
}

/* A search under way. Until it ends, distances are squared. */
typedef struct Hunt {
    const KdTree *tree;
    const double *query;
    double magnitude;
    size_t wanted;
    KdSearch *search;
    double bound;      /* no point further than this is needed */
    size_t tighten_at; /* how many may be found before the bound is worked out again */
} Hunt;

static void tighten(Hunt *hunt) {
    KdSearch *search = hunt->search;
    for (size_t i = 0; i < search->count; i++) search->numbers[i] = search->found[i].distance;
    select_rank(search->numbers, search->count, hunt->wanted - 1);
    const double distance = sqrt(search->numbers[hunt->wanted - 1]);
    const double reach = distance + 2 * tie_margin(hunt->magnitude, distance);
    hunt->bound = reach * reach;
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++) {
        search->found[kept] = search->found[i];
        kept += search->found[i].distance <= hunt->bound;
    }
    search->count = kept;
    hunt->tighten_at = 2 * kept;
}

ALWAYS_INLINE void scan_leaf(const Hunt *hunt, Node leaf) {
    const Dense points = hunt->tree->points;
    Lanes sums[LEAF / LANES] = {0};
    for (size_t j = 0; j < points.columns; j++) {
        const Lanes *x = (const Lanes *)(dense_column(points, j) + leaf.first);
#pragma GCC unroll 8
        for (size_t i = 0; i < LEAF / LANES; i++)
            sums[i] += (x[i] - hunt->query[j]) * (x[i] - hunt->query[j]);
    }
    double squares[LEAF];
    memcpy(squares, sums, sizeof squares);
    const uint32_t *order = hunt->tree->order + leaf.first;
    const double bound = hunt->bound;
    Neighbour *next = hunt->search->found + hunt->search->count;
    for (size_t i = 0; i < leaf.count; i++) {
        *next = (Neighbour){squares[i], order[i]};
        next += squares[i] <= bound;
    }
    hunt->search->count = (size_t)(next - hunt->search->found);
}

/* A node still to be searched, with the squared distance to its box. */
typedef struct Visit {
    size_t node;
    double least;
} Visit;

ALWAYS_INLINE Visit visit_to(const Hunt *hunt, size_t node) {
    const size_t p = hunt->tree->points.columns;
    const double *low = dense_column(hunt->tree->boxes, node), *high = low + p;
    double squares = 0;
#pragma omp simd reduction(+ : squares)
    for (size_t j = 0; j < p; j++) {
        const double x = hunt->query[j], raised = x > low[j] ? x : low[j];
        const double nearest = raised < high[j] ? raised : high[j];
        squares += (x - nearest) * (x - nearest);
    }
    return (Visit){node, squares};
}

VECTORISED_EXACT static void descend(Hunt *hunt) {
    Visit pending[MOST_DEPTH + 1] = {{0, 0}};
    for (size_t depth = 1; depth > 0;) {
        const Visit visit = pending[--depth];
        if (visit.least > hunt->bound) continue;
        if (visit.node >= hunt->tree->branches) {
            scan_leaf(hunt, hunt->tree->nodes[visit.node]);
            if (hunt->search->count >= hunt->tighten_at) tighten(hunt);
            continue;
        }
        const Visit left = visit_to(hunt, 2 * visit.node + 1),
                    right = visit_to(hunt, 2 * visit.node + 2);
        pending[depth++] = left.least <= right.least ? right : left;
        pending[depth++] = left.least <= right.least ? left : right;
    }
}

static size_t bucket_of(double square, double least, double greatest, size_t count) {
    const double fraction = (square - least) / (greatest - least);
    return fraction < 1 ? (size_t)(fraction * (double)count) : count - 1;
}

/* Dealing the points into as many buckets leaves them nearly in order, so insertion is quick. */
static void deal(KdSearch *search) {
    const size_t count = search->count;
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        const double square = search->found[i].distance;
        least = square < least ? square : least;
        greatest = square > greatest ? square : greatest;
    }
    uint32_t *next = memset(search->buckets, 0, (count + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[bucket_of(search->found[i].distance, least, greatest, count) + 1]++;
    for (size_t i = 1; i < count; i++) next[i] += next[i - 1];
    for (size_t i = 0; i < count; i++)
        search->spare[next[bucket_of(search->found[i].distance, least, greatest, count)]++] =
            search->found[i];
}

static void sort_found(KdSearch *search) {
    deal(search);
    for (size_t i = 0; i < search->count; i++) {
        const Neighbour next = {sqrt(search->spare[i].distance), search->spare[i].point};
        size_t place = i;
        for (; place > 0 && search->found[place - 1].distance > next.distance; place--)
            search->found[place] = search->found[place - 1];
        search->found[place] = next;
    }
}

void kd_find(const KdTree *tree, const double *query, double magnitude, size_t wanted,
             KdSearch *search) {
    Hunt hunt = {tree, query, magnitude, wanted, search, INFINITY, .tighten_at = wanted};
    search->count = 0;
    descend(&hunt);
    if (search->count > wanted) tighten(&hunt);
    sort_found(search);
}
