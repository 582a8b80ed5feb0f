#include "resample/reduction.h"

#include <float.h>

#include "base/parallel.h"
#include "base/progress.h"
#include "linalg/condition.h"
#include "linalg/factor.h"
#include "resample/moments.h"

enum { BLOCK_ROWS = 512, MOST_CHUNKS = 8 };

double aliasing_tolerance(const Sample *sample, const double *mean, const double *length) {
    /* Centring leaves the rounding of a large offset behind, which must not pass for information.
     * The floor is below the 1e-9 or so that the last term of NIST's Filip has of its own. */
    double offset = 0;
    for (size_t j = 0; j < sample->problem->columns; j++)
        if (length[j] > 0) offset = fmax(offset, fabs(mean[j]) * sqrt(sample->weight) / length[j]);
    return fmin(fmax(1e-11, 8 * DBL_EPSILON * offset), 1e-5);
}

/* A constant's zero on the diagonal would stop a factorisation, so it is 1 meanwhile. */
static void set_constant_pivots(const Reduction *reduction, double value) {
    for (size_t j = 0; j < min_size(reduction->r.rows, reduction->r.columns); j++)
        if (reduction->length[j] == 0) AT(reduction->r, j, j) = value;
}

static bool reduce_moments(const Moments *moments, Reduction *reduction, double *work) {
    const Dense r = reduction->r;
    for (size_t j = 0; j < r.columns; j++) {
        work[j] = reduction->length[j] > 0 ? 1 / reduction->length[j] : 0;
        for (size_t i = 0; i <= j; i++) AT(r, i, j) = AT(moments->cross, i, j) * work[i] * work[j];
    }
    set_constant_pivots(reduction, 1);
    reduction->condition = cholesky(r) ? inverse_norm(r, work) : INFINITY;
    set_constant_pivots(reduction, 0);
    return reduction->condition <= WELL_CONDITIONED;
}

/* QR of the rows, a chunk at a time. The matrix has the intercept first, which takes up the error
 * in the means, and then the columns that are not constant. */
typedef struct RowJob {
    const Sample *sample;
    Rows rows;
    Table table;
    const double *inverse_length;
    size_t intercept, chunks;
    Dense triangles; /* those of the chunks, one above another */
} RowJob;

static void load_rows(const RowJob *job, Dense block, Rows rows) {
    const Dense columns = dense_block(block, 0, job->intercept, rows.count, job->table.count);
    gather_rows(columns, &job->table, rows);
    for (size_t i = 0; i < rows.count; i++) {
        const double root = sqrt(sample_weight(job->sample, row_at(rows, i)));
        if (job->intercept) AT(block, i, 0) = root;
        for (size_t j = 0; j < columns.columns; j++)
            AT(columns, i, j) *= root * job->inverse_length[j];
    }
}

static bool reduce_chunk(Task *task, size_t chunk, void *context) {
    const RowJob *job = context;
    const size_t width = job->triangles.columns, height = job->triangles.rows / job->chunks;
    const size_t share = block_count(job->rows.count, job->chunks);
    const Rows rows = rows_part(job->rows, chunk * share, share);
    const size_t step = max_size(BLOCK_ROWS, 2 * width);
    const Dense stack = dense_new(task, min_size(rows.count, width + step), width);
    size_t filled = 0;
    for (size_t done = 0; done < rows.count && keep_going(task); done += step) {
        const Rows part = rows_part(rows, done, step);
        load_rows(job, dense_block(stack, filled, 0, part.count, width), part);
        const Arena mark = task_mark(task);
        qr(task, dense_block(stack, 0, 0, filled + part.count, width), NULL);
        task_rewind(task, mark);
        filled = min_size(filled + part.count, width);
    }
    if (failed(task)) return false;
    dense_assign(dense_block(job->triangles, chunk * height, 0, filled, width),
                 dense_block(stack, 0, 0, filled, width));
    return true;
}

static bool list_varying_columns(Task *task, const Reduction *reduction, RowJob *job) {
    const size_t count = reduction->r.columns;
    const double **columns = NEW(task, const double *, count);
    double *centre = NEW(task, double, count), *inverse_length = NEW(task, double, count);
    if (failed(task)) return false;
    size_t used = 0;
    for (size_t j = 0; j < count; j++) {
        if (reduction->length[j] == 0) continue;
        columns[used] = job->sample->problem->x[j];
        centre[used] = reduction->mean[j];
        inverse_length[used++] = 1 / reduction->length[j];
    }
    job->table = (Table){columns, centre, job->sample->problem->rows, used};
    job->inverse_length = inverse_length;
    return true;
}

/* Puts the constants back as zero columns, and as zero rows too where there is room. */
static void spread_triangle(const Reduction *reduction, Dense triangle, size_t *row_of) {
    const Dense r = reduction->r;
    for (size_t j = 0, k = 0; j < r.columns; j++) {
        for (size_t i = 0; i < r.rows; i++) AT(r, i, j) = 0;
        if (reduction->length[j] == 0) continue;
        row_of[k] = r.rows == r.columns ? j : k;
        for (size_t i = 0; i < min_size(k + 1, triangle.rows); i++)
            AT(r, row_of[i], j) = AT(triangle, i, k);
        k++;
    }
}

static bool reduce_rows(Task *task, const Sample *sample, Reduction *reduction, double *work) {
    RowJob job = {sample, .intercept = sample->problem->design->intercept};
    size_t *row_of = NEW(task, size_t, reduction->r.columns);
    if (!sample_rows(task, sample, &job.rows, NULL) || !list_varying_columns(task, reduction, &job))
        return false;
    const size_t width = job.intercept + job.table.count, height = min_size(width, job.rows.count);
    job.chunks = min_size(MOST_CHUNKS, max_size(1, job.rows.count / (8 * BLOCK_ROWS + 16 * width)));
    job.triangles = dense_zeros(task, job.chunks * height, width);
    if (!parallel_for(task, job.chunks, reduce_chunk, &job)) return false;
    if (job.chunks > 1 && !qr(task, job.triangles, NULL)) return false;

    const Dense triangle = dense_block(job.triangles, job.intercept, job.intercept,
                                       height - job.intercept, job.table.count);
    reduction->condition = inverse_norm(triangle, work);
    spread_triangle(reduction, triangle, row_of);
    return true;
}

bool reduce_sample(Task *task, const Sample *sample, Reduction *reduction) {
    const Problem *problem = sample->problem;
    const size_t count = problem->columns + problem->responses;
    const size_t rows = min_size(count, sample->distinct - problem->design->intercept);
    const Moments *moments = rows == count ? sample_moments(task, sample) : NULL;
    Spread spread = {0};
    if (rows < count) sample_spread(task, sample, &spread);
    double *length = NEW(task, double, count), *work = NEW(task, double, count);
    *reduction = (Reduction){.length = length, .r = dense_new(task, rows, count)};
    if (failed(task)) return false;

    reduction->mean = moments ? moments->mean : spread.mean;
    for (size_t j = 0; j < count; j++)
        length[j] = sqrt(moments ? AT(moments->cross, j, j) : spread.squares[j]);
    reduction->tolerance = aliasing_tolerance(sample, reduction->mean, length);
    if (moments && reduce_moments(moments, reduction, work)) return true;
    const Arena mark = task_mark(task);
    const bool ok = reduce_rows(task, sample, reduction, work);
    task_rewind(task, mark);
    return ok;
}
