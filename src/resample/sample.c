#include "resample/sample.h"

VECTORISED_EXACT static void add_counts(Sample *sample, size_t rows) {
    uint32_t size = 0, distinct = 0;
    for (size_t i = 0; i < rows; i++) {
        size += sample->counts[i];
        distinct += sample->counts[i] != 0;
    }
    sample->size = size;
    sample->distinct = distinct;
}

Sample sample_of(const Problem *problem, const Count *counts) {
    Sample sample = {.problem = problem, .counts = counts};
    add_counts(&sample, problem->rows);
    if (!problem->weights) sample.weight = (double)sample.size;
    for (size_t i = 0; problem->weights && i < problem->rows; i++)
        sample.weight += counts[i] * problem->weights[i];
    return sample;
}

bool regroup(Task *task, Sample *sample, Grouping grouping) {
    Problem *problem = NEW_COPY(task, Problem, sample->problem, 1);
    if (!problem) return false;
    if (grouping.groups) problem->groups = grouping.groups;
    if (grouping.strata) problem->strata = grouping.strata;
    sample->problem = problem;
    return true;
}

bool sample_rows(Task *task, const Sample *sample, Rows *rows, const double **weights) {
    *rows = (Rows){.count = sample->distinct};
    if (sample->distinct < sample->problem->rows) {
        uint32_t *index = NEW(task, uint32_t, sample->distinct + 1);
        if (!index) return false;
        for (size_t i = 0, kept = 0; i < sample->problem->rows; i++) {
            index[kept] = (uint32_t)i;
            kept += sample->counts[i] != 0;
        }
        rows->index = index;
    }
    if (!weights) return true;
    double *values = NEW(task, double, rows->count);
    if (!values) return false;
    for (size_t i = 0; i < rows->count; i++) values[i] = sample_weight(sample, row_at(*rows, i));
    *weights = values;
    return true;
}

const uint32_t *repeated_rows(Task *task, const Sample *sample) {
    uint32_t *rows = NEW(task, uint32_t, sample->size);
    if (!rows) return NULL;
    for (size_t row = 0, i = 0; i < sample->size; row++)
        for (Count copy = 0; copy < sample->counts[row]; copy++) rows[i++] = (uint32_t)row;
    return rows;
}

VECTORISED_EXACT static void fill_weights(double *restrict out, const Count *counts,
                                          const double *weights, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = counts[i];
    for (size_t i = 0; weights && i < count; i++) out[i] *= weights[i];
}

void weights_of_samples(const void *context, size_t sample, size_t first, size_t count,
                        double *weights) {
    const Sample *chosen = (const Sample *)context + sample;
    const double *given = chosen->problem->weights;
    fill_weights(weights, chosen->counts + first, given ? given + first : NULL, count);
}

const char *variable_name(const Problem *problem, size_t index) {
    const Design *design = problem->design;
    return index < problem->columns ? design->names->items[index]
                                    : design->response_names->items[index - problem->columns];
}
