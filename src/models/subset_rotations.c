/* The stable part of the search for best subsets, on a tableau. It meets whatever is awkward:
 * aliased or nearly aliased columns, a nearly perfect fit, more columns than rows, and units of
 * several columns. It branches on those first, as the nodes below are then fit for sweeps. */
#include <math.h>

#include "base/progress.h"
#include "linalg/blas.h"
#include "linalg/factor.h"
#include "models/subset_tree.h"

/* Sweeps lose about as many digits as the largest variance inflation factor has. */
#define MOST_INFLATION 1e5

typedef struct Node {
    Tableau t;
    OpenUnit *units;
    size_t count;
    Sizes sizes;
    const double *squares; /* of each column of the tableau */
} Node;

/* The fit on all the open columns. */
typedef struct FullFit {
    size_t *columns; /* those used, then those aliased; room for the response too */
    size_t count, rank;
    double rss;
    bool *awkward;           /* for each column of the tableau */
    Dense triangle, inverse; /* only if no column is aliased */
} FullFit;

/* Moves a unit past the end of the list. The rest keep their order, and so their triangle. */
static OpenUnit take_out(Walk *walk, Node *node, size_t k) {
    const OpenUnit taken = node->units[k];
    for (node->count--; k < node->count; k++) node->units[k] = node->units[k + 1];
    set_toggle(walk->open, taken.unit);
    return node->units[node->count] = taken;
}

/* Offers the held units, alone and with each open one, and puts out those that would be aliased. */
static bool try_each_unit(Task *task, Walk *walk, Node *node) {
    Trials trials;
    if (!tableau_begin_trials(task, node->t, walk->tolerance, &trials)) return false;
    node->squares = trials.squares;
    const size_t held = walk->held_count;
    if (node->sizes.low <= held) walk_offer(walk, trials.squares[node->t.width - 1], NULL, 0);
    for (size_t k = node->count; k-- > 0 && node->sizes.high > held;) {
        OpenUnit *open = &node->units[k];
        Projection projection;
        if (!tableau_try(task, &trials, open->first, open->width, &projection)) return false;
        open->merit = projection.explained;
        if (projection.rank < open->width)
            take_out(walk, node, k);
        else if (node->sizes.low <= held + 1)
            walk_offer(walk, projection.residual, &open->unit, 1);
    }
    node->sizes.low = max_size(node->sizes.low, held + 2);
    return true;
}

static size_t list_open_columns(const Node *node, size_t *columns) {
    size_t count = 0;
    for (size_t k = 0; k < node->count; k++)
        for (size_t c = 0; c < node->units[k].width; c++)
            columns[count++] = node->units[k].first + c;
    columns[count] = node->t.width - 1;
    return count;
}

static bool fit_all(Task *task, const Walk *walk, const Node *node, FullFit *fit) {
    *fit = (FullFit){.columns = NEW(task, size_t, node->t.width),
                     .awkward = NEW_ZEROS(task, bool, node->t.width)};
    if (failed(task)) return false;
    fit->count = list_open_columns(node, fit->columns);
    /* With far more columns than rows the fit is as good as perfect, and 0 is a bound for free. */
    if (fit->count >= 2 * node->t.height) return true;
    fit->rank = tableau_triangulate(node->t, fit->columns, fit->count, walk->tolerance);
    fit->rss = tableau_squares(tableau_below(node->t, fit->rank), node->t.width - 1);
    for (size_t c = fit->rank; c < fit->count; c++) fit->awkward[fit->columns[c]] = true;
    return true;
}

static bool narrow_sizes(const Walk *walk, Sizes *sizes, double bound) {
    while (sizes->low <= sizes->high && !walk_has_hope(walk, sizes->high, bound)) sizes->high--;
    while (sizes->low < sizes->high && !walk_has_hope(walk, sizes->low, bound)) sizes->low++;
    return sizes->low <= sizes->high;
}

/* For a fit of full rank: a unit's merit becomes what its columns cost to put out one at a time,
 * and a column is awkward if the others nearly explain it. */
static bool weigh_units(Task *task, const Walk *walk, Node *node, FullFit *fit) {
    const size_t count = fit->count;
    fit->inverse = tableau_inverse(task, node->t, fit->columns, count);
    fit->triangle = dense_zeros(task, count + 1, count + 1);
    double *beta = NEW(task, double, count), *variance = NEW_ZEROS(task, double, count);
    if (failed(task)) return false;
    for (size_t j = 0; j <= count; j++)
        for (size_t i = 0; i <= j && i < count; i++)
            AT(fit->triangle, i, j) = tableau_row(node->t, i)[fit->columns[j]];
    AT(fit->triangle, count, count) = sqrt(fit->rss);
    multiply_vector(beta, fit->inverse, AS_IS, dense_column(fit->triangle, count));
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i <= j; i++)
            variance[i] += AT(fit->inverse, i, j) * AT(fit->inverse, i, j);

    const double least_squares = walk->tolerance * walk->tolerance;
    for (size_t k = 0, j = 0; k < node->count; k++) {
        node->units[k].merit = 0;
        for (size_t c = 0; c < node->units[k].width; c++, j++) {
            const size_t column = fit->columns[j];
            node->units[k].merit += beta[j] * beta[j] / variance[j];
            fit->awkward[column] = variance[j] * node->squares[column] > MOST_INFLATION ||
                                   variance[j] * least_squares > 1;
        }
    }
    return true;
}

/* The unit of most merit; among the awkward ones, unless they are so many that settling them all
 * would cost more than sweeps save. NOT_FOUND if the node is fit for sweeps. */
static size_t choose_unit(const Node *node, const FullFit *fit) {
    size_t best = 0, best_awkward = NOT_FOUND, awkward = 0;
    for (size_t k = 0; k < node->count; k++) {
        const OpenUnit *open = &node->units[k];
        if (open->merit > node->units[best].merit) best = k;
        if (open->width == 1 && !fit->awkward[open->first]) continue;
        if (!awkward++ || open->merit > node->units[best_awkward].merit) best_awkward = k;
    }
    if (awkward) return 3 * awkward <= node->count ? best_awkward : best;
    const bool nearly_perfect = fit->rss * MOST_INFLATION <= node->squares[node->t.width - 1];
    return fit->inverse.data && !nearly_perfect ? NOT_FOUND : best;
}

static bool search_with(Task *task, Walk *walk, const Node *node, OpenUnit held, size_t *columns) {
    for (size_t c = 0; c < held.width; c++)
        if (!tableau_eliminate(tableau_below(node->t, c), held.first + c, 0)) return true;
    const size_t count = list_open_columns(node, columns);
    const Tableau t = tableau_gather(task, tableau_below(node->t, held.width), columns, count + 1);
    OpenUnit *units = NEW_COPY(task, OpenUnit, node->units, node->count);
    if (failed(task)) return false;
    for (size_t k = 0, first = 0; k < node->count; first += units[k++].width)
        units[k].first = first;
    walk_toggle_held(walk, held.unit);
    const bool ok = search_by_rotations(task, walk, t, units, node->count, node->sizes);
    walk_toggle_held(walk, held.unit);
    return ok;
}

/* Searches the child that holds a unit, and makes the node its other child. False once the node is
 * finished, or on failure. */
static bool branch(Task *task, Walk *walk, Node *node) {
    node->sizes.high = min_size(node->sizes.high, walk->held_count + node->count);
    FullFit fit;
    if (node->sizes.low > node->sizes.high || !fit_all(task, walk, node, &fit) ||
        !narrow_sizes(walk, &node->sizes, fit.rss) ||
        walk_defers(walk, node->sizes, node->count, 8 * node->t.width * node->t.height))
        return false;
    if (fit.rank == fit.count && !weigh_units(task, walk, node, &fit)) return false;
    const size_t k = choose_unit(node, &fit);
    if (k != NOT_FOUND) return search_with(task, walk, node, take_out(walk, node, k), fit.columns);
    search_by_sweeps(task, walk, fit.triangle, fit.inverse, node->units, node->sizes);
    return false;
}

/* Recursion holds a unit, so it is no deeper than the largest size. */
bool search_by_rotations(Task *task, Walk *walk, Tableau t, OpenUnit *units, size_t count,
                         Sizes sizes) {
    Node node = {t, units, count, sizes, NULL};
    if (!try_each_unit(task, walk, &node)) return false;
    const Arena mark = task_mark(task);
    while (keep_going(task) && branch(task, walk, &node)) task_rewind(task, mark);
    for (size_t k = node.count; k < count; k++) set_toggle(walk->open, units[k].unit);
    return !failed(task);
}
