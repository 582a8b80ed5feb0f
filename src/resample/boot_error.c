#include "resample/boot_error.h"

#include "base/progress.h"
#include "resample/score.h"

enum { BLOCK_ROWS = 128, MOST_PARTS = 16 };

/* Each resample leaves its coefficients, or failing that its predictions. Then each part of the
 * rows is scored for the whole block, and keeps its own totals, which add up in one order. */
typedef struct Job {
    const Sample *sample;
    const Loss *loss;
    bool keeps_coefficients;
    size_t part_rows;
    Dense kept; /* a column for each resample and response */
    double original[MOST_PARTS], resampled[MOST_PARTS];
    double *left_out_loss, *times_left_out; /* for each row */
} Job;

static size_t kept_rows(const Job *job) {
    const Problem *problem = job->sample->problem;
    return job->keeps_coefficients ? problem->columns + 1 : problem->rows;
}

static bool begin_block(Task *task, const Resamples *block, void *context) {
    Job *job = context;
    job->kept = dense_new(task, kept_rows(job), block->count * job->sample->problem->responses);
    return job->kept.data;
}

static bool keep_refit(Task *task, Candidate best, const Resamples *block, size_t item,
                       void *context) {
    (void)block;
    const Job *job = context;
    const Problem *problem = best.path->sample->problem;
    const Dense out =
        dense_block(job->kept, 0, item * problem->responses, job->kept.rows, problem->responses);
    if (job->keeps_coefficients) return copy_coefficients(task, best, out);
    return path_predict(task, best.path, (Range){best.index, 1}, problem->design,
                        (Rows){.count = problem->rows}, out);
}

typedef struct Sums {
    double original, resampled;
} Sums;

/* `weights` are the rows' in the original sample, and `each` those of one copy. */
VECTORISED static Sums add_resample(const double *losses, const Count *counts,
                                    const double *weights, const double *each,
                                    double *restrict left_out_loss, double *restrict times_left_out,
                                    size_t rows) {
    double copies[BLOCK_ROWS], original = 0, resampled = 0;
    for (size_t i = 0; i < rows; i++) copies[i] = counts[i];
#pragma omp simd reduction(+ : original, resampled)
    for (size_t i = 0; i < rows; i++) {
        const double absent = copies[i] == 0 ? 1 : 0;
        original += weights[i] * losses[i];
        resampled += each[i] * copies[i] * losses[i];
        left_out_loss[i] += absent * losses[i];
        times_left_out[i] += absent;
    }
    return (Sums){original, resampled};
}

static bool score_rows(Task *task, Job *job, const Resamples *block, size_t part, Rows rows,
                       Dense work) {
    const Problem *problem = job->sample->problem;
    if (!job->keeps_coefficients)
        work = dense_block(job->kept, rows.first, 0, rows.count, job->kept.columns);
    else if (!linear_predict(task, problem->family, job->kept, problem->design, rows, work))
        return false;
    if (!predictions_to_losses(task, job->loss, problem, rows, work)) return false;

    double weights[BLOCK_ROWS], each[BLOCK_ROWS];
    weights_of_samples(job->sample, 0, rows.first, rows.count, weights);
    for (size_t i = 0; i < rows.count; i++)
        each[i] = problem->weights ? problem->weights[rows.first + i] : 1;
    Sums total = {0, 0};
    for (size_t b = 0; b < block->count; b++) {
        const Sums sums = add_resample(dense_column(work, b), block->samples[b].counts + rows.first,
                                       weights, each, job->left_out_loss + rows.first,
                                       job->times_left_out + rows.first, rows.count);
        total.original += sums.original / job->sample->weight;
        total.resampled += sums.resampled / block->samples[b].weight;
    }
    job->original[part] += total.original;
    job->resampled[part] += total.resampled;
    return true;
}

static bool score_part(Task *task, const Resamples *block, size_t part, void *context) {
    Job *job = context;
    const Rows all = rows_part((Rows){.count = job->sample->problem->rows}, part * job->part_rows,
                               job->part_rows);
    Dense work = dense_new(task, BLOCK_ROWS, job->kept.columns);
    for (size_t done = 0; done < all.count && keep_going(task); done += BLOCK_ROWS) {
        const Rows rows = rows_part(all, done, BLOCK_ROWS);
        work.rows = rows.count;
        score_rows(task, job, block, part, rows, work);
    }
    return !failed(task);
}

static BootError summarise(const Job *job, size_t count) {
    BootError error = {0};
    for (size_t part = 0; part < MOST_PARTS; part++) {
        error.original += job->original[part] / (double)count;
        error.resampled += job->resampled[part] / (double)count;
    }
    double weight = 0;
    for (size_t i = 0; i < job->sample->problem->rows; i++) {
        error.never_left_out += job->times_left_out[i] == 0;
        if (job->times_left_out[i] == 0) continue;
        error.left_out +=
            sample_weight(job->sample, i) * job->left_out_loss[i] / job->times_left_out[i];
        weight += sample_weight(job->sample, i);
    }
    error.left_out = weight > 0 ? error.left_out / weight : NAN;
    return error;
}

bool bootstrap_error(Task *task, Refitter *refitter, const Units *units, Random *random,
                     size_t count, const Loss *loss, BootError *error) {
    const Problem *problem = units->sample->problem;
    const Arena mark = task_mark(task);
    Job job = {units->sample,
               loss,
               refits_are_coefficients(refitter->recipe),
               round_up(block_count(problem->rows, MOST_PARTS), BLOCK_ROWS),
               .left_out_loss = NEW_ZEROS(task, double, problem->rows),
               .times_left_out = NEW_ZEROS(task, double, problem->rows)};
    const Bootstrap bootstrap = {
        .count = count,
        .bytes_each = (kept_rows(&job) + BLOCK_ROWS) * problem->responses * sizeof(double),
        .begin = begin_block,
        .use = keep_refit,
        .parts = block_count(problem->rows, job.part_rows),
        .parts_call_lua = loss->kind == LOSS_CUSTOM,
        .finish = score_part,
        .context = &job,
    };
    if (failed(task) || !run_bootstrap(task, refitter, units, random, &bootstrap)) return false;
    *error = summarise(&job, count);
    task_rewind(task, mark);
    return true;
}
