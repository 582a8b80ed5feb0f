#include "resample/plan.h"

#include <string.h>

#include "base/sort.h"

enum { DRAWN_AT_ONCE = 2048, CACHED_COUNTS = 1 << 18 };

/* Each group must lie in one stratum. `rows` are in order of group. */
static bool check_nesting(Task *task, const Problem *problem, const uint32_t *rows, size_t count) {
    for (size_t i = 1; problem->strata && i < count; i++)
        if (problem->groups[rows[i]] == problem->groups[rows[i - 1]] &&
            problem->strata[rows[i]] != problem->strata[rows[i - 1]])
            return fail(task,
                        "a group has rows in more than one stratum, so it cannot be drawn whole");
    return true;
}

static uint32_t *rows_in_unit_order(Task *task, const Sample *sample) {
    const Problem *problem = sample->problem;
    const size_t count = sample->distinct;
    uint32_t *order = NEW(task, uint32_t, count);
    if (!order) return NULL;
    for (size_t row = 0, i = 0; i < count; row++)
        if (sample->counts[row]) order[i++] = (uint32_t)row;
    if (problem->groups && sort_rows(task, problem->groups, order, count, ASCENDING))
        check_nesting(task, problem, order, count);
    if (problem->strata) sort_rows(task, problem->strata, order, count, ASCENDING);
    return failed(task) ? NULL : order;
}

bool find_units(Task *task, const Sample *sample, Units *units) {
    const Problem *problem = sample->problem;
    const double *groups = problem->groups, *strata = problem->strata;
    size_t *ends = NEW(task, size_t, strata ? sample->distinct : 1);
    if (!ends) return false;
    ends[0] = sample->distinct;
    *units = (Units){sample, sample->distinct, .strata = 1, .stratum_end = ends};
    if (!groups && !strata && sample->distinct == problem->rows) return true;

    uint32_t *unit_of = NEW_ZEROS(task, uint32_t, problem->rows);
    const uint32_t *order = rows_in_unit_order(task, sample);
    if (failed(task)) return false;
    units->count = 0;
    for (size_t i = 0; i < sample->distinct; i++) {
        const size_t row = order[i], previous = order[i ? i - 1 : 0];
        units->strata += strata && strata[row] != strata[previous];
        units->count += !groups || i == 0 || groups[row] != groups[previous];
        unit_of[row] = (uint32_t)units->count - 1;
        ends[units->strata - 1] = units->count;
    }
    units->unit_of = unit_of;
    return true;
}

static size_t stratum_start(const Units *units, size_t stratum) {
    return stratum ? units->stratum_end[stratum - 1] : 0;
}

static bool draw_unit_folds(Task *task, Random *random, const Units *units, size_t count,
                            uint32_t *fold_of) {
    size_t largest = 0;
    for (size_t s = 0; s < units->strata; s++)
        largest = max_size(largest, units->stratum_end[s] - stratum_start(units, s));
    uint32_t *drawn = NEW(task, uint32_t, largest);
    for (size_t s = 0; drawn && s < units->strata; s++) {
        const size_t start = stratum_start(units, s), size = units->stratum_end[s] - start;
        if (!sample_without_replacement(task, random, size, size, drawn)) return false;
        /* If every stratum started at the first fold, small strata would leave the last empty. */
        const size_t shift = largest < count ? start : 0;
        for (size_t block = 0, i = 0; i < size; block++) {
            const uint32_t fold = (uint32_t)((block + shift) % count);
            for (const size_t end = i + size / count + (block < size % count); i < end; i++) {
                FETCH_AHEAD(fold_of + start, drawn, i, size);
                fold_of[start + drawn[i]] = fold;
            }
        }
    }
    return drawn;
}

bool draw_folds(Task *task, Random *random, const Units *units, size_t count, Folds *folds) {
    const size_t rows = units->sample->problem->rows;
    uint32_t *fold_of = NEW(task, uint32_t, rows);
    const Arena mark = task_mark(task);
    uint32_t *of_unit = units->unit_of ? NEW(task, uint32_t, units->count) : fold_of;
    if (failed(task)) return false;
    for (size_t unit = 0; count == 0 && unit < units->count; unit++) of_unit[unit] = (uint32_t)unit;
    if (count && !draw_unit_folds(task, random, units, count, of_unit)) return false;
    for (size_t i = 0; units->unit_of && i < rows; i++) fold_of[i] = of_unit[units->unit_of[i]];
    task_rewind(task, mark);
    *folds = (Folds){count ? count : units->count, fold_of};
    return true;
}

/* A unit is drawn 256 times with a chance below 1/256!, so a Count cannot overflow. */
static void count_draws(Random *random, size_t size, Count *counts) {
    memset(counts, 0, size);
    for (size_t done = 0; done < size; done += DRAWN_AT_ONCE) {
        uint32_t drawn[DRAWN_AT_ONCE];
        const size_t count = min_size(DRAWN_AT_ONCE, size - done);
        sample_with_replacement(random, size, count, drawn);
        for (size_t i = 0; i < count; i++) {
            if (size > CACHED_COUNTS) FETCH_AHEAD(counts, drawn, i, count);
            counts[drawn[i]]++;
        }
    }
}

bool draw_resample(Task *task, Random *random, const Units *units, Count *counts) {
    const Sample *sample = units->sample;
    const bool direct = !units->unit_of && sample->size == sample->distinct;
    const Arena mark = task_mark(task);
    Count *of_unit = direct ? counts : NEW(task, Count, units->count);
    if (!of_unit) return false;
    for (size_t s = 0; s < units->strata; s++) {
        const size_t start = stratum_start(units, s);
        count_draws(random, units->stratum_end[s] - start, of_unit + start);
    }
    for (size_t i = 0; !direct && i < sample->problem->rows; i++) {
        const size_t copies = sample->counts[i] * of_unit[units->unit_of ? units->unit_of[i] : i];
        counts[i] = (Count)min_size(copies, UINT8_MAX);
    }
    task_rewind(task, mark);
    return true;
}

bool fold_rows(Task *task, const Sample *sample, const Folds *folds, size_t fold, Rows *rows) {
    const size_t n = sample->problem->rows;
    size_t count = 0;
    for (size_t i = 0; i < n; i++) count += (folds->fold_of[i] == fold) & (sample->counts[i] != 0);
    uint32_t *index = NEW(task, uint32_t, count + 1);
    if (!index) return false;
    for (size_t i = 0, kept = 0; i < n; i++) {
        index[kept] = (uint32_t)i;
        kept += (folds->fold_of[i] == fold) & (sample->counts[i] != 0);
    }
    *rows = (Rows){index, 0, count};
    return true;
}
