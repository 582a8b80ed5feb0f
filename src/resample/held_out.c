#include "resample/held_out.h"

#include "base/parallel.h"

enum { BLOCK_ROWS = 2048, THREADED_WORK = 1 << 16 };

/* A fold's rows are scattered, so fetching them for each fold would read the data many times. Where
 * it can, a fold leaves its coefficients, and one pass then gives each row its own fold's. */
typedef struct Job {
    Refitter *refitter;
    const Sample *sample;
    const Folds *folds;
    size_t first_stream;
    Dense predictions;
    Dense coefficients; /* a row for each response and fold; no data if each fold predicts */
} Job;

typedef struct Item {
    const Job *job;
    size_t fold;
} Item;

static bool keep_coefficients(Task *task, Candidate best, void *context) {
    const Item *item = context;
    const Job *job = item->job;
    Dense own;
    if (!path_coefficients(task, best.path, (Range){best.index, 1}, &own)) return false;
    for (size_t r = 0; r < own.columns; r++)
        for (size_t j = 0; j < own.rows; j++)
            AT(job->coefficients, r * job->folds->count + item->fold, j) = AT(own, j, r);
    return true;
}

static bool predict_fold(Task *task, Candidate best, void *context) {
    const Item *item = context;
    const Job *job = item->job;
    Rows rows;
    if (!fold_rows(task, job->sample, job->folds, item->fold, &rows)) return false;
    const Dense own = dense_new(task, rows.count, job->predictions.columns);
    if (!own.data || !path_predict(task, best.path, (Range){best.index, 1},
                                   best.path->sample->problem->design, rows, own))
        return false;
    for (size_t r = 0; r < own.columns; r++)
        for (size_t i = 0; i < rows.count; i++)
            AT(job->predictions, row_at(rows, i), r) = AT(own, i, r);
    return true;
}

static bool refit_fold(Task *task, const Fold *fold, void *context) {
    const Job *job = context;
    return refit(task, job->refitter, &fold->train, job->first_stream + fold->index,
                 job->coefficients.data ? keep_coefficients : predict_fold,
                 &(Item){job, fold->index});
}

VECTORISED static void predict_by_fold(double *restrict out, Dense coefficients,
                                       const uint32_t *fold_of, const double *const *x,
                                       size_t first, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = coefficients.data[fold_of[i]];
    size_t j = 1;
    for (; j + 4 <= coefficients.columns; j += 4) {
        const double *b = dense_column(coefficients, j);
        const double *x0 = x[j - 1] + first, *x1 = x[j] + first, *x2 = x[j + 1] + first,
                     *x3 = x[j + 2] + first;
        for (size_t i = 0, step = coefficients.stride; i < count; i++) {
            const double *own = b + fold_of[i];
            out[i] += (own[0] * x0[i] + own[step] * x1[i]) +
                      (own[2 * step] * x2[i] + own[3 * step] * x3[i]);
        }
    }
    for (; j < coefficients.columns; j++)
        for (size_t i = 0; i < count; i++)
            out[i] += AT(coefficients, fold_of[i], j) * x[j - 1][first + i];
}

static bool predict_block(Task *task, size_t block, void *context) {
    (void)task;
    const Job *job = context;
    const Problem *problem = job->sample->problem;
    const size_t first = block * BLOCK_ROWS, count = min_size(BLOCK_ROWS, problem->rows - first);
    for (size_t r = 0, folds = job->folds->count; r < problem->responses; r++) {
        double *out = dense_column(job->predictions, r) + first;
        predict_by_fold(out,
                        dense_block(job->coefficients, r * folds, 0, folds, problem->columns + 1),
                        job->folds->fold_of + first, problem->x, first, count);
        apply_inverse_link(problem->family, out, count);
    }
    return true;
}

bool predict_held_out(Task *task, Refitter *refitter, const Sample *sample, const Folds *folds,
                      size_t first_stream, Dense predictions) {
    const Problem *problem = sample->problem;
    const Arena mark = task_mark(task);
    Job job = {refitter, sample, folds, first_stream, .predictions = predictions};
    if (refits_are_coefficients(refitter->recipe) &&
        folds->count * problem->responses <= problem->rows)
        job.coefficients = dense_new(task, folds->count * problem->responses, problem->columns + 1);
    if (failed(task) || !for_each_fold(task, refitter->recipe, sample, folds, refit_fold, &job))
        return false;
    if (job.coefficients.data &&
        !parallel_for_if(task, problem->rows * problem->columns > THREADED_WORK,
                         block_count(problem->rows, BLOCK_ROWS), predict_block, &job))
        return false;
    for (size_t i = 0; sample->distinct < problem->rows && i < problem->rows; i++)
        for (size_t r = 0; !sample->counts[i] && r < predictions.columns; r++)
            AT(predictions, i, r) = NAN;
    task_rewind(task, mark);
    return true;
}
