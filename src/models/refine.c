#include "models/refine.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "linalg/blas.h"

enum { BLOCK_ROWS = 256, LANES = 8, MOST_CHUNKS = 16, CHUNK_ROWS = 4096, MOST_STEPS = 5 };

/* A number held as high + low. Nothing in this file may fuse a*b + c, except through fma(). */
typedef struct Wide {
    double high, low;
} Wide;

/* sum + a·(b + b_low), keeping the rounding errors of the product and of the sum (Ogita, Rump and
 * Oishi's Dot2). */
ALWAYS_INLINE Wide add_product(Wide sum, double a, double b, double b_low) {
    const double product = a * b, high = sum.high + product, part = high - sum.high;
    const double error = (sum.high - (high - part)) + (product - part);
    return (Wide){high, sum.low + (error + fma(a, b, -product) + a * b_low)};
}

typedef struct WideBlock {
    double high[BLOCK_ROWS], low[BLOCK_ROWS];
} WideBlock;

VECTORISED_EXACT static void add_column(WideBlock *restrict e, double factor, const double *x,
                                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Wide sum = add_product((Wide){e->high[i], e->low[i]}, factor, x[i], 0);
        e->high[i] = sum.high;
        e->low[i] = sum.low;
    }
}

VECTORISED_EXACT static Wide add_dot(Wide total, const double *x, const WideBlock *e,
                                     size_t count) {
    double high[LANES] = {0}, low[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            const Wide sum = add_product((Wide){high[lane], low[lane]}, x[i + lane],
                                         e->high[i + lane], e->low[i + lane]);
            high[lane] = sum.high;
            low[lane] = sum.low;
        }
    for (; i < count; i++) total = add_product(total, x[i], e->high[i], e->low[i]);
    for (size_t lane = 0; lane < LANES; lane++)
        total = add_product(total, 1, high[lane], low[lane]);
    return total;
}

typedef struct Job {
    const Sample *sample;
    const double *y, *coefficients;
    size_t chunks;
    Wide *gradients; /* for each chunk: Σ w·e, then Σ w·e·x for each column */
    double rss[MOST_CHUNKS];
} Job;

static void add_block(Job *job, size_t chunk, size_t first, size_t count) {
    const Problem *problem = job->sample->problem;
    double ones[BLOCK_ROWS], weights[BLOCK_ROWS];
    for (size_t i = 0; i < count; i++) ones[i] = 1;
    WideBlock e = {0};
    add_column(&e, 1, job->y + first, count);
    for (size_t j = 0; j <= problem->columns; j++)
        add_column(&e, -job->coefficients[j], j ? problem->x[j - 1] + first : ones, count);
    weights_of_samples(job->sample, 0, first, count, weights);
    for (size_t i = 0; i < count; i++) {
        job->rss[chunk] += weights[i] * pow(e.high[i] + e.low[i], 2);
        const Wide weighted = add_product((Wide){0, 0}, weights[i], e.high[i], e.low[i]);
        e.high[i] = weighted.high;
        e.low[i] = weighted.low;
    }
    Wide *gradient = job->gradients + chunk * (problem->columns + 1);
    for (size_t j = 0; j <= problem->columns; j++)
        gradient[j] = add_dot(gradient[j], j ? problem->x[j - 1] + first : ones, &e, count);
}

static bool add_chunk(Task *task, size_t chunk, void *context) {
    Job *job = context;
    const size_t rows = job->sample->problem->rows, end = rows * (chunk + 1) / job->chunks;
    job->rss[chunk] = 0;
    for (size_t first = rows * chunk / job->chunks; first < end && keep_going(task);
         first += BLOCK_ROWS)
        add_block(job, chunk, first, min_size(BLOCK_ROWS, end - first));
    return !failed(task);
}

/* Sets `gradient` to Σ w·e, then Σ w·e·(x − x̄) for each column. */
static bool measure(Task *task, Job *job, const double *mean, double *gradient, double *rss) {
    const size_t order = job->sample->problem->columns + 1;
    job->gradients = NEW_ZEROS(task, Wide, job->chunks * order);
    if (!parallel_for(task, job->chunks, add_chunk, job)) return false;
    Wide *sums = job->gradients;
    for (size_t i = order; i < job->chunks * order; i++)
        sums[i % order] = add_product(sums[i % order], 1, sums[i].high, sums[i].low);
    for (size_t j = 0; j < order; j++) {
        const Wide centred = add_product(sums[j], j ? -mean[j - 1] : 0, sums[0].high, sums[0].low);
        gradient[j] = centred.high + centred.low;
    }
    *rss = 0;
    for (size_t chunk = 0; chunk < job->chunks; chunk++) *rss += job->rss[chunk];
    return true;
}

static bool refine_response(Task *task, Job *job, const Spectrum *spectrum, double *coefficients,
                            double *rss) {
    const Sample *sample = job->sample;
    const size_t p = sample->problem->columns;
    double *step = NEW(task, double, p + 1), *along = NEW(task, double, spectrum->count);
    double previous = INFINITY;
    for (int i = 0; i < MOST_STEPS; i++) {
        if (failed(task) || !measure(task, job, spectrum->mean, step, rss)) return false;
        multiply_vector(along, spectrum->directions, AS_IS, step + 1);
        const double shift = sample->problem->design->intercept ? step[0] / sample->weight : 0;
        const double gain = dot(along, along, spectrum->count) + shift * step[0];
        *rss = fmax(0, *rss - gain);
        multiply_vector(step + 1, spectrum->directions, TRANSPOSED, along);
        step[0] = shift - dot(spectrum->mean, step + 1, p);
        double change = 0;
        for (size_t j = 0; j <= p; j++) {
            coefficients[j] += step[j];
            if (step[j] != 0) change = fmax(change, fabs(step[j] / coefficients[j]));
        }
        /* The next step would be smaller than this one by about as much again. */
        if (change < 1e-9 || (i > 1 && gain > previous / 4)) break;
        previous = gain;
    }
    return true;
}

bool refine_least_squares(Task *task, const Sample *sample, const Spectrum *spectrum,
                          Dense coefficients, double *rss) {
    const Problem *problem = sample->problem;
    const Arena mark = task_mark(task);
    *rss = 0;
    for (size_t r = 0; r < problem->responses; r++) {
        Job job = {sample, problem->y[r], dense_column(coefficients, r),
                   .chunks = min_size(MOST_CHUNKS, block_count(problem->rows, CHUNK_ROWS))};
        double own;
        if (!refine_response(task, &job, spectrum, dense_column(coefficients, r), &own))
            return false;
        *rss += own;
        task_rewind(task, mark);
    }
    return true;
}
