/* BLAS's dsyrk spends most of its time packing when there are few columns, and wants a fresh copy
 * of the rows for each set of weights. Here a block of rows is packed once, for all the samples. */
#include "linalg/cross_products.h"

#include <math.h>
#include <string.h>

#include "base/lanes.h"
#include "base/parallel.h"
#include "base/progress.h"

enum {
    TILE_STRIPS = 3,  /* 4 × 12 sums fill twelve of the sixteen vector registers */
    BLOCK_ROWS = 512, /* packed at a time */
    PASS_ROWS = 256,  /* multiplied at a time, so that a tile's strips stay in the first cache */
    MOST_CHUNKS = 16,
    THREADED_WORK = 1 << 19,
};

/* A strip holds four neighbouring columns, a row to each vector.
 *
 * An item of work is a chunk of rows, a group of samples and a band of the result. Only the chunks
 * affect the rounding, and they depend on the table's size alone. */
typedef struct Job {
    const Table *table;
    RowWeights *weights;
    const void *context;
    size_t samples, strips, chunks, groups, bands;
    double *partial; /* a square of order 4·strips for each sample and chunk */
} Job;

static size_t square_size(const Job *job) {
    return job->strips * job->strips * LANES * LANES;
}

VECTORISED_EXACT static void gather_column(double *restrict out, const double *x, double centre,
                                           Rows rows) {
    if (rows.index)
        for (size_t i = 0; i < rows.count; i++) out[i] = x[rows.index[rows.first + i]] - centre;
    else
        for (size_t i = 0; i < rows.count; i++) out[i] = x[rows.first + i] - centre;
}

void gather_rows(Dense out, const Table *table, Rows rows) {
    for (size_t j = 0; j < table->count; j++)
        gather_column(dense_column(out, j), table->columns[j], table->centre ? table->centre[j] : 0,
                      rows);
}

VECTORISED static void pack_block(Lanes *restrict panel, const Table *table, size_t strips,
                                  size_t first, size_t count) {
    static const double zeros[BLOCK_ROWS];
    for (size_t strip = 0; strip < strips; strip++) {
        const double *x[LANES];
        Lanes centre = {0};
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t j = strip * LANES + lane;
            x[lane] = j < table->count ? table->columns[j] + first : zeros;
            if (j < table->count && table->centre) centre[lane] = table->centre[j];
            if (j == table->count) centre[lane] = -1; /* makes the column of ones */
        }
        for (size_t i = 0; i < count; i++)
            panel[strip * BLOCK_ROWS + i] = (Lanes){x[0][i], x[1][i], x[2][i], x[3][i]} - centre;
    }
}

/* Adds the products of one strip with `width` others, which start `BLOCK_ROWS` apart. */
ALWAYS_INLINE void add_tile(double *sums, size_t order, const Lanes *one, const Lanes *others,
                            size_t rows, const size_t width) {
    Lanes tile[LANES][TILE_STRIPS] = {0};
    const double *left = (const double *)one;
    for (size_t i = 0; i < rows; i++)
#pragma GCC unroll 4
        for (size_t a = 0; a < LANES; a++)
#pragma GCC unroll 3
            for (size_t b = 0; b < width; b++)
                tile[a][b] += left[i * LANES + a] * others[b * BLOCK_ROWS + i];
#pragma GCC unroll 4
    for (size_t a = 0; a < LANES; a++)
#pragma GCC unroll 3
        for (size_t b = 0; b < width; b++) *(Lanes *)(sums + a * order + b * LANES) += tile[a][b];
}

/* Adds the lower triangle of the panel's cross-products, for one band of its strips. */
VECTORISED static void add_products(double *sums, const Lanes *panel, size_t rows, const Job *job,
                                    size_t band) {
    const size_t order = job->strips * LANES;
    for (size_t turn = band; turn * TILE_STRIPS < job->strips; turn += job->bands) {
        const size_t end = job->strips - turn * TILE_STRIPS;
        for (size_t one = 0; one < end; one++) {
            const size_t width = min_size(end - one, TILE_STRIPS), first = end - width;
            double *corner = sums + (one * order + first) * LANES;
            const Lanes *left = panel + one * BLOCK_ROWS, *right = panel + first * BLOCK_ROWS;
            if (width == 3) add_tile(corner, order, left, right, rows, 3);
            if (width == 2) add_tile(corner, order, left, right, rows, 2);
            if (width == 1) add_tile(corner, order, left, right, rows, 1);
        }
    }
}

VECTORISED static bool all_ones(const double *weights, size_t count) {
    uint64_t others = 0;
    for (size_t i = 0; i < count; i++) others += weights[i] != 1;
    return others == 0;
}

/* Copies the rows that have a weight, times its root, and returns how many there are. */
VECTORISED static size_t weigh_rows(Lanes *restrict weighed, const Lanes *panel, size_t strips,
                                    double *restrict weights, size_t count) {
    uint32_t rows[BLOCK_ROWS];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const double weight = weights[i];
        rows[kept] = (uint32_t)i;
        weights[kept] = weight;
        kept += weight > 0;
    }
    for (size_t i = 0; i < kept; i++) weights[i] = sqrt(weights[i]);
    for (size_t strip = 0; strip < strips; strip++)
        for (size_t i = 0; i < kept; i++)
            weighed[strip * BLOCK_ROWS + i] = weights[i] * panel[strip * BLOCK_ROWS + rows[i]];
    return kept;
}

static bool add_item(Task *task, size_t item, void *context) {
    const Job *job = context;
    const size_t chunk = item % job->chunks, band = item / job->chunks % job->bands,
                 group = item / job->chunks / job->bands;
    Lanes *panel = NEW(task, Lanes, 2 * job->strips * BLOCK_ROWS);
    if (!panel) return false;
    Lanes *weighed = panel + job->strips * BLOCK_ROWS;
    const size_t end = job->table->rows * (chunk + 1) / job->chunks;
    for (size_t first = job->table->rows * chunk / job->chunks; first < end; first += BLOCK_ROWS) {
        const size_t count = min_size(BLOCK_ROWS, end - first);
        pack_block(panel, job->table, job->strips, first, count);
        for (size_t s = group; s < job->samples; s += job->groups) {
            double weights[BLOCK_ROWS];
            job->weights(job->context, s, first, count, weights);
            const bool plain = all_ones(weights, count);
            const size_t rows =
                plain ? count : weigh_rows(weighed, panel, job->strips, weights, count);
            double *sums = job->partial + (s * job->chunks + chunk) * square_size(job);
            for (size_t done = 0; done < rows; done += PASS_ROWS)
                add_products(sums, (plain ? panel : weighed) + done,
                             min_size(PASS_ROWS, rows - done), job, band);
        }
        if (!keep_going(task)) return false;
    }
    return true;
}

static void add_up_chunks(Dense sum, const Job *job, const double *partial) {
    const size_t order = job->strips * LANES;
    for (size_t j = 0; j < sum.columns; j++)
        for (size_t i = j; i < sum.rows; i++) {
            double total = 0;
            for (size_t chunk = 0; chunk < job->chunks; chunk++)
                total += partial[chunk * square_size(job) + j * order + i];
            AT(sum, i, j) = AT(sum, j, i) = total;
        }
}

bool cross_products(Task *task, const Table *table, RowWeights *weights, const void *context,
                    size_t samples, const Dense *sums) {
    Job job = {table, weights, context, samples, .strips = table->count / LANES + 1};
    /* A chunk has many more rows than columns, so that the partial sums stay small. */
    const size_t least_rows = max_size(8 * BLOCK_ROWS, 400 * job.strips);
    job.chunks = min_size(MOST_CHUNKS, max_size(1, table->rows / least_rows));
    if (job.chunks > 2) job.chunks &= ~(size_t)1;
    const bool threaded = table->rows * square_size(&job) * samples > THREADED_WORK;
    const size_t threads = threaded ? thread_count() : 1;
    job.groups = min_size(samples, block_count(threads, job.chunks));
    job.bands = job.strips < 16 ? 1 : block_count(threads, job.chunks * job.groups);

    const Arena mark = task_mark(task);
    job.partial =
        NEW_ZEROS(task, double, saturating_product(samples * job.chunks, square_size(&job)));
    if (!parallel_for_if(task, threaded, job.chunks * job.groups * job.bands, add_item, &job))
        return false;
    for (size_t s = 0; s < samples; s++)
        add_up_chunks(sums[s], &job, job.partial + s * job.chunks * square_size(&job));
    task_rewind(task, mark);
    return true;
}
