#include "base/draws.h"

#include <math.h>
#include <string.h>

#include "base/distributions.h"
#include "base/progress.h"

enum { NORMALS_AT_ONCE = 256, ALIAS_METHOD_ABOVE = 200 };

/* Wichura's (1988) algorithm AS 241 for |p − ½| ≤ 0.425, where it is one rational function and so
 * can be vectorised. Its rounding has to match that of normal_quantile(). */
static const double central_width = 0.425;
static const double central_numerator[] = {
    2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
    13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608};
static const double central_denominator[] = {
    5226.495278852854561,  28729.085735721942674, 39307.89580009271061,  21213.794301586595867,
    5394.1960214247511077, 687.1870074920579083,  42.313330701600911252, 1};

/* One uniform has too few bits for the far tails, so R takes the leading 27 from another. */
VECTORISED_EXACT static void invert_centre(const double *uniforms, size_t count, double *p,
                                           double *out) {
    for (size_t i = 0; i < count; i++) {
        p[i] = ((int32_t)(0x1p27 * uniforms[2 * i]) + uniforms[2 * i + 1]) * 0x1p-27;
        const double q = p[i] - 0.5, r = 0.180625 - q * q;
        double above = central_numerator[0], below = central_denominator[0];
        for (size_t k = 1; k < COUNT_OF(central_numerator); k++) {
            above = above * r + central_numerator[k];
            below = below * r + central_denominator[k];
        }
        out[i] = q * above / below;
    }
}

void random_normals(Random *random, double *out, size_t count) {
    for (size_t first = 0; first < count; first += NORMALS_AT_ONCE) {
        const size_t size = min_size(NORMALS_AT_ONCE, count - first);
        double uniforms[2 * NORMALS_AT_ONCE], p[NORMALS_AT_ONCE];
        random_uniforms(random, uniforms, 2 * size);
        invert_centre(uniforms, size, p, out + first);
        size_t tails[NORMALS_AT_ONCE], tail_count = 0;
        for (size_t i = 0; i < size; i++) {
            tails[tail_count] = i;
            tail_count += fabs(p[i] - 0.5) > central_width;
        }
        for (size_t k = 0; k < tail_count; k++)
            out[first + tails[k]] = normal_quantile(p[tails[k]]);
    }
}

typedef struct Outcome {
    double chance;
    uint32_t index;
} Outcome;

/* Puts `item` at or below `place` in a heap that has the least on top. */
static void sift_down(Outcome *heap, size_t size, size_t place, Outcome item) {
    for (size_t child; (child = 2 * place + 1) < size; place = child) {
        child += child + 1 < size && heap[child].chance > heap[child + 1].chance;
        if (item.chance <= heap[child].chance) break;
        heap[place] = heap[child];
    }
    heap[place] = item;
}

/* The draws depend on how ties fall, so this has to be a heapsort, as it is in R. */
static void sort_likeliest_first(Outcome *outcomes, size_t n) {
    for (size_t place = n / 2; place-- > 0;) sift_down(outcomes, n, place, outcomes[place]);
    for (size_t size = n; size-- > 1;) {
        const Outcome displaced = outcomes[size];
        outcomes[size] = outcomes[0];
        sift_down(outcomes, size, 0, displaced);
    }
}

/* The first outcome at which the running total of chances reaches `point`. */
static size_t outcome_at(const Outcome *outcomes, size_t n, double point) {
    size_t place = 0;
    for (double total = outcomes[0].chance; point > total && place + 1 < n;)
        total += outcomes[++place].chance;
    return place;
}

static bool draw_by_search(Task *task, Random *random, Outcome *outcomes, size_t n, size_t size,
                           bool replace, uint32_t *indexes) {
    sort_likeliest_first(outcomes, n);
    double remaining = 1;
    for (size_t i = 0; i < size && keep_going(task); i++) {
        const size_t place = outcome_at(outcomes, n, remaining * random_uniform(random));
        indexes[i] = outcomes[place].index;
        if (replace) continue;
        remaining -= outcomes[place].chance;
        memmove(outcomes + place, outcomes + place + 1, (--n - place) * sizeof *outcomes);
    }
    return !failed(task);
}

/* The rounding sampler takes the cell and the place in it from one uniform. */
static uint32_t draw_from_cells(Random *random, const Outcome *cells, size_t n) {
    uint32_t cell = 0;
    if (random->sampler == SAMPLER_REJECTION) sample_with_replacement(random, n, 1, &cell);
    const double uniform = random_uniform(random);
    const double point =
        random->sampler == SAMPLER_REJECTION ? cell + uniform : (double)n * uniform;
    if (random->sampler == SAMPLER_ROUNDING) cell = (uint32_t)point;
    return point < cell + cells[cell].chance ? cell : cells[cell].index;
}

/* Walker's (1977) alias method. Cell i yields i with the chance that it is left with, and otherwise
 * its `index`. In `queue` the underfull cells stand before the overfull. */
static bool draw_by_alias(Task *task, Random *random, Outcome *cells, size_t n, size_t size,
                          uint32_t *indexes) {
    uint32_t *queue = NEW_ZEROS(task, uint32_t, n);
    if (!queue) return false;
    size_t underfull = 0, donor = n;
    for (size_t i = 0; i < n; i++) {
        cells[i].chance *= (double)n;
        queue[cells[i].chance < 1 ? underfull++ : --donor] = (uint32_t)i;
    }
    for (size_t k = 0; underfull > 0 && donor < n && k + 1 < n; k++) {
        Outcome *cell = &cells[queue[k]], *giver = &cells[queue[donor]];
        cell->index = queue[donor];
        giver->chance += cell->chance - 1;
        donor += giver->chance < 1;
    }
    for (size_t i = 0; i < size; i++) indexes[i] = draw_from_cells(random, cells, n);
    return true;
}

bool sample_with_weights(Task *task, Random *random, const double *weights, size_t n, size_t size,
                         bool replace, uint32_t *indexes) {
    double total = 0;
    size_t possible = 0, likely = 0;
    for (size_t i = 0; i < n; i++) {
        total += weights[i];
        possible += weights[i] > 0;
        if (!(weights[i] >= 0) || isinf(total))
            return fail(task, "element %zu of 'prob' must be finite, and 0 or more", i + 1);
    }
    if (possible < (replace ? 1 : max_size(size, 1)))
        return fail(task, "too few elements of 'prob' are more than 0");
    Outcome *outcomes = NEW(task, Outcome, n);
    if (!outcomes) return false;
    for (size_t i = 0; i < n; i++) {
        outcomes[i] = (Outcome){weights[i] / total, (uint32_t)i};
        likely += (double)n * outcomes[i].chance > 0.1;
    }
    return replace && likely > ALIAS_METHOD_ABOVE
               ? draw_by_alias(task, random, outcomes, n, size, indexes)
               : draw_by_search(task, random, outcomes, n, size, replace, indexes);
}
