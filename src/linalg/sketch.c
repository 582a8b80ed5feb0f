#include "linalg/sketch.h"

#include <math.h>

#include "base/parallel.h"

enum { LANES = 16, LINE = 32, BUNDLE = 4, BLOCK_COLUMNS = 512, THREADED_WORK = 1 << 21 };

/* Every vector is scaled to this length. So its entries fit in 16 bits and, by the Cauchy-Schwarz
 * inequality, every partial sum of an inner product fits in 32. */
static const double LENGTH = 32000;

/* Returns the length. A vector too long to measure becomes zeros, with bounds that say nothing. */
VECTORISED static double quantise(int16_t *out, const double *x, const Sketch *sketch,
                                  bool centred) {
    const size_t rows = sketch->rows;
    double sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < rows; i++) sum += x[i];
    const double centre = centred ? sum / (double)rows : 0;
#pragma omp simd reduction(+ : squares)
    for (size_t i = 0; i < rows; i++) squares += (x[i] - centre) * (x[i] - centre);
    const size_t filled = isnormal(squares) ? rows : 0;
    const double scale = LENGTH / sqrt(squares);
    for (size_t i = 0; i < filled; i++) out[i] = (int16_t)(int32_t)rint((x[i] - centre) * scale);
    for (size_t i = filled; i < sketch->stride; i++) out[i] = 0;
    return sqrt(squares);
}

typedef struct Job {
    const Sketch *sketch;
    const Table *table;
    bool centred;
    ColumnList columns;
    const int16_t *v;
    double unit, *estimates;
} Job;

static bool for_blocks(Task *task, size_t columns, ParallelBody *body, Job *job) {
    return parallel_for_if(task, job->sketch->rows * columns > THREADED_WORK,
                           block_count(columns, BLOCK_COLUMNS), body, job);
}

static bool quantise_block(Task *task, size_t block, void *context) {
    (void)task;
    const Job *job = context;
    const Sketch *sketch = job->sketch;
    const size_t end = min_size((block + 1) * BLOCK_COLUMNS, sketch->columns);
    for (size_t j = block * BLOCK_COLUMNS; j < end; j++)
        sketch->length[j] = quantise(sketch->values + j * sketch->stride, job->table->columns[j],
                                     sketch, job->centred);
    return true;
}

bool sketch_table(Task *task, const Table *table, bool centred, Sketch *sketch) {
    const size_t stride = round_up(table->rows, LANES);
    *sketch = (Sketch){table->rows, table->count, stride,
                       NEW(task, int16_t, saturating_product(stride, table->count)),
                       NEW(task, double, table->count)};
    return for_blocks(task, table->count, quantise_block,
                      &(Job){.sketch = sketch, .table = table, .centred = centred});
}

/* A short bundle repeats its last column. */
ALWAYS_INLINE size_t column_at(const Job *job, size_t k) {
    return job->columns.index[min_size(k, job->columns.count - 1)];
}

/* The columns are short and scattered, so the next bundle is asked for while this one is read. */
VECTORISED static void estimate(const Job *job, size_t first, size_t end) {
    const Sketch *sketch = job->sketch;
    const size_t stride = sketch->stride / LANES * LANES; /* which tells the compiler so */
    for (size_t at = first; at < end; at += BUNDLE) {
        const int16_t *x[BUNDLE];
        for (size_t k = 0; k < BUNDLE; k++) {
            x[k] = sketch->values + column_at(job, at + k) * stride;
            const int16_t *next = sketch->values + column_at(job, at + 2 * BUNDLE + k) * stride;
            for (size_t i = 0; i < stride; i += LINE) __builtin_prefetch(next + i);
        }
        int32_t sums[BUNDLE] = {0};
        for (size_t i = 0; i < stride; i++)
#pragma GCC unroll 4
            for (size_t k = 0; k < BUNDLE; k++) sums[k] += x[k][i] * job->v[i];
        for (size_t k = 0; k < BUNDLE; k++) {
            const size_t j = column_at(job, at + k);
            job->estimates[j] = sums[k] * job->unit * sketch->length[j];
        }
    }
}

static bool estimate_block(Task *task, size_t block, void *context) {
    (void)task;
    const Job *job = context;
    estimate(job, block * BLOCK_COLUMNS, min_size((block + 1) * BLOCK_COLUMNS, job->columns.count));
    return true;
}

bool sketch_products(Task *task, const Sketch *sketch, ColumnList columns, const double *v,
                     double *estimates, double *error) {
    const Arena mark = task_mark(task);
    int16_t *rounded = NEW(task, int16_t, sketch->stride);
    if (!rounded) return false;
    const double length = quantise(rounded, v, sketch, false);
    /* Rounding moves each of the two vectors by at most this share of its length. */
    const double moved = sqrt((double)sketch->rows) / 2 / LENGTH;
    *error = length * moved * (2 + moved);
    Job job = {sketch, .columns = columns, .v = rounded, .unit = length / (LENGTH * LENGTH),
               .estimates = estimates};
    const bool ok = for_blocks(task, columns.count, estimate_block, &job);
    task_rewind(task, mark);
    return ok;
}
