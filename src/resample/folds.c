#include "resample/folds.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "resample/moments.h"

/* Less work than this, in rows × columns × folds, is over before a second thread has started. */
enum { THREADED_WORK = 4000 };

typedef struct Job {
    const Sample *sample;
    const Folds *folds;
    const Moments *whole;
    size_t first; /* of the folds in hand */
    const Dense *held_out;
    FoldBody *body;
    void *context;
    const Task *caller;
} Job;

VECTORISED_EXACT static void remove_fold(Count *restrict out, const Count *counts,
                                         const uint32_t *fold_of, uint32_t fold, size_t count) {
    for (size_t i = 0; i < count; i++) out[i] = (Count)(counts[i] * (fold_of[i] != fold));
}

static const Moments *remaining_moments(Task *task, const Moments *whole, const Fold *fold) {
    const Dense sums = dense_copy(task, whole->sums);
    if (!sums.data) return NULL;
    for (size_t i = 0; i < sums.rows * sums.columns; i++) sums.data[i] -= fold->held_out.data[i];
    return moments_from_sums(task, &fold->train, whole->centre, sums, whole->sums);
}

static bool run_fold(Task *task, size_t item, void *context) {
    const Job *job = context;
    const Problem *problem = job->sample->problem;
    Fold fold = {.index = job->first + item};
    progress_report(job->caller, "cross-validation",
                    (double)fold.index / (double)job->folds->count);
    task->quiet = true;
    Count *counts = NEW(task, Count, problem->rows);
    if (!counts) return false;
    remove_fold(counts, job->sample->counts, job->folds->fold_of, (uint32_t)fold.index,
                problem->rows);
    fold.train = sample_of(problem, counts);
    if (fold.train.size == 0) return fail(task, "fold %zu holds every row", fold.index + 1);
    if (job->whole) {
        fold.held_out = job->held_out[item];
        fold.centre = job->whole->centre;
        fold.train.moments = remaining_moments(task, job->whole, &fold);
    }
    return (!failed(task) && job->body(task, &fold, job->context)) ||
           fail_within(task, "in fold %zu", fold.index + 1);
}

static bool sum_folds(Task *task, Job *job, size_t count) {
    const Table table = problem_table(job->sample->problem, job->whole->centre);
    Dense *sums = NEW(task, Dense, count);
    for (size_t k = 0; sums && k < count; k++)
        sums[k] = dense_new(task, table.count + 1, table.count + 1);
    job->held_out = sums;
    return !failed(task) &&
           cross_products_of_parts(task, &table, weights_of_samples, job->sample,
                                   (Parts){job->folds->fold_of, job->first, count}, sums);
}

bool for_each_fold(Task *task, const Recipe *recipe, const Sample *sample, const Folds *folds,
                   FoldBody *body, void *context) {
    const Problem *problem = sample->problem;
    const Arena start = task_mark(task);
    Job job = {sample, folds, .body = body, .context = context, .caller = task};
    if (recipe_uses_moments(recipe) && !(job.whole = sample_moments(task, sample))) return false;
    const size_t step =
        job.whole ? samples_at_once(problem, bytes_for_sums(problem)) : folds->count;
    const bool threaded = !recipe_calls_lua(recipe) &&
                          problem->rows * (problem->columns + 1) * folds->count > THREADED_WORK;
    const Arena mark = task_mark(task);
    for (; job.first < folds->count; job.first += step) {
        const size_t count = min_size(step, folds->count - job.first);
        if (job.whole && !sum_folds(task, &job, count)) return false;
        if (!parallel_for_if(task, threaded, count, run_fold, &job)) return false;
        task_rewind(task, mark);
    }
    task_rewind(task, start);
    return true;
}

Estimate combine_folds(const double *sums, size_t stride, const double *weights, size_t count) {
    double total = 0, weight = 0, mean = 0, squares = 0, used = 0, largest = 0;
    for (size_t k = 0; k < count; k++)
        if (!weights || weights[k] > 0)
            largest = fmax(largest, fabs(sums[k * stride]) / (weights ? weights[k] : 1));
    /* Losses are squares already, and theirs could overflow. */
    const double unit = largest > 0 ? largest : 1;
    for (size_t k = 0; k < count; k++) {
        const double own = weights ? weights[k] : 1;
        if (own == 0) continue;
        total += sums[k * stride];
        weight += own;
        const double value = sums[k * stride] / own / unit, step = value - mean;
        mean += step / ++used;
        squares += step * (value - mean);
    }
    return (Estimate){total / weight, unit * sqrt(squares / (used - 1) / used)};
}
