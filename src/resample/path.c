#include "resample/path.h"

#include <string.h>

#include "base/parallel.h"
#include "linalg/table_product.h"

enum { BLOCK_ROWS = 1024, BLOCK_COLUMNS = 32, THREADED_WORK = 1 << 17 };

bool path_allocate(Task *task, Path *path, size_t count) {
    path->count = count;
    path->values = NEW_ZEROS(task, double, count);
    path->df = NEW_ZEROS(task, double, count);
    path->rss = NEW_ZEROS(task, double, count);
    return !failed(task);
}

bool path_with_values(Task *task, Path *path, Grid grid) {
    if (!path_allocate(task, path, grid.count)) return false;
    memcpy(path->values, grid.values, grid.count * sizeof *grid.values);
    return true;
}

const double *path_column(const Path *path, const char *name) {
    for (size_t c = 0; c < MAX_PATH_COLUMNS && path->columns[c].name; c++)
        if (strcmp(path->columns[c].name, name) == 0) return path->columns[c].numbers;
    return NULL;
}

bool path_coefficients(Task *task, const Path *path, Range candidates, Dense *coefficients) {
    const Problem *problem = path->sample->problem;
    const size_t rows = problem->columns + 1, count = candidates.count * problem->responses;
    if (path->coefficients.data) {
        *coefficients =
            dense_block(path->coefficients, 0, candidates.first * problem->responses, rows, count);
        return true;
    }
    *coefficients = dense_new(task, rows, count);
    return coefficients->data &&
           fitter_of(path)->coefficients(task, path, candidates, *coefficients);
}

void apply_inverse_link(Family family, double *values, size_t count) {
    for (size_t i = 0; family == FAMILY_BINOMIAL && i < count; i++)
        values[i] = 1 / (1 + exp(-values[i]));
}

static bool is_used(Dense coefficients, size_t column) {
    for (size_t k = 0; k < coefficients.columns; k++)
        if (AT(coefficients, column + 1, k) != 0) return true;
    return false;
}

VECTORISED static void fill_with_intercepts(Dense out, Dense coefficients) {
    for (size_t k = 0; k < out.columns; k++) {
        const double intercept = AT(coefficients, 0, k);
        for (size_t i = 0; i < out.rows; i++) AT(out, i, k) = intercept;
    }
}

bool linear_predict(Task *task, Family family, Dense coefficients, const Design *design, Rows rows,
                    Dense out) {
    const Arena mark = task_mark(task);
    const size_t width = min_size(BLOCK_COLUMNS, design->columns);
    const Dense slopes = dense_new(task, out.columns, width);
    if (!slopes.data) return false;
    fill_with_intercepts(out, coefficients);
    for (size_t j = 0; j < design->columns;) {
        const double *columns[BLOCK_COLUMNS];
        Table used = {columns, .rows = design->rows};
        for (; j < design->columns && used.count < width; j++) {
            if (!is_used(coefficients, j)) continue;
            for (size_t k = 0; k < out.columns; k++)
                AT(slopes, k, used.count) = AT(coefficients, j + 1, k);
            columns[used.count++] = design->x[j];
        }
        add_table_product(out, &used, rows, slopes);
    }
    task_rewind(task, mark);
    for (size_t k = 0; k < out.columns; k++)
        apply_inverse_link(family, dense_column(out, k), rows.count);
    return true;
}

typedef struct PredictionJob {
    Family family;
    Dense coefficients;
    const Design *design;
    Rows rows;
    Dense out;
} PredictionJob;

static bool predict_block(Task *task, size_t block, void *context) {
    const PredictionJob *job = context;
    const Rows rows = rows_part(job->rows, block * BLOCK_ROWS, BLOCK_ROWS);
    return linear_predict(
        task, job->family, job->coefficients, job->design, rows,
        dense_block(job->out, block * BLOCK_ROWS, 0, rows.count, job->out.columns));
}

bool path_predict(Task *task, const Path *path, Range candidates, const Design *design, Rows rows,
                  Dense out) {
    if (rows.count == 0) return true;
    if (!is_linear(fitter_of(path)))
        return fitter_of(path)->predict(task, path, candidates, design, rows, out);
    const Arena mark = task_mark(task);
    PredictionJob job = {path->sample->problem->family, .design = design, .rows = rows, .out = out};
    const bool ok = path_coefficients(task, path, candidates, &job.coefficients) &&
                    parallel_for_if(task, rows.count * design->columns > THREADED_WORK,
                                    block_count(rows.count, BLOCK_ROWS), predict_block, &job);
    task_rewind(task, mark);
    return ok;
}
