#include "resample/smoother.h"

#include <string.h>

#include "base/parallel.h"
#include "base/progress.h"
#include "resample/target_rows.h"

enum { BLOCK_ROWS = 512, WEIGHTS_AT_ONCE = 1 << 20, THREADED_WORK = 1 << 15 };

/* The chosen candidate, if it is a linear smoother; else the task fails. */
static Candidate smoother_candidate(Task *task, const Model *model) {
    const Candidate best = model_candidate(task, model);
    if (!best.path || is_smoother(fitter_of(best.path))) return best;
    fail(task,
         "this %s model is not a linear smoother: its predictions are not linear in the response",
         model->recipe.method.learner->name);
    return (Candidate){0};
}

bool smoother_variance(Task *task, Candidate best, const Design *design, Rows rows, double *out) {
    const Fitter *fitter = fitter_of(best.path);
    if (fitter->variance) return fitter->variance(task, best.path, best.index, design, rows, out);
    const Sample *sample = best.path->sample;
    const size_t n = sample->problem->rows, step = max_size(1, WEIGHTS_AT_ONCE / n);
    const Arena mark = task_mark(task);
    for (size_t done = 0; done < rows.count; done += step) {
        const Rows part = rows_part(rows, done, step);
        const Dense weights = dense_zeros(task, part.count, n);
        if (!keep_going(task) ||
            !fitter->smoother_weights(task, best.path, best.index, design, part, weights))
            return false;
        for (size_t i = 0; i < part.count; i++) out[done + i] = 0;
        for (size_t j = 0; j < n; j++)
            for (size_t i = 0; sample->counts[j] && i < part.count; i++)
                out[done + i] += AT(weights, i, j) * AT(weights, i, j) / sample_weight(sample, j);
        task_rewind(task, mark);
    }
    return true;
}

/* Moves the first columns of `a` right, to the data's rows, and fills the others with zeros. */
static void spread_columns(Dense a, const uint32_t *kept, size_t count) {
    for (size_t j = a.columns; kept && j-- > 0;) {
        const bool is_kept = count && kept[count - 1] == j;
        count -= is_kept;
        for (size_t i = 0; i < a.rows; i++) AT(a, i, j) = is_kept ? AT(a, i, count) : 0;
    }
}

Matrix *model_smoother_weights(Task *task, const Model *model, const NewData *data) {
    const ModelFrame *frame = model->recipe.frame;
    const Candidate best = smoother_candidate(task, model);
    Rows rows;
    const Design *design = best.path ? target_design(task, model, data, (Dense){0}, &rows) : NULL;
    Matrix *matrix =
        design ? matrix_new(task, data ? design->rows : frame->data_rows, frame->data_rows) : NULL;
    if (!matrix) return NULL;
    const Dense all = matrix_view(matrix),
                filled = dense_block(all, 0, 0, rows.count, model_problem(model)->rows);
    memset(all.data, 0, all.rows * all.columns * sizeof *all.data);
    if (rows.count &&
        !fitter_of(best.path)->smoother_weights(task, best.path, best.index, design, rows, filled))
        return NULL;
    spread_columns(all, frame->kept, filled.columns);
    spread_rows(all, data ? rows : (Rows){frame->kept, 0, rows.count});
    return matrix;
}

typedef struct LeverageJob {
    Candidate best;
    Rows rows;
    size_t block_rows;
    double *out;
} LeverageJob;

static bool leverage_of_block(Task *task, size_t block, void *context) {
    const LeverageJob *job = context;
    const Rows rows = rows_part(job->rows, block * job->block_rows, job->block_rows);
    const Dense own = dense_new(task, rows.count, 1);
    if (!own.data || !fitter_of(job->best.path)
                          ->leverage(task, job->best.path, (Range){job->best.index, 1}, rows, own))
        return false;
    for (size_t i = 0; i < rows.count; i++) job->out[row_at(rows, i)] = own.data[i];
    return true;
}

const double *model_leverage(Task *task, const Model *model) {
    LeverageJob job = {smoother_candidate(task, model),
                       .out = NEW_ZEROS(task, double, model_problem(model)->rows)};
    if (failed(task) || !sample_rows(task, &model->sample, &job.rows, NULL)) return NULL;
    job.block_rows = fitter_of(job.best.path)->by_candidate ? job.rows.count : BLOCK_ROWS;
    const bool threaded = job.rows.count * model_problem(model)->columns > THREADED_WORK;
    return parallel_for_if(task, threaded, block_count(job.rows.count, job.block_rows),
                           leverage_of_block, &job)
               ? job.out
               : NULL;
}
