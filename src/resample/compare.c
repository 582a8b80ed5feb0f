#include "resample/compare.h"

#include <string.h>

#include "base/sort.h"
#include "resample/criteria.h"

/* For each row of the data, the model's row; NO_ROW if it is not in the sample. */
static uint32_t *rows_by_data_row(Task *task, const Model *model) {
    uint32_t *rows = NEW(task, uint32_t, model->recipe.frame->data_rows);
    if (!rows) return NULL;
    memset(rows, 0xff, model->recipe.frame->data_rows * sizeof *rows);
    for (size_t i = 0; i < model->recipe.problem->rows; i++)
        if (model->sample.counts[i]) rows[data_row(model, i)] = (uint32_t)i;
    return rows;
}

/* Two models' rows, for each row of the data. */
typedef struct Pairing {
    const uint32_t *a, *b;
    size_t count;
} Pairing;

/* NULL stands for all 1. */
static bool agree(Pairing pairing, const double *a, const double *b) {
    for (size_t i = 0; i < pairing.count; i++)
        if (pairing.a[i] != NO_ROW && pairing.b[i] != NO_ROW &&
            (a ? a[pairing.a[i]] : 1) != (b ? b[pairing.b[i]] : 1))
            return false;
    return true;
}

static bool responses_agree(Pairing pairing, const Problem *first, const Problem *second) {
    bool same = first->responses == second->responses;
    for (size_t r = 0; same && r < first->responses; r++)
        same = agree(pairing, first->y[r], second->y[r]);
    return same;
}

bool same_responses(Task *task, const Model *a, const Model *b) {
    const Arena mark = task_mark(task);
    const Pairing pairing = {rows_by_data_row(task, a), rows_by_data_row(task, b),
                             a->recipe.frame->data_rows};
    const bool same =
        !failed(task) && responses_agree(pairing, a->recipe.problem, b->recipe.problem);
    task_rewind(task, mark);
    return same;
}

static bool refuse_responses(Task *task, const Model *a, const Model *b) {
    const char *first = variable_name(a->recipe.problem, a->recipe.problem->columns);
    const char *second = variable_name(b->recipe.problem, b->recipe.problem->columns);
    const char *event = a->coding.event_name, *other = b->coding.event_name;
    if (strcmp(first, second) != 0 || a->recipe.problem->responses != b->recipe.problem->responses)
        return fail(task,
                    "the responses differ ('%s' and '%s'), so the errors are not on one scale",
                    first, second);
    if (event && other && strcmp(event, other) != 0)
        return fail(task, "the events differ ('%s' and '%s'); give both the same event=", event,
                    other);
    return fail(task, "the responses differ in their values, or in the order of the rows");
}

static bool check_same_data(Task *task, const Model *a, const Model *b, Pairing pairing) {
    const Problem *first = a->recipe.problem, *second = b->recipe.problem;
    if (!responses_agree(pairing, first, second)) return refuse_responses(task, a, b);
    if (!agree(pairing, first->weights, second->weights))
        return fail(task, "the weights differ, so the errors are not on one scale");
    const Frame *variables = a->recipe.frame->variables;
    for (size_t j = 0; a->formula && b->formula && j < variables->count; j++) {
        const Column *own = variables->columns[j];
        const Column *other = frame_find(b->recipe.frame->variables, variables->names->items[j]);
        if (other && own->kind == COLUMN_NUMBER && other->kind == COLUMN_NUMBER &&
            !agree(pairing, own->values, other->values))
            return fail(task, "the data differ in column '%s'", variables->names->items[j]);
    }
    return true;
}

static const Model *on_rows(Task *task, const Model *model, const bool *shared,
                            const Random *random) {
    const size_t rows = model->recipe.problem->rows;
    Count *counts = NEW(task, Count, rows);
    if (!counts) return NULL;
    for (size_t i = 0; i < rows; i++)
        counts[i] = shared[data_row(model, i)] ? model->sample.counts[i] : 0;
    if (memcmp(counts, model->sample.counts, rows) == 0) return model;
    /* A stream of its own leaves the resamples as they would be for any other model. */
    Random own;
    random_branch(&own, random, SIZE_MAX);
    return model_refit(task, model, &model->recipe.method.tuning, counts, &own);
}

size_t put_on_shared_rows(Task *task, const Model **models, size_t count, const Random *random) {
    const size_t n = models[0]->recipe.frame->data_rows;
    const uint32_t *first = rows_by_data_row(task, models[0]);
    bool *shared = NEW(task, bool, n);
    if (failed(task)) return 0;
    memset(shared, true, n);
    for (size_t m = 0; m < count; m++) {
        if (models[m]->recipe.frame->data_rows != n)
            return fail(task, "models 1 and %zu were fitted to different data, of %zu and %zu rows",
                        m + 1, n, models[m]->recipe.frame->data_rows);
        const uint32_t *own = rows_by_data_row(task, models[m]);
        if (!own || !check_same_data(task, models[0], models[m], (Pairing){first, own, n}))
            return fail_within(task, "models 1 and %zu", m + 1);
        for (size_t i = 0; i < n; i++) shared[i] &= own[i] != NO_ROW;
    }
    size_t rows = 0;
    for (size_t i = 0; i < n; i++) rows += shared[i];
    if (rows == 0) return fail(task, "the models have no rows in common");
    for (size_t m = 0; m < count; m++)
        if (!(models[m] = on_rows(task, models[m], shared, random))) return 0;
    return rows;
}

/* A model's groups or strata, for each row of another model with the same sample. */
static const double *codes_for(Task *task, const Model *model, const Model *owner,
                               const double *codes) {
    const uint32_t *rows = rows_by_data_row(task, owner);
    double *moved = NEW_ZEROS(task, double, model->recipe.problem->rows);
    for (size_t i = 0; !failed(task) && i < model->recipe.problem->rows; i++)
        if (model->sample.counts[i]) moved[i] = codes[rows[data_row(model, i)]];
    return failed(task) ? NULL : moved;
}

/* Whether two codings put the rows in the same classes, in the same order. */
static bool same_classes(Task *task, const Sample *sample, const double *a, const double *b) {
    const uint32_t *order = order_numbers(task, a, sample->problem->rows, ASCENDING);
    for (size_t i = 0, last = NOT_FOUND; order && i < sample->problem->rows; i++) {
        const size_t row = order[i];
        if (!sample->counts[row]) continue;
        if (last != NOT_FOUND && (a[row] == a[last] ? b[row] != b[last] : b[row] <= b[last]))
            return false;
        last = row;
    }
    return order;
}

static bool adopt_codes(Task *task, const Model *model, const Model *owner, const double *codes,
                        const char *option, const double **shared) {
    if (!codes) return true;
    const double *moved = codes_for(task, model, owner, codes);
    if (moved && !*shared) *shared = moved;
    return moved &&
           (same_classes(task, &model->sample, *shared, moved) ||
            fail(task, "the models have different %s; say which to use with %s=", option, option));
}

bool share_grouping(Task *task, const Model *const *models, size_t count, const Model *model,
                    Grouping *grouping) {
    const Grouping given = *grouping;
    for (size_t m = 0; m < count && !failed(task); m++) {
        const Problem *own = models[m]->recipe.problem;
        if (!given.groups)
            adopt_codes(task, model, models[m], own->groups, "groups", &grouping->groups);
        if (!given.strata)
            adopt_codes(task, model, models[m], own->strata, "strata", &grouping->strata);
    }
    return !failed(task);
}

double largest_model_variance(const Model *const *models, size_t count) {
    double most = -1, variance = NAN;
    for (size_t m = 0; m < count; m++) {
        const Candidate best = models[m]->choice.best;
        if (models[m]->coding.family == FAMILY_BINOMIAL) continue;
        if (!(best.path->df[best.index] > most) || isnan(residual_variance(best))) continue;
        most = best.path->df[best.index];
        variance = residual_variance(best);
    }
    return variance;
}

Estimate paired_difference(Task *task, const Assessment *assessment, const Assessment *best) {
    const Dense own = assessment->fold_means;
    Estimate difference = {assessment->cv - best->cv, 0};
    double *gaps = NEW(task, double, own.rows);
    for (size_t repeat = 0; gaps && repeat < own.columns; repeat++) {
        size_t count = 0;
        for (size_t k = 0; k < own.rows; k++)
            if (!isnan(AT(own, k, repeat)))
                gaps[count++] = AT(own, k, repeat) - AT(best->fold_means, k, repeat);
        difference.error += combine_folds(gaps, 1, NULL, count).error / (double)own.columns;
    }
    return difference;
}
