#include "models/active_set.h"

#include <math.h>
#include <string.h>

#include "base/progress.h"

enum { MOST_ENTRANTS = 32, SPARE_ROUNDS = 1000, ROUNDS_PER_COLUMN = 20 };

/* A column that the members explain but for this share of its square enters only by itself. */
static const double NEARLY_ALIASED = 1e-9;

bool active_set_begin(Task *task, ActiveSet *set, Quadratic *quadratic, size_t capacity,
                      bool has_ridge) {
    *set = (ActiveSet){
        .quadratic = quadratic,
        .beta = NEW_ZEROS(task, double, quadratic->columns),
        .sign = NEW_ZEROS(task, double, quadratic->columns),
        .members = {NEW(task, size_t, capacity), 0},
        .capacity = capacity,
        .gram = has_ridge ? dense_new(task, capacity, capacity) : (Dense){0},
        .products = dense_new(task, capacity, min_size(capacity, MOST_ENTRANTS)),
        .pull = NEW(task, double, capacity),
        .step = NEW(task, double, capacity),
    };
    return growing_begin(task, &set->factor, capacity);
}

/* The upper triangle of H on the members, a few columns at a time. */
static bool compute_gram(Task *task, const ActiveSet *set, Dense gram) {
    for (size_t first = 0; first < gram.columns; first += MOST_ENTRANTS) {
        const size_t count = min_size(MOST_ENTRANTS, gram.columns - first);
        if (!keep_going(task) ||
            !set->quadratic->products(task, set->quadratic,
                                      (ColumnList){set->members.index, first + count},
                                      (ColumnList){set->members.index + first, count},
                                      dense_block(gram, 0, first, first + count, count)))
            return false;
    }
    return true;
}

static bool refactor(Task *task, ActiveSet *set, const NetPenalty *penalty) {
    if (!set->stale && set->ridge == penalty->ridge) return true;
    const size_t count = set->members.count;
    const Arena mark = task_mark(task);
    const Dense gram =
        set->gram.data ? dense_block(set->gram, 0, 0, count, count) : dense_new(task, count, count);
    if (!gram.data || (set->stale && !compute_gram(task, set, gram))) return false;
    for (size_t k = 0; k < count; k++) set->step[k] = penalty->l2[set->members.index[k]];
    growing_reset(&set->factor, gram, set->step);
    set->stale = false;
    set->ridge = penalty->ridge;
    task_rewind(task, mark);
    return true;
}

static void drop(ActiveSet *set, size_t k) {
    size_t *index = set->members.index;
    const size_t after = --set->members.count - k;
    set->beta[index[k]] = set->sign[index[k]] = 0;
    memmove(index + k, index + k + 1, after * sizeof *index);
    memmove(set->pull + k, set->pull + k + 1, after * sizeof *set->pull);
    growing_remove(&set->factor, k);
    for (size_t j = k; set->gram.data && j < set->members.count; j++) {
        double *to = dense_column(set->gram, j);
        const double *from = dense_column(set->gram, j + 1);
        memcpy(to, from, k * sizeof *to);
        memcpy(to + k, from + k + 1, (j + 1 - k) * sizeof *to);
    }
}

/* The share of the step at which member k's coefficient reaches 0, or 2 if it does not. */
static inline double crossing(const ActiveSet *set, const NetPenalty *penalty, size_t k) {
    const size_t j = set->members.index[k];
    const bool crosses = set->sign[j] * (set->beta[j] + set->step[k]) <= 0 && penalty->l1[j] > 0;
    if (!crosses) return 2;
    return set->beta[j] == 0 ? 0 : fmax(0, -set->beta[j] / set->step[k]);
}

/* Takes the step as far as the first crossing, and returns that share of it. */
static double advance(ActiveSet *set, const NetPenalty *penalty) {
    double share = 1;
    for (size_t k = 0; k < set->members.count; k++) {
        const double at = crossing(set, penalty, k);
        if (at < share) share = at;
    }
    for (size_t k = set->members.count; k-- > 0;) {
        if (crossing(set, penalty, k) <= share) {
            drop(set, k);
        } else {
            set->beta[set->members.index[k]] += share * set->step[k];
            set->pull[k] *= 1 - share;
        }
    }
    return share;
}

/* To the minimum over the members, with their signs. */
static bool descend(Task *task, ActiveSet *set, const NetPenalty *penalty) {
    for (size_t k = 0; k < set->members.count; k++) {
        const size_t j = set->members.index[k];
        set->pull[k] = set->quadratic->gradient[j] - penalty->l1[j] * set->sign[j] -
                       penalty->l2[j] * set->beta[j];
    }
    do {
        memcpy(set->step, set->pull, set->members.count * sizeof *set->step);
        growing_solve(&set->factor, set->step);
    } while (advance(set, penalty) < 1 && keep_going(task));
    for (size_t k = 0; k < set->members.count; k++) {
        const size_t j = set->members.index[k];
        set->quadratic->gradient[j] = penalty->l1[j] * set->sign[j] + penalty->l2[j] * set->beta[j];
    }
    set->quadratic->update(set->quadratic, set->members, set->beta, true);
    return !failed(task);
}

/* The columns that most break the optimality condition, worst first. */
typedef struct Entrants {
    size_t count, index[MOST_ENTRANTS];
    double excess[MOST_ENTRANTS];
} Entrants;

static void rank_entrant(Entrants *entrants, size_t j, double excess) {
    if (entrants->count == MOST_ENTRANTS && excess <= entrants->excess[MOST_ENTRANTS - 1]) return;
    if (entrants->count < MOST_ENTRANTS) entrants->count++;
    size_t k = entrants->count - 1;
    for (; k > 0 && entrants->excess[k - 1] < excess; k--) {
        entrants->index[k] = entrants->index[k - 1];
        entrants->excess[k] = entrants->excess[k - 1];
    }
    entrants->index[k] = j;
    entrants->excess[k] = excess;
}

static void find_entrants(const ActiveSet *set, const NetPenalty *penalty, Entrants *entrants) {
    const Quadratic *quadratic = set->quadratic;
    double magnitude = quadratic->scale;
    for (size_t k = 0; k < set->members.count; k++) {
        const size_t j = set->members.index[k];
        magnitude += fabs(set->beta[j]) * quadratic->length[j];
    }
    entrants->count = 0;
    for (size_t k = 0; k < quadratic->candidates.count; k++) {
        const size_t j = quadratic->candidates.index[k];
        const double excess = fabs(quadratic->gradient[j]) - penalty->l1[j];
        const double length = quadratic->length[j];
        if (excess > GRADIENT_ROUNDING * magnitude * length && set->sign[j] == 0 && length > 0)
            rank_entrant(entrants, j, excess / length);
    }
}

/* An entrant that is aliased with the members gets a pivot at the level of rounding. The next step
 * then runs along the direction that leaves the fit as it is, until a member gives way to it. */
static bool admit(Task *task, ActiveSet *set, const NetPenalty *penalty, Entrants *entrants) {
    const size_t old = set->members.count, count = min_size(entrants->count, set->capacity - old);
    size_t *index = set->members.index;
    memcpy(index + old, entrants->index, count * sizeof *index);
    if (!set->quadratic->products(task, set->quadratic, (ColumnList){index, old + count},
                                  (ColumnList){entrants->index, count}, set->products))
        return false;
    for (size_t e = 0; e < count; e++) {
        const size_t j = entrants->index[e], place = set->members.count;
        for (size_t later = e; later < count; later++)
            AT(set->products, place, later) = AT(set->products, old + e, later);
        const double *column = dense_column(set->products, e);
        const double diagonal = column[place] + penalty->l2[j];
        const bool aliased = !growing_append(&set->factor, column, diagonal, NEARLY_ALIASED);
        if (aliased && e > 0) continue;
        if (aliased) growing_append(&set->factor, column, diagonal, 0);
        if (set->gram.data)
            memcpy(dense_column(set->gram, place), column, (place + 1) * sizeof *column);
        index[set->members.count++] = j;
        set->sign[j] = copysign(1, set->quadratic->gradient[j]);
        if (aliased) break;
    }
    return true;
}

static bool any_stayed(const ActiveSet *set, const Entrants *entrants) {
    for (size_t e = 0; e < entrants->count; e++)
        if (set->sign[entrants->index[e]] != 0) return true;
    return false;
}

bool active_set_minimise(Task *task, ActiveSet *set, const NetPenalty *penalty) {
    if (!refactor(task, set, penalty) || !descend(task, set, penalty)) return false;
    for (size_t round = 0; round < SPARE_ROUNDS + ROUNDS_PER_COLUMN * set->capacity; round++) {
        Entrants entrants;
        find_entrants(set, penalty, &entrants);
        set->overflowed = entrants.count > 0 && set->members.count == set->capacity;
        if (entrants.count == 0 || set->overflowed) return true;
        if (!keep_going(task) || !admit(task, set, penalty, &entrants) ||
            !descend(task, set, penalty))
            return false;
        /* In exact arithmetic one of them always stays, so their excess was rounding. */
        if (!any_stayed(set, &entrants)) return true;
    }
    return fail(task, "the penalised fit did not converge");
}

void active_set_restart(ActiveSet *set, const double *beta) {
    set->members.count = 0;
    for (size_t j = 0; j < set->quadratic->columns; j++) {
        const bool member = beta[j] != 0 && set->members.count < set->capacity;
        set->beta[j] = member ? beta[j] : 0;
        set->sign[j] = member ? copysign(1, beta[j]) : 0;
        if (member) set->members.index[set->members.count++] = j;
    }
    set->stale = true;
}

bool active_set_trace(Task *task, ActiveSet *set, const NetPenalty *penalty, double *trace) {
    if (!refactor(task, set, penalty) || !growing_inverse_diagonal(task, &set->factor, set->step))
        return false;
    *trace = 0;
    for (size_t k = 0; k < set->members.count; k++)
        *trace += fmax(0, 1 - penalty->l2[set->members.index[k]] * set->step[k]);
    return true;
}
