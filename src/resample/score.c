#include "resample/score.h"

#include "base/parallel.h"
#include "base/progress.h"

enum { BLOCK_ROWS = 256, MOST_CHUNKS = 32, THREADED_WORK = 1 << 15 };

bool predictions_to_losses(Task *task, const Loss *loss, const Problem *problem, Rows rows,
                           Dense predictions) {
    const size_t q = problem->responses;
    const Arena mark = task_mark(task);
    const Dense y = dense_new(task, rows.count, q);
    if (!y.data) return false;
    gather_rows(y, &(Table){problem->y, .count = q}, rows);
    for (size_t k = 0; k < predictions.columns; k++) {
        double *column = dense_column(predictions, k), *mean = dense_column(predictions, k / q);
        if (!loss_apply(task, loss, dense_column(y, k % q), column, rows.count, column))
            return false;
        for (size_t i = 0; q > 1 && i < rows.count; i++)
            mean[i] = (k % q ? mean[i] : 0) + column[i] / (double)q;
    }
    task_rewind(task, mark);
    return true;
}

bool predict_own_rows(Task *task, const Path *path, Range candidates, Rows rows, Dense out,
                      const void *context) {
    (void)context;
    return path_predict(task, path, candidates, path->sample->problem->design, rows, out);
}

/* An item is a chunk of rows with all the candidates, or one candidate with all the rows. */
typedef struct Job {
    const Path *path;
    const Scoring *scoring;
    bool by_candidate;
    size_t chunks, chunk_rows;
    Totals partial; /* for each chunk and candidate */
} Job;

VECTORISED static void add_losses(double *sum, double *squares, const double *losses,
                                  const double *weights, size_t count) {
    double first = 0, second = 0;
#pragma omp simd reduction(+ : first, second)
    for (size_t i = 0; i < count; i++) {
        first += weights[i] * losses[i];
        second += weights[i] * losses[i] * losses[i];
    }
    *sum += first;
    *squares += second;
}

static bool score_block(Task *task, const Job *job, Range candidates, Rows rows, size_t offset) {
    const Scoring *scoring = job->scoring;
    const Problem *problem = scoring->sample->problem;
    const Arena mark = task_mark(task);
    const Dense block = dense_new(task, rows.count, candidates.count * problem->responses);
    double *weights = NEW(task, double, rows.count);
    if (!keep_going(task) ||
        !scoring->predictor(task, job->path, candidates, rows, block, scoring->context) ||
        !predictions_to_losses(task, scoring->loss, problem, rows, block))
        return false;
    for (size_t i = 0; i < rows.count; i++)
        weights[i] = sample_weight(scoring->sample, row_at(rows, i));
    for (size_t k = 0; k < candidates.count; k++)
        add_losses(&job->partial.sums[offset + k], &job->partial.squares[offset + k],
                   dense_column(block, k), weights, rows.count);
    task_rewind(task, mark);
    return true;
}

static bool score_item(Task *task, size_t item, void *context) {
    const Job *job = context;
    const Range all = job->scoring->candidates;
    if (job->by_candidate)
        return score_block(task, job, (Range){all.first + item, 1}, job->scoring->rows, item);
    const Rows chunk = rows_part(job->scoring->rows, item * job->chunk_rows, job->chunk_rows);
    for (size_t done = 0; done < chunk.count; done += BLOCK_ROWS)
        if (!score_block(task, job, all, rows_part(chunk, done, BLOCK_ROWS), item * all.count))
            return false;
    return true;
}

bool score_path(Task *task, const Path *path, const Scoring *scoring, Totals *totals) {
    const Fitter *fitter = fitter_of(path);
    const size_t count = scoring->candidates.count, rows = scoring->rows.count;
    Job job = {path, scoring, fitter->by_candidate, .chunks = 1};
    job.chunk_rows = round_up(block_count(max_size(rows, 1), MOST_CHUNKS), BLOCK_ROWS);
    if (!job.by_candidate) job.chunks = block_count(rows, job.chunk_rows);
    const size_t size = max_size(job.chunks, 1) * count;
    *totals = job.partial = (Totals){NEW_ZEROS(task, double, size), NEW_ZEROS(task, double, size)};

    const bool threaded = !fitter->on_main_thread && scoring->loss->kind != LOSS_CUSTOM &&
                          rows * (count + path->sample->problem->columns) > THREADED_WORK;
    if (!parallel_for_if(task, threaded, job.by_candidate ? count : job.chunks, score_item, &job))
        return false;
    for (size_t i = count; i < size; i++) {
        totals->sums[i % count] += totals->sums[i];
        totals->squares[i % count] += totals->squares[i];
    }
    return true;
}
