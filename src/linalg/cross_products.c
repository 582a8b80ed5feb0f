/* BLAS's dsyrk spends most of its time packing when there are few columns, and wants a fresh copy
 * of the rows for each set of weights. Here a block of rows is packed once, for all the samples.
 *
 * Samples whose weights are counts go in bundles of three. Rows that have the same three counts are
 * multiplied once, and their products added to each sample. Three bootstrap resamples hold 1.9n
 * distinct rows between them, but only 0.95n together. */
#include "linalg/cross_products.h"

#include <math.h>

#include "base/parallel.h"
#include "base/progress.h"
#include "linalg/strips.h"

enum {
    BUNDLE = MOST_TARGETS,
    COUNT_LIMIT = 10, /* a pattern is a number whose decimal digits are the counts */
    PATTERNS = COUNT_LIMIT * COUNT_LIMIT * COUNT_LIMIT,
    /* Longer blocks have more rows of each pattern, which pays once many samples share them. */
    MANY_SAMPLES = 12,
    LONG_BLOCK_ROWS = 4096,
    LONG_BLOCK_BYTES = 4 << 20,
    MOST_CHUNKS = 16,
    THREADED_WORK = 1 << 19,
};

/* An item of work is a chunk of rows, a group of bundles and a band of the result. Only the chunks
 * affect the rounding, and they depend on the table's size alone. */
typedef struct Job {
    const Table *table;
    RowWeights *weights;
    const void *context;
    const Parts *parts; /* if the samples are the parts of one */
    size_t samples, strips, block_rows, chunks, groups, bands;
    double *partial; /* a square of order 4·strips for each sample and chunk */
} Job;

/* One item's block of rows. A lone sample's panel is in strips, ready to multiply. Otherwise rows
 * are picked from it, so it keeps each row together. */
typedef struct Block {
    const Job *job;
    size_t chunk, count;
    Band band;
    Lookahead *lookahead;
    Lanes *panel, *picked;
    size_t row_step, strip_step;
    double *weights[BUNDLE], *roots;
    uint32_t *patterns, *held, *order;
} Block;

static size_t square_size(const Job *job) {
    return job->strips * job->strips * LANES * LANES;
}

static double *sums_of(const Block *block, size_t sample) {
    const Job *job = block->job;
    return job->partial + (sample * job->chunks + block->chunk) * square_size(job);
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

VECTORISED static void pack_rows(const Block *block, size_t first, size_t done, size_t count) {
    static const double zeros[STRIP_ROWS];
    const Table *table = block->job->table;
    for (size_t strip = 0, step = block->row_step; strip < block->band.strips; strip++) {
        const double *x[LANES];
        Lanes centre = {0};
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t j = strip * LANES + lane;
            x[lane] = j < table->count ? table->columns[j] + first + done : zeros;
            if (j < table->count && table->centre) centre[lane] = table->centre[j];
            if (j == table->count) centre[lane] = -1; /* makes the column of ones */
        }
        Lanes *restrict out = block->panel + strip * block->strip_step + done * step;
        for (size_t i = 0; i < count; i++)
            out[i * step] = (Lanes){x[0][i], x[1][i], x[2][i], x[3][i]} - centre;
    }
}

ALWAYS_INLINE void pick_strips(const Block *block, size_t first_strip, const size_t strips,
                               const uint32_t *rows, const double *roots, size_t count) {
    const size_t row_step = block->row_step, strip_step = block->strip_step;
    const Lanes *from = block->panel + first_strip * strip_step;
    Lanes *restrict to = block->picked + first_strip * STRIP_STRIDE;
    for (size_t i = 0; i < count; i++) {
        const Lanes *row = from + rows[i] * row_step;
        const double root = roots ? roots[i] : 1;
#pragma GCC unroll 4
        for (size_t strip = 0; strip < strips; strip++)
            to[strip * STRIP_STRIDE + i] = root * row[strip * strip_step];
    }
}

/* Copies at most STRIP_ROWS rows into strips, times `roots` unless that is NULL. */
VECTORISED static void pick_rows(const Block *block, const uint32_t *rows, const double *roots,
                                 size_t count) {
    size_t strip = 0;
    for (; strip + 4 <= block->band.strips; strip += 4)
        pick_strips(block, strip, 4, rows, roots, count);
    for (; strip < block->band.strips; strip++) pick_strips(block, strip, 1, rows, roots, count);
}

VECTORISED static bool all_ones(const double *weights, size_t count) {
    uint64_t others = 0;
    for (size_t i = 0; i < count; i++) others += weights[i] != 1;
    return others == 0;
}

/* For the first rows in the block's order. */
VECTORISED static void take_roots(const Block *block, const double *weights, size_t count) {
    double *restrict roots = block->roots;
    for (size_t i = 0; i < count; i++) roots[i] = sqrt(weights[block->order[i]]);
}

/* Lists the rows that have a weight, with its root, and returns how many there are. */
VECTORISED static size_t list_weighted_rows(const Block *block, const double *weights) {
    uint32_t *restrict order = block->order;
    size_t kept = 0;
    for (size_t i = 0; i < block->count; i++) {
        order[kept] = (uint32_t)i;
        kept += weights[i] > 0;
    }
    take_roots(block, weights, kept);
    return kept;
}

static void add_weighted(const Block *block, size_t sample, const double *weights) {
    const Targets targets = {{sums_of(block, sample)}, {1}, 1};
    if (block->job->samples == 1 && all_ones(weights, block->count)) {
        add_strip_products(&targets, block->panel, block->count, block->band, block->lookahead);
        return;
    }
    const size_t kept = list_weighted_rows(block, weights);
    for (size_t done = 0; done < kept; done += STRIP_ROWS) {
        const size_t count = min_size(STRIP_ROWS, kept - done);
        pick_rows(block, block->order + done, block->roots + done, count);
        add_strip_products(&targets, block->picked, count, block->band, block->lookahead);
    }
}

/* False if any weight is not a small count. */
VECTORISED static bool find_patterns(const Block *block, size_t samples) {
    uint32_t *restrict patterns = block->patterns;
    const size_t rows = block->count;
    uint64_t misfits = 0;
    for (size_t s = samples; s-- > 0;) {
        const double *weights = block->weights[s];
        const uint32_t place = s + 1 < samples ? COUNT_LIMIT : 0;
        for (size_t i = 0; i < rows; i++) {
            const int32_t count = (int32_t)(weights[i] < COUNT_LIMIT ? weights[i] : 0);
            misfits += count != weights[i];
            patterns[i] = patterns[i] * place + (uint32_t)count;
        }
    }
    return misfits == 0;
}

/* Lists the rows that any sample holds, in order of pattern, and where each pattern's rows end.
 * Returns how many there are. */
static size_t sort_by_pattern(const Block *block, uint32_t ends[PATTERNS]) {
    const uint32_t *patterns = block->patterns;
    uint32_t *restrict held = block->held, *restrict order = block->order, count = 0, total = 0;
    for (uint32_t i = 0, rows = (uint32_t)block->count; i < rows; i++) {
        held[count] = i;
        count += patterns[i] != 0;
    }
    for (size_t i = 0; i < count; i++) ends[patterns[held[i]]]++;
    for (size_t pattern = 0; total < count; pattern++) {
        total += ends[pattern];
        ends[pattern] = total - ends[pattern];
    }
    for (size_t i = 0; i < count; i++) order[ends[patterns[held[i]]]++] = held[i];
    return count;
}

static Targets targets_of(const Block *block, size_t sample, uint32_t pattern) {
    Targets targets = {.count = 0};
    for (; pattern; pattern /= COUNT_LIMIT, sample++) {
        targets.sums[targets.count] = sums_of(block, sample);
        targets.factors[targets.count] = pattern % COUNT_LIMIT;
        targets.count += pattern % COUNT_LIMIT != 0;
    }
    return targets;
}

/* `weights` is NULL if the patterns say it all. */
static void add_by_pattern(const Block *block, size_t first_sample, const double *weights) {
    uint32_t ends[PATTERNS] = {0};
    const size_t count = sort_by_pattern(block, ends);
    if (weights) take_roots(block, weights, count);
    for (size_t done = 0, end; done < count; done = end) {
        const uint32_t pattern = block->patterns[block->order[done]];
        end = min_size(ends[pattern], done + STRIP_ROWS);
        const Targets targets = block->job->parts ? (Targets){{sums_of(block, pattern - 1)}, {1}, 1}
                                                  : targets_of(block, first_sample, pattern);
        pick_rows(block, block->order + done, weights ? block->roots + done : NULL, end - done);
        add_strip_products(&targets, block->picked, end - done, block->band, block->lookahead);
    }
}

/* A row's pattern is its part, from 1. */
VECTORISED static void add_parts(const Block *block, size_t first_row) {
    const Job *job = block->job;
    const uint32_t *part_of = job->parts->part_of + first_row, first = (uint32_t)job->parts->first;
    const uint32_t count = (uint32_t)job->samples;
    uint32_t *restrict patterns = block->patterns;
    double *weights = block->weights[0];
    job->weights(job->context, 0, first_row, block->count, weights);
    for (size_t i = 0, rows = block->count; i < rows; i++)
        patterns[i] = (part_of[i] - first + 1) * ((weights[i] > 0) & (part_of[i] - first < count));
    add_by_pattern(block, 0, all_ones(weights, block->count) ? NULL : weights);
}

static void add_bundle(const Block *block, size_t first_row, size_t first_sample) {
    const Job *job = block->job;
    const size_t samples = min_size(BUNDLE, job->samples - first_sample);
    for (size_t s = 0; s < samples; s++)
        job->weights(job->context, first_sample + s, first_row, block->count, block->weights[s]);
    if (job->samples > 1 && find_patterns(block, samples))
        add_by_pattern(block, first_sample, NULL);
    else
        for (size_t s = 0; s < samples; s++)
            add_weighted(block, first_sample + s, block->weights[s]);
}

static bool make_room_for_block(Task *task, Block *block) {
    const Job *job = block->job;
    const size_t rows = job->block_rows;
    block->row_step = job->samples > 1 ? job->strips : 1;
    block->strip_step = job->samples > 1 ? 1 : STRIP_STRIDE;
    block->panel = NEW(task, Lanes, job->strips * max_size(rows, STRIP_STRIDE));
    block->picked = NEW(task, Lanes, job->strips * STRIP_STRIDE);
    for (size_t s = 0; s < BUNDLE; s++) block->weights[s] = NEW(task, double, rows);
    block->roots = NEW(task, double, rows);
    block->patterns = NEW_ZEROS(task, uint32_t, rows);
    block->held = NEW(task, uint32_t, rows);
    block->order = NEW(task, uint32_t, rows);
    return !failed(task);
}

static bool add_item(Task *task, size_t item, void *context) {
    const Job *job = context;
    const size_t chunk = item % job->chunks, group = item / job->chunks / job->bands;
    Block block = {job, chunk, .band = {job->strips, item / job->chunks % job->bands, job->bands}};
    if (!make_room_for_block(task, &block)) return false;
    Lookahead lookahead;
    block.lookahead = &lookahead;
    const size_t end = job->table->rows * (chunk + 1) / job->chunks;
    for (size_t first = job->table->rows * chunk / job->chunks; first < end; first += block.count) {
        block.count = block_count(end - first, block_count(end - first, job->block_rows));
        for (size_t done = 0; done < block.count; done += STRIP_ROWS)
            pack_rows(&block, first, done, min_size(STRIP_ROWS, block.count - done));
        const size_t next = first + block.count, last = min_size(end, next + block.count);
        /* Near the table's end there is nothing to fetch, and fetching would run past it. */
        const bool has_more = last + STRIP_ROWS <= job->table->rows;
        lookahead =
            (Lookahead){job->table->columns, has_more ? job->table->count : 0, next, last, next};
        if (job->parts && keep_going(task)) add_parts(&block, first);
        for (size_t s = group * BUNDLE; !job->parts && s < job->samples;
             s += job->groups * BUNDLE) {
            if (!keep_going(task)) return false;
            add_bundle(&block, first, s);
        }
    }
    return !failed(task);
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

static bool run_job(Task *task, Job job, const Dense *sums) {
    const Table *table = job.table;
    const size_t samples = job.samples;
    job.strips = table->count / LANES + 1;
    const size_t long_rows =
        min_size(LONG_BLOCK_ROWS, LONG_BLOCK_BYTES / (job.strips * sizeof(Lanes)));
    job.block_rows =
        min_size(table->rows, max_size(STRIP_ROWS, samples < MANY_SAMPLES ? 0 : long_rows));
    /* A chunk has many more rows than columns, so that the partial sums stay small. */
    const size_t least_rows = max_size(LONG_BLOCK_ROWS, 400 * job.strips);
    job.chunks = min_size(MOST_CHUNKS, max_size(1, table->rows / least_rows));
    if (job.chunks > 2) job.chunks &= ~(size_t)1;
    const bool threaded = table->rows * square_size(&job) * samples > THREADED_WORK;
    const size_t threads = threaded ? thread_count() : 1;
    job.groups =
        min_size(job.parts ? 1 : block_count(samples, BUNDLE), block_count(threads, job.chunks));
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

bool cross_products(Task *task, const Table *table, RowWeights *weights, const void *context,
                    size_t samples, const Dense *sums) {
    return run_job(task, (Job){table, weights, context, .samples = samples}, sums);
}

bool cross_products_of_parts(Task *task, const Table *table, RowWeights *weights,
                             const void *context, Parts parts, const Dense *sums) {
    _Static_assert((int)MOST_PARTS_AT_ONCE < (int)PATTERNS, "each part needs a pattern");
    return run_job(task, (Job){table, weights, context, &parts, parts.count}, sums);
}
