#include "resample/refit.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "resample/moments.h"

/* Resamples take their streams' numbers from here on, and folds from 0. */
#define FIRST_RESAMPLE_STREAM ((size_t)1 << 31)

static bool is_left_out(const ColumnStatus *status, size_t j) {
    return status && (status[j] == COLUMN_CONSTANT || status[j] == COLUMN_ALIASED);
}

size_t columns_left_out(Candidate candidate) {
    const Path *path = candidate.path;
    size_t count = path->left_out ? path->left_out[candidate.index] : 0;
    for (size_t j = 0; j < path->sample->problem->columns; j++)
        count += is_left_out(path->status, j);
    return count;
}

static void count_incidents(Refitter *refitter, Candidate best) {
    bool left_out = best.path->left_out && columns_left_out(best) > refitter->full_left_out;
    for (size_t j = 0; j < best.path->sample->problem->columns; j++)
        left_out |= is_left_out(best.path->status, j) && !is_left_out(refitter->full_status, j);
    if (left_out) refitter->left_out++;
    if (best.path->separated && best.path->separated[best.index]) refitter->separated++;
}

static bool refit_with(Task *task, Refitter *refitter, const Sample *sample, Random *random,
                       RefitUse *use, void *context) {
    Choice choice;
    if (!fit_and_choose(task, refitter->recipe, sample, PURPOSE_CHOOSE, random, &choice))
        return false;
    count_incidents(refitter, choice.best);
    return use(task, choice.best, context);
}

bool refit(Task *task, Refitter *refitter, const Sample *sample, size_t index, RefitUse *use,
           void *context) {
    Random own;
    random_branch(&own, &refitter->origin, index);
    if (!recipe_calls_lua(refitter->recipe))
        return refit_with(task, refitter, sample, &own, use, context);
    const Random saved = *main_stream();
    *main_stream() = own;
    const bool ok = refit_with(task, refitter, sample, main_stream(), use, context);
    *main_stream() = saved;
    return ok;
}

bool refits_are_coefficients(const Recipe *recipe) {
    return is_linear(recipe->method.fitter) && !recipe->learned_from;
}

bool copy_coefficients(Task *task, Candidate candidate, Dense out) {
    Dense coefficients;
    if (!path_coefficients(task, candidate.path, (Range){candidate.index, 1}, &coefficients))
        return false;
    dense_assign(out, coefficients);
    return true;
}

/* Drawing is serial, so the next block is drawn while this one is being finished. */
typedef struct Job {
    Refitter *refitter;
    const Bootstrap *bootstrap;
    const Units *units;
    Random *random;
    const Task *caller;
    const double *centre; /* NULL unless the recipe uses moments */
    Dense *sums;
    size_t size; /* of a full block */
    Resamples block;
    Count *next_counts;
    Sample *next_samples;
} Job;

static bool draw_block(Task *task, const Job *job, size_t first) {
    const Problem *problem = job->units->sample->problem;
    for (size_t i = 0; i < min_size(job->size, job->bootstrap->count - first) && keep_going(task);
         i++) {
        Count *counts = job->next_counts + i * problem->rows;
        if (draw_resample(task, job->random, job->units, counts))
            job->next_samples[i] = sample_of(problem, counts);
    }
    return !failed(task);
}

typedef struct Item {
    const Job *job;
    size_t index;
} Item;

static bool use_resample(Task *task, Candidate best, void *context) {
    const Item *item = context;
    const Bootstrap *bootstrap = item->job->bootstrap;
    return bootstrap->use(task, best, &item->job->block, item->index, bootstrap->context);
}

static bool refit_resample(Task *task, size_t index, void *context) {
    const Job *job = context;
    const size_t number = job->block.first + index;
    progress_report(job->caller, "bootstrap", (double)number / (double)job->bootstrap->count);
    task->quiet = true;
    Sample sample = job->block.samples[index];
    if (job->centre)
        sample.moments =
            moments_from_sums(task, &sample, job->centre, job->sums[index], job->sums[index]);
    return (!failed(task) && refit(task, job->refitter, &sample, FIRST_RESAMPLE_STREAM + number,
                                   use_resample, &(Item){job, index})) ||
           fail_within(task, "in bootstrap resample %zu", number + 1);
}

static bool finish_or_draw(Task *task, size_t item, void *context) {
    const Job *job = context;
    if (item == 0) return draw_block(task, job, job->block.first + job->block.count);
    return job->bootstrap->finish(task, &job->block, item - 1, job->bootstrap->context);
}

static bool run_block(Task *task, Job *job) {
    const Bootstrap *bootstrap = job->bootstrap;
    const Table table = problem_table(job->units->sample->problem, job->centre);
    if (bootstrap->begin && !bootstrap->begin(task, &job->block, bootstrap->context)) return false;
    if (job->centre && !cross_products(task, &table, weights_of_samples, job->block.samples,
                                       job->block.count, job->sums))
        return false;
    return parallel_for_if(task, !recipe_calls_lua(job->refitter->recipe), job->block.count,
                           refit_resample, job) &&
           parallel_for_if(task, !bootstrap->parts_call_lua, 1 + bootstrap->parts, finish_or_draw,
                           job);
}

static bool make_room_for_sums(Task *task, Job *job) {
    const Moments *moments = sample_moments(task, job->units->sample);
    job->sums = NEW(task, Dense, job->size);
    for (size_t i = 0; !failed(task) && i < job->size; i++)
        job->sums[i] = dense_new(task, moments->sums.rows, moments->sums.columns);
    if (moments) job->centre = moments->mean;
    return !failed(task);
}

bool run_bootstrap(Task *task, Refitter *refitter, const Units *units, Random *random,
                   const Bootstrap *bootstrap) {
    const Problem *problem = units->sample->problem;
    const bool uses_moments = recipe_uses_moments(refitter->recipe);
    const size_t bytes =
        2 * problem->rows + bootstrap->bytes_each + (uses_moments ? bytes_for_sums(problem) : 0);
    /* Equal blocks, in pairs of cross_products()'s bundles of three, keep two threads busy. */
    const size_t blocks = block_count(bootstrap->count, samples_at_once(problem, bytes));
    Job job = {refitter, bootstrap, units,
               random,   task,      .size = round_up(block_count(bootstrap->count, blocks), 6)};
    Count *counts = NEW(task, Count, 2 * job.size * problem->rows);
    Sample *samples = NEW(task, Sample, 2 * job.size);
    if (failed(task) || (uses_moments && !make_room_for_sums(task, &job))) return false;

    job.next_counts = counts;
    job.next_samples = samples;
    if (!draw_block(task, &job, 0)) return false;
    const Arena mark = task_mark(task);
    for (size_t first = 0; first < bootstrap->count; first += job.size) {
        job.block =
            (Resamples){first, min_size(job.size, bootstrap->count - first), job.next_samples};
        const size_t half = job.next_samples == samples ? job.size : 0;
        job.next_counts = counts + half * problem->rows;
        job.next_samples = samples + half;
        if (!run_block(task, &job)) return false;
        task_rewind(task, mark);
    }
    return true;
}
