#include "models/sites.h"

#include "base/sort.h"

bool order_rows(Task *task, const Method *method, const Problem *problem, const void **prepared) {
    (void)method;
    size_t j = problem->columns - 1;
    uint32_t *order = order_numbers(task, problem->x[j], problem->rows, ASCENDING);
    while (order && j-- > 0)
        if (!sort_rows(task, problem->x[j], order, problem->rows, ASCENDING)) return false;
    *prepared = order;
    return order;
}

static bool is_same_number(double a, double b) {
    return fabs(a - b) <= 2 * DBL_EPSILON * fabs(a);
}

static bool agree_after_first(const Problem *problem, size_t a, size_t b) {
    for (size_t j = 1; j < problem->columns; j++)
        if (!is_same_number(problem->x[j][a], problem->x[j][b])) return false;
    return true;
}

static const uint32_t *rows_in_order(Task *task, const Sample *sample, const uint32_t *order) {
    if (sample->distinct == sample->problem->rows) return order;
    uint32_t *rows = NEW(task, uint32_t, sample->distinct + 1);
    for (size_t i = 0, kept = 0; rows && i < sample->problem->rows; i++) {
        rows[kept] = order[i];
        kept += sample->counts[order[i]] != 0;
    }
    return rows;
}

/* The arrays come with an entry for each member, and are left with one for each site. */
static void merge_members(Sites *sites, double *x, double *weight, double *y, uint32_t *first) {
    const Sample *sample = sites->sample;
    size_t site = 0;
    first[0] = 0;
    for (size_t i = 1; i < sample->distinct; i++) {
        if (is_same_number(x[site], x[i]) &&
            agree_after_first(sample->problem, sites->rows[first[site]], sites->rows[i])) {
            const double deviation = y[i] - y[site], share = weight[i] / (weight[site] + weight[i]);
            sites->within += weight[site] * share * deviation * deviation;
            y[site] += share * deviation;
            weight[site] += weight[i];
        } else {
            first[++site] = (uint32_t)i;
            x[site] = x[i];
            weight[site] = weight[i];
            y[site] = y[i];
        }
    }
    sites->count = site + 1;
    first[sites->count] = (uint32_t)sample->distinct;
}

bool find_sites(Task *task, const Path *path, Sites *sites) {
    const Sample *sample = path->sample;
    const size_t n = sample->distinct;
    if (n == 0) return fail(task, "there are no rows to fit");
    const uint32_t *rows = rows_in_order(task, sample, path->prepared);
    double *x = NEW(task, double, n), *weight = NEW(task, double, n), *y = NEW(task, double, n);
    uint32_t *first = NEW(task, uint32_t, n + 1);
    if (failed(task)) return false;
    gather_numbers(x, sample->problem->x[0], rows, n);
    gather_numbers(y, sample->problem->y[0], rows, n);
    *sites = (Sites){sample, 0, x, weight, y, .level = y[n / 2], .first = first, .rows = rows};
    for (size_t i = 0; i < n; i++) {
        weight[i] = sample->size == n ? 1 : sample->counts[rows[i]];
        y[i] -= sites->level;
    }
    merge_members(sites, x, weight, y, first);
    return true;
}

bool wants_measures(const Path *path) {
    const Tuning *tuning = &path->method->tuning;
    return path->purpose == PURPOSE_SHOW ||
           (path->purpose == PURPOSE_CHOOSE && !tuning->fixed && tuning->by != BY_CV);
}

bool wants_press(const Path *path) {
    const Tuning *tuning = &path->method->tuning;
    return !tuning->fixed && tuning->by == BY_LOOCV && tuning->loss.kind == LOSS_SQUARED;
}

bool record_measures(Task *task, Path *path, const Sites *sites, const Measures *measures) {
    double *press = NEW(task, double, path->count), *squares = NEW(task, double, path->count);
    if (failed(task)) return false;
    for (size_t k = 0; k < path->count; k++) {
        path->df[k] = measures[k].df;
        path->rss[k] = measures[k].rss + sites->within;
        press[k] = measures[k].press;
        squares[k] = measures[k].press_squares;
        if (!isfinite(path->rss[k]))
            return fail(task, "the values of '%s' are too large to square; rescale it",
                        variable_name(path->sample->problem, path->sample->problem->columns));
    }
    if (wants_press(path)) {
        path->press = press;
        path->press_squares = squares;
    }
    return true;
}
