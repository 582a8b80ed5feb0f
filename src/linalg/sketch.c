#include "linalg/sketch.h"

#include <math.h>

#include "base/parallel.h"

enum { LANES = 16, BLOCK_COLUMNS = 512, THREADED_WORK = 1 << 21 };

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
    const int16_t *v;
    double unit, *estimates;
} Job;

static bool for_blocks(Task *task, ParallelBody *body, Job *job) {
    const Sketch *sketch = job->sketch;
    return parallel_for_if(task, sketch->rows * sketch->columns > THREADED_WORK,
                           block_count(sketch->columns, BLOCK_COLUMNS), body, job);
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
    return for_blocks(task, quantise_block,
                      &(Job){.sketch = sketch, .table = table, .centred = centred});
}

/* Two neighbouring columns at a time; an odd one is paired with itself. */
VECTORISED static void estimate(const Job *job, size_t first, size_t end) {
    const Sketch *sketch = job->sketch;
    const size_t stride = sketch->stride / LANES * LANES; /* which tells the compiler so */
    for (size_t j = first; j < end; j += 2) {
        const size_t next = min_size(j + 1, end - 1);
        const int16_t *a = sketch->values + j * stride, *b = sketch->values + next * stride;
        int32_t with_a = 0, with_b = 0;
        for (size_t i = 0; i < stride; i++) {
            with_a += a[i] * job->v[i];
            with_b += b[i] * job->v[i];
        }
        job->estimates[j] = with_a * job->unit * sketch->length[j];
        job->estimates[next] = with_b * job->unit * sketch->length[next];
    }
}

static bool estimate_block(Task *task, size_t block, void *context) {
    (void)task;
    const Job *job = context;
    estimate(job, block * BLOCK_COLUMNS,
             min_size((block + 1) * BLOCK_COLUMNS, job->sketch->columns));
    return true;
}

bool sketch_products(Task *task, const Sketch *sketch, const double *v, double *estimates,
                     double *error) {
    const Arena mark = task_mark(task);
    int16_t *rounded = NEW(task, int16_t, sketch->stride);
    if (!rounded) return false;
    const double length = quantise(rounded, v, sketch, false);
    /* Rounding moves each of the two vectors by at most this share of its length. */
    const double moved = sqrt((double)sketch->rows) / 2 / LENGTH;
    *error = length * moved * (2 + moved);
    Job job = {sketch, .v = rounded, .unit = length / (LENGTH * LENGTH), .estimates = estimates};
    const bool ok = for_blocks(task, estimate_block, &job);
    task_rewind(task, mark);
    return ok;
}
