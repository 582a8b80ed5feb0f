#include "resample/moments.h"

#include <float.h>

#include "base/parallel.h"

/* A column whose standard deviation is below this fraction of its mean varies only by rounding. */
static const double ROUNDING = 32 * DBL_EPSILON;
/* A sum of squares below this fraction of the sums it came from has lost too many digits. */
static const double CANCELLATION = 1e-4;
/* Beyond these, products of two columns overflow or vanish. */
static const double LEAST_SQUARES = 1e-280, MOST_SQUARES = 1e280;

enum { CENTRE_ROWS = 64, SPREAD_COLUMNS = 32, THREADED_WORK = 1 << 17 };

typedef struct Scatter {
    double mean, squares;
} Scatter;

typedef struct Deviations {
    double sum, squares, absolute;
} Deviations;

VECTORISED static Deviations deviations(const double *x, double about, const double *weights,
                                        size_t count) {
    double sum = 0, squares = 0, absolute = 0;
#pragma omp simd simdlen(8) reduction(+ : sum, squares, absolute)
    for (size_t i = 0; i < count; i++) {
        const double deviation = x[i] - about, weighted = weights[i] * deviation;
        sum += weighted;
        squares += weighted * deviation;
        absolute += fabs(weighted);
    }
    return (Deviations){sum, squares, absolute};
}

/* A weight for each row of the problem. */
static const double *all_weights(Task *task, const Sample *sample) {
    double *weights = NEW(task, double, sample->problem->rows);
    if (weights) weights_of_samples(sample, 0, 0, sample->problem->rows, weights);
    return weights;
}

static bool is_rounding(Scatter scatter, double weight) {
    return sqrt(scatter.squares / weight) <= ROUNDING * fabs(scatter.mean);
}

static size_t first_row(const Sample *sample) {
    size_t row = 0;
    while (row + 1 < sample->problem->rows && !sample->counts[row]) row++;
    return row;
}

/* Measured from one of its own values, a constant gives exact zeros. */
static bool exact_scatter(Task *task, const Sample *sample, const double *weights, size_t j,
                          Scatter *scatter) {
    const double *x = sample->problem->x[j];
    const bool centred = sample->problem->design->intercept;
    *scatter = (Scatter){.mean = centred ? x[first_row(sample)] : 0};
    Deviations found = deviations(x, scatter->mean, weights, sample->problem->rows);
    if (found.absolute == 0) return true;
    if (centred) {
        const double shift = found.sum / sample->weight,
                     about_mean = found.squares - shift * found.sum;
        scatter->mean += shift;
        /* A second pass is needed only if that value was far out. */
        if (about_mean > found.squares / 16)
            found.squares = about_mean;
        else
            found = deviations(x, scatter->mean, weights, sample->problem->rows);
    }
    scatter->squares = found.squares;
    if (!(found.squares > LEAST_SQUARES && found.squares < MOST_SQUARES))
        return fail(task, "the values of '%s' are too %s to square; rescale it%s",
                    variable_name(sample->problem, j), found.squares < 1 ? "small" : "large",
                    sample->problem->weights ? ", or the weights" : "");
    if (is_rounding(*scatter, sample->weight)) scatter->squares = 0;
    return true;
}

typedef struct SpreadJob {
    const Sample *sample;
    size_t count;
    double *mean, *squares;
    const double *weights;
} SpreadJob;

static bool spread_of_block(Task *task, size_t block, void *context) {
    const SpreadJob *job = context;
    const size_t first = block * SPREAD_COLUMNS;
    for (size_t j = first; j < min_size(first + SPREAD_COLUMNS, job->count); j++) {
        Scatter scatter;
        if (!exact_scatter(task, job->sample, job->weights, j, &scatter)) return false;
        job->mean[j] = scatter.mean;
        job->squares[j] = scatter.squares;
    }
    return true;
}

bool sample_spread(Task *task, const Sample *sample, Spread *spread) {
    const Problem *problem = sample->problem;
    const size_t count = problem->columns + problem->responses;
    SpreadJob job = {sample, count, NEW(task, double, count), NEW(task, double, count)};
    *spread = (Spread){job.mean, job.squares};
    const Arena mark = task_mark(task);
    job.weights = all_weights(task, sample);
    const bool ok = parallel_for_if(task, problem->rows * count > THREADED_WORK,
                                    block_count(count, SPREAD_COLUMNS), spread_of_block, &job);
    task_rewind(task, mark);
    return ok;
}

static Moments *centred_moments(Task *task, const Sample *sample, const double *centre,
                                Dense sums) {
    const size_t count = sums.rows - 1;
    Moments *moments = NEW(task, Moments, 1);
    double *mean = NEW(task, double, count);
    const Dense cross = dense_new(task, count, count);
    if (failed(task)) return NULL;
    const double *totals = dense_column(sums, count);
    const double share = sample->problem->design->intercept ? 1 / sample->weight : 0;
    for (size_t j = 0; j < count; j++) {
        mean[j] = centre[j] + totals[j] * share;
        for (size_t i = 0; i < count; i++)
            AT(cross, i, j) = AT(sums, i, j) - totals[i] * totals[j] * share;
    }
    *moments = (Moments){mean, cross, centre, sums};
    return moments;
}

static void make_constant(const Moments *moments, size_t j, double value) {
    moments->mean[j] = value;
    for (size_t i = 0; i < moments->cross.rows; i++)
        AT(moments->cross, i, j) = AT(moments->cross, j, i) = 0;
}

/* Looks at the rows of each column whose sum of squares is in doubt. `*accurate` is cleared if one
 * of them is not constant. */
static bool settle_constants(Task *task, const Sample *sample, const Moments *moments, Dense whole,
                             bool *accurate) {
    const Arena mark = task_mark(task);
    const double *weights = NULL;
    for (size_t j = 0; j < moments->cross.rows; j++) {
        Scatter scatter = {moments->mean[j], AT(moments->cross, j, j)};
        if (scatter.squares > fmax(CANCELLATION * AT(whole, j, j), LEAST_SQUARES) &&
            scatter.squares < MOST_SQUARES && !is_rounding(scatter, sample->weight))
            continue;
        if (!weights && !(weights = all_weights(task, sample))) return false;
        if (!exact_scatter(task, sample, weights, j, &scatter)) return false;
        if (scatter.squares == 0)
            make_constant(moments, j, scatter.mean);
        else
            *accurate = false;
    }
    task_rewind(task, mark);
    return true;
}

static bool sums_about(Task *task, const Sample *sample, const double *centre, Dense *sums) {
    const Table table = problem_table(sample->problem, centre);
    *sums = dense_new(task, table.count + 1, table.count + 1);
    return sums->data && cross_products(task, &table, weights_of_samples, sample, 1, sums);
}

const Moments *moments_from_sums(Task *task, const Sample *sample, const double *centre, Dense sums,
                                 Dense whole) {
    bool accurate = true;
    const Moments *moments = centred_moments(task, sample, centre, sums);
    if (!moments || !settle_constants(task, sample, moments, whole, &accurate)) return NULL;
    if (accurate) return moments;

    Spread spread;
    if (!sample_spread(task, sample, &spread) || !sums_about(task, sample, spread.mean, &sums))
        return NULL;
    moments = centred_moments(task, sample, spread.mean, sums);
    for (size_t j = 0; moments && j < moments->cross.rows; j++)
        if (spread.squares[j] == 0) make_constant(moments, j, spread.mean[j]);
    return moments;
}

/* The mean of a few rows is near enough to centre on, and saves a pass over the data. */
static const double *rough_centre(Task *task, const Problem *problem) {
    const size_t count = problem->columns + problem->responses;
    const size_t rows = min_size(CENTRE_ROWS, problem->rows), step = problem->rows / rows;
    double *centre = NEW_ZEROS(task, double, count);
    for (size_t j = 0; centre && problem->design->intercept && j < count; j++) {
        const double *x = problem->x[j];
        for (size_t i = 0; i < rows; i++) centre[j] += x[i * step] - x[0];
        centre[j] = x[0] + centre[j] / (double)rows;
    }
    return centre;
}

const Moments *sample_moments(Task *task, const Sample *sample) {
    if (sample->moments) return sample->moments;
    const double *centre = rough_centre(task, sample->problem);
    Dense sums;
    if (!centre || !sums_about(task, sample, centre, &sums)) return NULL;
    return moments_from_sums(task, sample, centre, sums, sums);
}
