/* Finding the spectrum. It starts from any A with AᵀA = the centred cross-products: the reduction's
 * triangle, or with more columns than rows, the rows themselves. Reflections take out the columns
 * that are not penalised, and the singular vectors of what is left are the other components. */
#include <float.h>
#include <string.h>

#include "base/parallel.h"
#include "base/progress.h"
#include "linalg/blas.h"
#include "linalg/factor.h"
#include "linalg/reflection.h"
#include "models/spectrum.h"
#include "resample/moments.h"
#include "resample/reduction.h"

/* An eigenvalue of AAᵀ below this fraction of the largest has fewer than nine correct digits. */
static const double LEAST_EIGENVALUE = 1e-7;

enum { BLOCK_COLUMNS = 256, MOST_CHUNKS = 4, THREADED_WORK = 1 << 16 };

typedef struct Work {
    const Sample *sample;
    const Penalty *penalty;
    Spectrum *spectrum;
    const double *length;
    double tolerance;
    double
        *scale; /* takes each column to the units of its penalty, or if it has none, to length 1 */
    ColumnStatus *status;
    Dense a; /* the scaled columns, then the responses */

    size_t *free_columns;
    Dense reflectors; /* for the free columns */
    /* When `a` is made of rows: */
    Rows rows;
    double *roots, *intercept_reflector;
} Work;

static double penalty_weight(const Work *work, size_t j) {
    return work->penalty->weights ? work->penalty->weights[j] : 1;
}

static void set_scales(const Work *work) {
    const Problem *problem = work->sample->problem;
    for (size_t j = 0; j < problem->columns; j++) {
        const double length = work->length[j], weight = penalty_weight(work, j);
        const double unit = work->penalty->standardize ? length / sqrt(work->sample->weight) : 1;
        work->status[j] = length > 0 ? COLUMN_USED : COLUMN_CONSTANT;
        work->scale[j] = length == 0 ? 0 : weight > 0 ? 1 / (unit * sqrt(weight)) : 1 / length;
    }
    for (size_t j = problem->columns; j < problem->columns + problem->responses; j++)
        work->scale[j] = work->length[j] > 0;
}

static bool load_triangle(Task *task, Work *work) {
    Reduction reduction;
    if (!reduce_sample(task, work->sample, &reduction)) return false;
    const size_t p = work->sample->problem->columns;
    work->spectrum->mean = reduction.mean;
    work->length = reduction.length;
    work->tolerance = reduction.tolerance;
    set_scales(work);
    const Dense r = reduction.r;
    for (size_t j = 0; j < r.columns; j++)
        for (size_t i = 0; i < r.rows; i++) {
            AT(r, i, j) *= work->length[j] * work->scale[j];
            if (i >= p) work->spectrum->unexplained += AT(r, i, j) * AT(r, i, j);
        }
    work->a = dense_block(r, 0, 0, p, r.columns);
    return true;
}

VECTORISED static void weigh_column(double *restrict column, const double *roots, double scale,
                                    size_t count) {
    for (size_t i = 0; i < count; i++) column[i] *= roots[i] * scale;
}

static bool load_block(Task *task, size_t block, void *context) {
    (void)task;
    const Work *work = context;
    const size_t first = block * BLOCK_COLUMNS;
    for (size_t j = first; j < min_size(first + BLOCK_COLUMNS, work->a.columns); j++) {
        const Dense column = dense_block(work->a, 0, j, work->a.rows, 1);
        gather_rows(column,
                    &(Table){work->sample->problem->x + j, work->spectrum->mean + j, .count = 1},
                    work->rows);
        weigh_column(column.data, work->roots, work->scale[j], column.rows);
        if (work->intercept_reflector) reflect(column, work->intercept_reflector);
    }
    return true;
}

/* Reflecting the intercept onto the first row leaves that row empty, and it is dropped. */
static bool load_rows(Task *task, Work *work) {
    const Problem *problem = work->sample->problem;
    const size_t n = work->sample->distinct, intercept = problem->design->intercept;
    Spread spread;
    if (!sample_spread(task, work->sample, &spread) ||
        !sample_rows(task, work->sample, &work->rows, NULL))
        return false;
    work->a = dense_new(task, n, problem->columns + problem->responses);
    work->roots = NEW(task, double, n);
    double *length = NEW(task, double, work->a.columns);
    if (failed(task)) return false;
    for (size_t j = 0; j < work->a.columns; j++) length[j] = sqrt(spread.squares[j]);
    for (size_t i = 0; i < n; i++)
        work->roots[i] = sqrt(sample_weight(work->sample, row_at(work->rows, i)));
    work->spectrum->mean = spread.mean;
    work->length = length;
    work->tolerance = aliasing_tolerance(work->sample, spread.mean, length);
    set_scales(work);
    if (intercept && (work->intercept_reflector = NEW_COPY(task, double, work->roots, n)))
        make_reflector(work->intercept_reflector, n);
    if (!parallel_for_if(task, n * work->a.columns > THREADED_WORK,
                         block_count(work->a.columns, BLOCK_COLUMNS), load_block, work))
        return false;
    work->a = dense_block(work->a, intercept, 0, n - intercept, work->a.columns);
    return true;
}

static bool eliminate_free_columns(Task *task, Work *work) {
    const Dense a = work->a;
    const size_t p = work->sample->problem->columns;
    size_t most = 0, free = 0;
    for (size_t j = 0; j < p; j++) most += penalty_weight(work, j) == 0;
    work->free_columns = NEW(task, size_t, most);
    work->reflectors = dense_zeros(task, a.rows, min_size(most, a.rows));
    for (size_t j = 0; most && j < p && keep_going(task); j++) {
        if (penalty_weight(work, j) > 0 || work->status[j] != COLUMN_USED) continue;
        double *column = dense_column(a, j);
        const size_t left = a.rows - free;
        if (sqrt(dot(column + free, column + free, left)) > work->tolerance) {
            double *v = memcpy(&AT(work->reflectors, free, free), column + free, left * sizeof *v);
            make_reflector(v, left);
            reflect(dense_block(a, free, 0, left, a.columns), v);
            work->free_columns[free++] = j;
        } else {
            work->status[j] = COLUMN_ALIASED;
            work->scale[j] = 0;
        }
        for (size_t i = free; i < a.rows; i++) column[i] = 0;
    }
    work->spectrum->free = free;
    return !failed(task);
}

typedef struct KernelJob {
    Dense c, partial; /* the chunks' products, side by side */
} KernelJob;

static bool kernel_of_chunk(Task *task, size_t chunk, void *context) {
    const KernelJob *job = context;
    const size_t n = job->c.rows, chunks = job->partial.columns / n;
    const size_t end = job->c.columns * (chunk + 1) / chunks;
    for (size_t first = job->c.columns * chunk / chunks; first < end && keep_going(task);
         first += 4 * BLOCK_COLUMNS)
        add_outer_products(
            dense_block(job->partial, 0, chunk * n, n, n), 1,
            dense_block(job->c, 0, first, n, min_size(4 * BLOCK_COLUMNS, end - first)), AS_IS);
    return !failed(task);
}

/* By the eigenvectors of CCᵀ, the quick way. False, without failing, if it is inaccurate. */
static bool split_by_kernel(Task *task, Dense c, Dense left, double *squares) {
    const size_t n = c.rows, chunks = min_size(MOST_CHUNKS, max_size(1, c.columns / (2 * n)));
    KernelJob job = {c, dense_zeros(task, n, chunks * n)};
    double *ascending = NEW(task, double, n);
    if (!parallel_for_if(task, n * c.columns > THREADED_WORK, chunks, kernel_of_chunk, &job))
        return false;
    const Dense kernel = dense_block(job.partial, 0, 0, n, n);
    for (size_t chunk = 1; chunk < chunks; chunk++)
        add_scaled(kernel.data, 1, kernel.data + chunk * n * n, n * n);
    if (!symmetric_eigen(task, kernel, ascending)) return false;
    for (size_t k = 0; k < n; k++) {
        squares[k] = ascending[n - 1 - k];
        dense_assign(dense_block(left, 0, k, n, 1), dense_block(kernel, 0, n - 1 - k, n, 1));
    }
    return squares[n - 1] > LEAST_EIGENVALUE * squares[0];
}

/* A singular value this small is what rounding has left of an exact dependence. */
static double least_singular_value(const Work *work, double largest) {
    double shortest = INFINITY;
    for (size_t j = 0; j < work->sample->problem->columns; j++)
        if (work->scale[j] > 0 && penalty_weight(work, j) > 0)
            shortest = fmin(shortest, work->length[j] * work->scale[j]);
    return fmax(work->tolerance * shortest, 16 * DBL_EPSILON * largest);
}

/* C = U·D·Vᵀ, and Vᵀ takes its place. */
static bool split_by_svd(Task *task, const Work *work, Dense c, Dense left, double *squares) {
    const Dense copy = dense_copy(task, c);
    if (!copy.data || !svd(task, copy, left, squares, c)) return false;
    const double least = least_singular_value(work, squares[0]);
    for (size_t k = 0; k < c.rows; k++)
        squares[k] = squares[k] > least ? squares[k] * squares[k] : 0;
    return true;
}

/* Sets the squares and the rotation, and `left` to the components as combinations of a's rows. */
static bool split_penalised(Task *task, const Work *work, Dense *left) {
    Spectrum *spectrum = work->spectrum;
    const size_t count = work->a.rows, free = spectrum->free, n = count - free;
    const Dense c = dense_block(work->a, free, 0, n, work->sample->problem->columns);
    double *squares = NEW_ZEROS(task, double, count);
    *left = dense_zeros(task, count, count);
    const Dense rotation = spectrum->rotation = dense_zeros(task, count, count);
    if (failed(task)) return false;
    const Dense corner = dense_block(*left, free, free, n, n);
    const Arena mark = task_mark(task);
    const bool by_kernel = n == 0 || split_by_kernel(task, c, corner, squares + free);
    task_rewind(task, mark);
    if (failed(task) || (!by_kernel && !split_by_svd(task, work, c, corner, squares + free)))
        return false;
    task_rewind(task, mark);

    for (size_t k = 0; k < free; k++) AT(*left, k, k) = AT(rotation, k, k) = 1;
    size_t k = free;
    for (; k < count && squares[k] > 0; k++) {
        for (size_t i = free; by_kernel && i < count; i++)
            AT(rotation, i, k) = AT(*left, i, k) / squares[k];
        if (!by_kernel) AT(rotation, k, k) = 1 / sqrt(squares[k]);
    }
    spectrum->count = count;
    spectrum->rank = k;
    spectrum->squares = squares;
    return true;
}

/* With R and S the top rows of the free and the penalised columns, a penalised direction v is
 * completed by −R⁻¹Sv, and the free components' directions are the columns of R⁻¹. */
static bool complete_directions(Task *task, const Work *work, Dense directions) {
    const size_t free = work->spectrum->free, n = directions.rows - free, p = directions.columns;
    const Dense top = dense_block(directions, 0, 0, free, p),
                rest = dense_block(directions, free, 0, n, p);
    const Arena mark = task_mark(task);
    const Dense r = dense_zeros(task, free, free), added = dense_new(task, n, free);
    if (failed(task)) return false;
    for (size_t k = 0; k < free; k++)
        for (size_t i = 0; i <= k; i++) AT(r, i, k) = AT(top, i, work->free_columns[k]);
    triangular_solve(r, AS_IS, top);
    multiply_add(added, 0, -1, rest, AS_IS, top, TRANSPOSED);
    invert_triangle(r);
    for (size_t j = 0; j < p; j++)
        for (size_t i = 0; i < free; i++) AT(top, i, j) = 0;
    for (size_t k = 0; k < free; k++) {
        double *column = dense_column(directions, work->free_columns[k]);
        for (size_t i = 0; i < directions.rows; i++)
            column[i] = i < free ? AT(r, k, i) : AT(added, i - free, k);
    }
    task_rewind(task, mark);
    return true;
}

/* Undoes the reflections, to give the components at the sample's rows. */
static bool keep_scores(Task *task, const Work *work, Dense left) {
    const size_t n = work->rows.count;
    const Dense scores = dense_zeros(task, n, left.columns);
    uint32_t *place = NEW(task, uint32_t, work->sample->problem->rows);
    if (failed(task)) return false;
    const Dense below_intercept = dense_block(scores, n - left.rows, 0, left.rows, left.columns);
    dense_assign(below_intercept, left);
    for (size_t k = work->spectrum->free; k-- > 0;)
        reflect(below_intercept, dense_column(work->reflectors, k));
    if (work->intercept_reflector) reflect(scores, work->intercept_reflector);
    for (size_t k = 0; k < scores.columns; k++)
        for (size_t i = 0; i < n; i++) AT(scores, i, k) /= work->roots[i];
    for (size_t i = 0; i < n; i++) place[row_at(work->rows, i)] = (uint32_t)i;
    work->spectrum->scores = scores;
    work->spectrum->place = place;
    return true;
}

VECTORISED static void scale_columns(Dense a, const double *scale) {
    for (size_t j = 0; j < a.columns; j++) {
        const double factor = scale[j];
        for (size_t i = 0; i < a.rows; i++) AT(a, i, j) *= factor;
    }
}

static bool multiply_out(Task *task, Spectrum *spectrum) {
    const Dense basis = spectrum_basis(task, spectrum);
    if (!basis.data) return false;
    spectrum->directions = dense_transposed(task, basis);
    spectrum->rotation = (Dense){0};
    return !failed(task);
}

const Spectrum *decompose(Task *task, const Sample *sample, const Penalty *penalty) {
    const size_t p = sample->problem->columns, q = sample->problem->responses;
    const bool wide = p >= sample->distinct;
    Work work = {sample, penalty, NEW_ZEROS(task, Spectrum, 1), .scale = NEW(task, double, p + q),
                 .status = NEW(task, ColumnStatus, p)};
    Dense left;
    if (failed(task) || !(wide ? load_rows : load_triangle)(task, &work) ||
        !eliminate_free_columns(task, &work) || !split_penalised(task, &work, &left))
        return NULL;

    Spectrum *spectrum = work.spectrum;
    spectrum->status = work.status;
    spectrum->directions = dense_block(work.a, 0, 0, spectrum->count, p);
    spectrum->along = dense_new(task, spectrum->count, q);
    if (failed(task) || (spectrum->free && !complete_directions(task, &work, spectrum->directions)))
        return NULL;
    scale_columns(spectrum->directions, work.scale);
    multiply(spectrum->along, left, TRANSPOSED, dense_block(work.a, 0, p, spectrum->count, q),
             AS_IS);
    return (wide ? keep_scores(task, &work, left) : multiply_out(task, spectrum)) ? spectrum : NULL;
}
