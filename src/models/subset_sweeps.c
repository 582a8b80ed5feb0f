/* The fast part of the search for best subsets, on cross-products.
 *
 * A node has two views of its open columns, once the held ones are projected out. The forward view
 * is their cross-products A and their products g with the response: adding column j to the held
 * ones gains g[j]²/A[j,j]. The backward view is V = A⁻¹ and the coefficients β = Vg of the fit on
 * them all: putting j out costs β[j]²/V[j,j]. Holding a column sweeps the forward view and deletes
 * it from the backward; putting it out does the reverse (Furnival and Wilson, 1974). */
#include <float.h>
#include <string.h>

#include "base/lanes.h"
#include "base/progress.h"
#include "linalg/blas.h"
#include "models/subset_tree.h"

/* Arrays are padded to whole vectors, so that no loop has a remainder. */
enum { KEY_LANES = 8 };
typedef int64_t LaneBits __attribute__((vector_size(sizeof(Lanes))));
typedef int32_t Keys __attribute__((vector_size(sizeof(Lanes)), aligned(4), may_alias));
#define LANES_AT(pointer) (*(Lanes *)(pointer))

typedef struct View {
    double *matrix, *diagonal, *vector;
    size_t stride;
    double rss; /* of the held columns (forward), or of those and the open ones (backward) */
    /* The column that was last taken out: its entries in the other rows, and its own two. */
    double *pivot, pivot_diagonal, pivot_value;
} View;

typedef struct Node {
    size_t count, capacity;
    Sizes sizes;
    size_t *units;
    View forward, backward;
    struct Node *child; /* memory for it, once it has been needed */
} Node;

typedef struct Sweeper {
    Task *task;
    Walk *walk;
    /* Scratch, for each open column. */
    double *cost, *weight, *share, *least;
    int32_t *keys, *ranks;
} Sweeper;

static View view_new(Task *task, size_t capacity) {
    const size_t stride = round_up(capacity, LANES);
    double *block = NEW_ZEROS(task, double, saturating_product(stride + 3, stride));
    if (!block) return (View){0};
    return (View){block + 3 * stride, block, block + stride, stride, .pivot = block + 2 * stride};
}

static Node *node_new(Task *task, size_t capacity) {
    const Node node = {.count = capacity,
                       .capacity = capacity,
                       .units = NEW(task, size_t, capacity),
                       .forward = view_new(task, capacity),
                       .backward = view_new(task, capacity)};
    return failed(task) ? NULL : NEW_COPY(task, Node, &node, 1);
}

/* Makes column j the pivot, and moves the last column into its place. */
ALWAYS_INLINE void view_take_out(View *view, size_t j, size_t last) {
    const size_t stride = view->stride;
    double *matrix = view->matrix, *column = matrix + j * stride, *pivot = view->pivot;
    view->pivot_diagonal = view->diagonal[j];
    view->pivot_value = view->vector[j];
    for (size_t i = 0; i <= last; i += LANES) {
        LANES_AT(pivot + i) = LANES_AT(column + i);
        LANES_AT(column + i) = LANES_AT(matrix + i + last * stride);
    }
    pivot[j] = pivot[last];
    for (size_t i = last; i % LANES; i++) pivot[i] = 0;
    for (size_t k = 0; k < last; k++) matrix[j + k * stride] = matrix[last + k * stride];
    view->diagonal[j] = view->diagonal[last];
    view->vector[j] = view->vector[last];
}

/* Eliminates the pivot from the other columns. `to` may be `from`. Returns the change in RSS. */
ALWAYS_INLINE double view_sweep(View *to, const View *from, size_t count) {
    const View source = *from, target = *to;
    const double inverse = 1 / source.pivot_diagonal;
    for (size_t i = 0; i < count; i += LANES) {
        const Lanes entries = LANES_AT(source.pivot + i), factors = entries * inverse;
        LANES_AT(target.diagonal + i) = LANES_AT(source.diagonal + i) - factors * entries;
        LANES_AT(target.vector + i) = LANES_AT(source.vector + i) - factors * source.pivot_value;
#pragma GCC unroll 4
        for (size_t k = 0; k < count; k++)
            LANES_AT(target.matrix + i + k * target.stride) =
                LANES_AT(source.matrix + i + k * source.stride) - factors * source.pivot[k];
    }
    return source.pivot_value * source.pivot_value * inverse;
}

ALWAYS_INLINE void view_copy(View *to, const View *from, size_t count) {
    const View source = *from, target = *to;
    for (size_t i = 0; i < count; i += LANES) {
        LANES_AT(target.diagonal + i) = LANES_AT(source.diagonal + i);
        LANES_AT(target.vector + i) = LANES_AT(source.vector + i);
#pragma GCC unroll 4
        for (size_t k = 0; k < count; k++)
            LANES_AT(target.matrix + i + k * target.stride) =
                LANES_AT(source.matrix + i + k * source.stride);
    }
    to->rss = source.rss;
}

static void offer_pairs_with(Walk *walk, const Node *node, size_t j) {
    const View *view = &node->forward;
    const double *column = view->matrix + j * view->stride;
    const double slope = view->vector[j] / view->diagonal[j];
    for (size_t i = 0; i < j; i++) {
        const double product = view->vector[i] - column[i] * slope;
        const double squares = view->diagonal[i] - column[i] * column[i] / view->diagonal[j];
        const double rss = view->rss - slope * view->vector[j] - product * product / squares;
        walk_offer(walk, rss, (size_t[]){node->units[i], node->units[j]}, 2);
    }
}

/* Tries the held columns with every pair of open ones, which spares the two widest levels of the
 * tree. Hardly any pair gains a place, so they are screened a vector at a time. */
ALWAYS_INLINE void offer_pairs(Walk *walk, const Node *node) {
    const View *view = &node->forward;
    const double *limit = &walk->records.limit[walk->held_count + 2];
    for (size_t j = 1; j < node->count; j++) {
        const double *column = view->matrix + j * view->stride;
        const double inverse = 1 / view->diagonal[j], slope = view->vector[j] * inverse;
        const double needed = view->rss - slope * view->vector[j] - *limit;
        LaneBits enough = {0}, row = {0, 1, 2, 3};
        for (size_t i = 0; i < j; i += LANES, row += LANES) {
            const Lanes entries = LANES_AT(column + i);
            const Lanes products = LANES_AT(view->vector + i) - entries * slope;
            const Lanes squares = LANES_AT(view->diagonal + i) - entries * entries * inverse;
            enough |= (products * products >= needed * squares) & (row < (int64_t)j);
        }
        if (enough[0] | enough[1] | enough[2] | enough[3]) offer_pairs_with(walk, node, j);
    }
}

/* Sets each column's cost, and returns the costliest. */
ALWAYS_INLINE size_t find_costs(const Sweeper *sweeper, const Node *node) {
    const View *view = &node->backward;
    double *cost = sweeper->cost;
    for (size_t i = 0; i < node->count; i += LANES) {
        const Lanes beta = LANES_AT(view->vector + i);
        LANES_AT(cost + i) = beta * beta / LANES_AT(view->diagonal + i);
    }
    size_t costliest = 0;
    double most = cost[0];
    for (size_t j = 1; j < node->count; j++) {
        costliest = cost[j] > most ? j : costliest;
        most = cost[j] > most ? cost[j] : most;
    }
    return costliest;
}

/* Putting out a set D costs β[D]ᵀV[D,D]⁻¹β[D], which is at least 2uᵀβ − uᵀVu for every u that is
 * zero outside D. Let u have the signs of β, as t = β/diag(V) has. Then uᵀVu ≤ Σ d[j]·u[j]², where
 * d[j] = Σᵢ max(0, t[i]·V[i,j]·t[j])/t[j]², so D costs at least the sum of its shares β[j]²/d[j].
 * The classical bound sees only the costliest column of D; this one sees them all. */
ALWAYS_INLINE void find_shares(const Sweeper *sweeper, const Node *node) {
    const View *view = &node->backward;
    const size_t count = node->count, stride = view->stride;
    double *t = sweeper->weight;
    for (size_t i = 0; i < count; i += LANES)
        LANES_AT(t + i) = LANES_AT(view->vector + i) / LANES_AT(view->diagonal + i);
    for (size_t i = 0; i < count; i += LANES) {
        const Lanes own = LANES_AT(t + i), beta = LANES_AT(view->vector + i);
        Lanes sum = (Lanes){0} + DBL_MIN; /* so that β = 0 has the share 0 */
#pragma GCC unroll 4
        for (size_t k = 0; k < count; k++) {
            const Lanes term = LANES_AT(view->matrix + i + k * stride) * t[k] * own;
            sum += (Lanes)((LaneBits)term & (term > 0));
        }
        LANES_AT(sweeper->share + i) = beta * beta * own * own / sum;
    }
}

/* Sets least[d] to the sum of the d smallest shares. Counting ranks has no branches to mispredict.
 * The keys are unique, and order the shares to single precision, which a margin makes up for. */
ALWAYS_INLINE void sum_least_shares(const Sweeper *sweeper, size_t count) {
    int32_t *keys = sweeper->keys, *ranks = sweeper->ranks;
    double *least = sweeper->least;
    const int32_t index_mask = (int32_t)(UINT32_MAX >> __builtin_clz((uint32_t)count));
    for (size_t j = 0; j < count; j++) {
        const float share = (float)sweeper->share[j];
        memcpy(&keys[j], &share, sizeof share);
        keys[j] = (keys[j] & ~index_mask) | (int32_t)j;
    }
    for (size_t i = 0; i < count; i += KEY_LANES) {
        const Keys own = *(Keys *)(keys + i);
        Keys smaller = {0};
#pragma GCC unroll 4
        for (size_t k = 0; k < count; k++) smaller -= own > keys[k];
        *(Keys *)(ranks + i) = smaller;
    }
    for (size_t j = 0; j < count; j++) least[ranks[j] + 1] = sweeper->share[j];
    const double margin = 1 - 0x1p-22 * (index_mask + 1);
    double sum = least[0] = 0;
    for (size_t d = 1; d <= count; d++) least[d] = margin * (sum += least[d]);
}

/* Drops hopeless sizes from both ends. `least` is NULL for the classical bound. */
ALWAYS_INLINE bool narrow_sizes(const Walk *walk, Node *node, const double *least) {
    const size_t all = walk->held_count + node->count;
    const double rss = node->backward.rss;
    size_t low = node->sizes.low, high = node->sizes.high;
    while (low <= high && !walk_has_hope(walk, high, rss + (least ? least[all - high] : 0))) high--;
    while (low < high && !walk_has_hope(walk, low, rss + (least ? least[all - low] : 0))) low++;
    node->sizes = (Sizes){low, high};
    return low <= high;
}

/* Settles the sizes that need no branching. False if that leaves none. */
ALWAYS_INLINE bool settle_ends(Walk *walk, Node *node) {
    Sizes *sizes = &node->sizes;
    const size_t held = walk->held_count;
    if (sizes->high >= held + node->count) {
        if (sizes->low > held + node->count) return false;
        walk_offer(walk, node->backward.rss, node->units, node->count);
        sizes->high = held + node->count - 1;
    }
    if (!narrow_sizes(walk, node, NULL)) return false;
    if (sizes->low == held + 2) {
        offer_pairs(walk, node);
        sizes->low++;
    }
    return sizes->low <= sizes->high;
}

/* Whether any size is left with hope after a further cost. */
ALWAYS_INLINE bool can_afford(const Walk *walk, const Node *node, double cost) {
    for (size_t size = node->sizes.low; size <= node->sizes.high; size++)
        if (node->backward.rss + cost <= walk->records.limit[size]) return true;
    return false;
}

ALWAYS_INLINE size_t take_out(Walk *walk, Node *node, size_t j) {
    const size_t last = --node->count, unit = node->units[j];
    view_take_out(&node->forward, j, last);
    view_take_out(&node->backward, j, last);
    node->units[j] = node->units[last];
    node->units[last] = unit;
    set_toggle(walk->open, unit);
    return unit;
}

/* The child that holds the column just taken out. */
ALWAYS_INLINE Node *make_child(Task *task, Node *node) {
    if (!node->child) node->child = node_new(task, node->capacity - 1);
    Node *child = node->child;
    if (!child) return NULL;
    const size_t count = child->count = node->count;
    child->sizes = node->sizes;
    child->forward.stride = child->backward.stride = round_up(count, LANES);
    memcpy(child->units, node->units, count * sizeof *node->units);
    child->forward.rss = node->forward.rss - view_sweep(&child->forward, &node->forward, count);
    view_copy(&child->backward, &node->backward, count);
    return child;
}

/* Branches on the costliest column, and holds it first: the first descent is thus a greedy search,
 * which sets good records. Recursion holds a column, so it is no deeper than the largest size. */
VECTORISED static bool search_node(const Sweeper *sweeper, Node *node) {
    Walk *walk = sweeper->walk;
    const size_t opened = node->count;
    while (settle_ends(walk, node)) {
        find_shares(sweeper, node);
        sum_least_shares(sweeper, node->count);
        if (!narrow_sizes(walk, node, sweeper->least) ||
            walk_defers(walk, node->sizes, node->count, node->count * node->count))
            break;
        const size_t j = find_costs(sweeper, node);
        const double cost = sweeper->cost[j];
        const size_t unit = take_out(walk, node, j);
        Node *child = make_child(sweeper->task, node);
        walk_toggle_held(walk, unit);
        if (!keep_going(sweeper->task) || !search_node(sweeper, child)) return false;
        walk_toggle_held(walk, unit);
        if (!can_afford(walk, node, cost)) break;
        node->backward.rss += view_sweep(&node->backward, &node->backward, node->count);
    }
    for (size_t j = node->count; j < opened; j++) set_toggle(walk->open, node->units[j]);
    return true;
}

/* With z = Qᵀy: A = RᵀR and g = Rᵀz; V = R⁻¹R⁻ᵀ and β = R⁻¹z. */
static void fill_view(View *view, Dense triangle, Orientation as, const double *z) {
    const Dense matrix = {view->matrix, triangle.rows, triangle.rows, view->stride};
    add_outer_products(matrix, 0, triangle, as);
    dense_mirror(matrix);
    multiply_vector(view->vector, triangle, as, z);
    for (size_t j = 0; j < matrix.rows; j++) view->diagonal[j] = AT(matrix, j, j);
}

bool search_by_sweeps(Task *task, Walk *walk, Dense triangle, Dense inverse, const OpenUnit *units,
                      Sizes sizes) {
    const size_t count = inverse.rows, padded = round_up(count + 1, KEY_LANES);
    const Sweeper sweeper = {task,
                             walk,
                             NEW_ZEROS(task, double, padded),
                             NEW_ZEROS(task, double, padded),
                             NEW_ZEROS(task, double, padded),
                             NEW_ZEROS(task, double, padded),
                             NEW_ZEROS(task, int32_t, padded),
                             NEW_ZEROS(task, int32_t, padded)};
    Node *node = node_new(task, count);
    if (failed(task)) return false;
    const double *z = dense_column(triangle, count);
    fill_view(&node->forward, dense_block(triangle, 0, 0, count, count), TRANSPOSED, z);
    fill_view(&node->backward, inverse, AS_IS, z);
    node->backward.rss = z[count] * z[count];
    node->forward.rss = dot(z, z, count + 1);
    node->sizes = sizes;
    for (size_t j = 0; j < count; j++) node->units[j] = units[j].unit;
    return search_node(&sweeper, node);
}
