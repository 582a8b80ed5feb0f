#include "models/likelihood.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/progress.h"

enum {
    BLOCK_ROWS = 512, /* read for the log odds, and still in the cache for the score */
    CHUNK_ROWS = 4096,
    MOST_CHUNKS = 16,
    THREADED_WORK = 1 << 18,
    LINK_WORK = 30, /* a row's exp and log cost as much as this many columns */
    MOST_SHORTENINGS = 60,
};

/* Past these log odds a probability counts as 1e-35, so that no variance is 0. */
static const double FARTHEST = 80;
static const double SAFE_MOVE = 8;
/* The start for one class: odds beyond any that the data could support. */
static const double LEAST_SHARE = 1e-12;

/* eˣ for −FARTHEST ≤ x ≤ 0, as 2ᵏ times a Taylor series, in a form that vectorises. */
ALWAYS_INLINE double exp_of_negative(double x) {
    static const double terms[] = {
        1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880, 1. / 40320, 1. / 5040, 1. / 720,
        1. / 120,       1. / 24,       1. / 6,       1. / 2,      1,          1};
    /* Adding 1.5·2⁵² rounds to an integer, and leaves it in the low bits. */
    union {
        double value;
        uint64_t bits;
    } power = {x * M_LOG2E + 0x1.8p52};
    const double k = power.value - 0x1.8p52;
    const double r = x - k * 0x1.62e42feep-1 - k * 0x1.a39ef35793c76p-33; /* log 2, in two parts */
    double sum = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT_OF(terms); i++) sum = sum * r + terms[i];
    power.bits = (power.bits + 1023) << 52;
    return sum * power.value;
}

/* log(1 + x) for 0 ≤ x ≤ 1, as 2·atanh(s) with |s| < 0.18, after halving 1 + x if it is over √2. */
ALWAYS_INLINE double log_of_one_plus(double x) {
    const double halved = x > M_SQRT2 - 1 ? 1 : 0, s = (x - halved) / (x + 2 + halved);
    double sum = 0;
#pragma GCC unroll 16
    for (int k = 19; k > 0; k -= 2) sum = sum * (s * s) + 2. / k;
    return sum * s + halved * M_LN2;
}

ALWAYS_INLINE double larger(double a, double b) {
    return a > b ? a : b;
}

typedef struct Totals {
    double deviance, residual, variance, change, gain, loss;
} Totals;

/* With e = exp(−|η|), the likelier class has probability 1/(1 + e) and the other e/(1 + e). Working
 * from these keeps every digit of a residual near 0. */
VECTORISED static void apply_link(const Likelihood *likelihood, size_t first, size_t count,
                                  Totals *totals) {
    const Problem *problem = likelihood->sample->problem;
    const double *y = problem->y[0] + first, *log_odds = likelihood->trial_log_odds + first;
    const double *before = likelihood->log_odds + first;
    double *residual = likelihood->residual + first, *variance = likelihood->variance + first;
    double weights[BLOCK_ROWS], deviance = 0, residuals = 0, variances = 0, change = 0;
    double gain = totals->gain, loss = totals->loss;
    weights_of_samples(likelihood->sample, 0, first, count, weights);
    for (size_t i = 0; i < count; i++)
        variance[i] = exp_of_negative(larger(-fabs(log_odds[i]), -FARTHEST));
#pragma omp simd reduction(+ : deviance, residuals, variances, change) reduction(max : gain, loss)
    for (size_t i = 0; i < count; i++) {
        const double eta = log_odds[i], e = variance[i], likely = 1 / (1 + e), other = e * likely;
        const double against = eta > 0 ? 1 - y[i] : y[i], weight = weights[i];
        const double move = weight > 0 ? (2 * y[i] - 1) * (eta - before[i]) : 0;
        const double old = residual[i];
        residual[i] = (eta > 0 ? weight : -weight) * (other - against);
        change += (residual[i] - old) * (residual[i] - old) / larger(weight, DBL_MIN);
        variance[i] = likely * other;
        deviance += weight * (log_of_one_plus(e) + against * fabs(eta));
        residuals += residual[i];
        variances += weight * variance[i];
        gain = larger(gain, move);
        loss = larger(loss, -move);
    }
    for (size_t i = 0; problem->weights && i < count; i++)
        variance[i] *= problem->weights[first + i];
    *totals = (Totals){totals->deviance + 2 * deviance,
                       totals->residual + residuals,
                       totals->variance + variances,
                       totals->change + change,
                       gain,
                       loss};
}

typedef struct Pass {
    Likelihood *likelihood;
    ColumnList used;
    size_t chunks;
    Totals totals[MOST_CHUNKS];
    Dense scores; /* a column for each chunk */
} Pass;

static bool evaluate_chunk(Task *task, size_t chunk, void *context) {
    Pass *pass = context;
    const Likelihood *likelihood = pass->likelihood;
    const Table *table = &likelihood->table;
    const size_t end = table->rows * (chunk + 1) / pass->chunks;
    for (size_t first = table->rows * chunk / pass->chunks; first < end; first += BLOCK_ROWS) {
        const size_t count = min_size(BLOCK_ROWS, end - first);
        double *log_odds = likelihood->trial_log_odds + first;
        for (size_t i = 0; i < count; i++) log_odds[i] = likelihood->trial[table->count];
        add_combination(log_odds, table, pass->used, likelihood->trial, first, count);
        apply_link(likelihood, first, count, &pass->totals[chunk]);
        add_inner_products(dense_column(pass->scores, chunk), table, likelihood->scored,
                           likelihood->residual + first, first, count);
        if (!keep_going(task)) return false;
    }
    return true;
}

static void add_up(Likelihood *likelihood, const Pass *pass) {
    Totals sum = {0};
    for (const Totals *part = pass->totals; part < pass->totals + pass->chunks; part++)
        sum = (Totals){sum.deviance + part->deviance, sum.residual + part->residual,
                       sum.variance + part->variance, sum.change + part->change,
                       fmax(sum.gain, part->gain),    fmax(sum.loss, part->loss)};
    likelihood->deviance = sum.deviance;
    likelihood->total_variance = sum.variance;
    likelihood->drift += sqrt(sum.change);
    likelihood->gain = sum.gain;
    likelihood->loss = sum.loss;
    likelihood->score[likelihood->table.count] =
        likelihood->sample->problem->design->intercept ? sum.residual : 0;
    for (size_t k = 0; k < likelihood->scored.count; k++) {
        const size_t j = likelihood->scored.index[k];
        likelihood->score[j] = 0;
        for (size_t c = 0; c < pass->chunks; c++) likelihood->score[j] += AT(pass->scores, j, c);
    }
}

/* One pass over the rows, at the trial point. */
static bool evaluate(Task *task, Likelihood *likelihood) {
    const size_t rows = likelihood->table.rows, columns = likelihood->table.count;
    const Arena mark = task_mark(task);
    Pass pass = {likelihood, .used = {NEW(task, size_t, columns)}};
    pass.chunks = min_size(MOST_CHUNKS, block_count(rows, CHUNK_ROWS));
    pass.scores = dense_zeros(task, likelihood->scored.count ? columns : 0, pass.chunks);
    if (failed(task)) return false;
    for (size_t j = 0; j < columns; j++)
        if (likelihood->trial[j] != 0) pass.used.index[pass.used.count++] = j;
    const size_t work = rows * (pass.used.count + likelihood->scored.count + LINK_WORK);
    if (!parallel_for_if(task, work > THREADED_WORK, pass.chunks, evaluate_chunk, &pass))
        return false;
    add_up(likelihood, &pass);
    task_rewind(task, mark);
    return true;
}

static void accept_trial(Likelihood *likelihood) {
    double *spare = likelihood->log_odds;
    likelihood->log_odds = likelihood->trial_log_odds;
    likelihood->trial_log_odds = spare;
    memcpy(likelihood->point, likelihood->trial, (likelihood->table.count + 1) * sizeof(double));
}

static double share_of_events(const Sample *sample) {
    double events = 0, others = 0;
    for (size_t i = 0; i < sample->problem->rows; i++) {
        events += sample_weight(sample, i) * sample->problem->y[0][i];
        others += sample_weight(sample, i) * (1 - sample->problem->y[0][i]);
    }
    return events / (events + others);
}

bool has_one_class(const Sample *sample) {
    const double share = share_of_events(sample);
    return sample->problem->design->intercept && (share == 0 || share == 1);
}

bool likelihood_begin(Task *task, Likelihood *likelihood, const Sample *sample,
                      const double *centre) {
    const Problem *problem = sample->problem;
    const size_t rows = problem->rows, columns = problem->columns;
    *likelihood = (Likelihood){
        .sample = sample,
        .table = {problem->x, centre, rows, columns},
        .scored = {NEW(task, size_t, columns), columns},
        .point = NEW_ZEROS(task, double, columns + 1),
        .score = NEW_ZEROS(task, double, columns + 1),
        .log_odds = NEW_ZEROS(task, double, rows),
        .residual = NEW_ZEROS(task, double, rows),
        .variance = NEW(task, double, rows),
        .trial = NEW(task, double, columns + 1),
        .trial_log_odds = NEW(task, double, rows),
    };
    if (failed(task)) return false;
    for (size_t j = 0; j < columns; j++) likelihood->scored.index[j] = j;
    const double share = fmin(fmax(share_of_events(sample), LEAST_SHARE), 1 - LEAST_SHARE);
    if (problem->design->intercept) likelihood->point[columns] = log(share / (1 - share));
    return true;
}

bool likelihood_move(Task *task, Likelihood *likelihood, const double *point) {
    memcpy(likelihood->trial, point, (likelihood->table.count + 1) * sizeof *point);
    if (!evaluate(task, likelihood)) return false;
    accept_trial(likelihood);
    return true;
}

static double objective(const Likelihood *likelihood, const double *point,
                        const NetPenalty *penalty) {
    double sum = likelihood->deviance / 2;
    for (size_t j = 0; penalty && j < likelihood->table.count; j++)
        if (point[j] != 0)
            sum += penalty->l1[j] * fabs(point[j]) + penalty->l2[j] * point[j] * point[j] / 2;
    return sum;
}

/* A step can lower the objective and yet throw a light row so far to the wrong side that it has no
 * variance, and the next step no meaning. So a row may at most double its error, plus a margin.
 * Returns the share of the trial step that allows. */
static double safe_share(const Likelihood *likelihood) {
    const Sample *sample = likelihood->sample;
    double share = 1;
    for (size_t i = 0; likelihood->loss > SAFE_MOVE && i < sample->problem->rows; i++) {
        const double away = 1 - 2 * sample->problem->y[0][i];
        const double before = away * likelihood->log_odds[i];
        const double after = away * likelihood->trial_log_odds[i];
        const double limit = 2 * fmax(before, 0) + SAFE_MOVE;
        if (sample->counts[i] && after > limit)
            share = fmin(share, (limit - before) / (after - before));
    }
    return share;
}

bool likelihood_step(Task *task, Likelihood *likelihood, double *step, double size,
                     const NetPenalty *penalty) {
    const size_t count = likelihood->table.count + 1;
    const double before = objective(likelihood, likelihood->point, penalty);
    /* A tiny step changes the objective by less than the rounding of ill-conditioned columns. */
    const double slack = (size < 1e-9 * before ? 1e-8 : 1e-13) * before;
    for (int tries = 0; tries < MOST_SHORTENINGS; tries++) {
        for (size_t j = 0; j < count; j++) likelihood->trial[j] = likelihood->point[j] + step[j];
        if (!evaluate(task, likelihood)) return false;
        const double share = safe_share(likelihood);
        if (share == 1 && objective(likelihood, likelihood->trial, penalty) <= before + slack) {
            accept_trial(likelihood);
            return true;
        }
        for (size_t j = 0; j < count; j++) step[j] *= fmin(0.5, 0.9 * share);
    }
    memset(step, 0, count * sizeof *step);
    return likelihood_move(task, likelihood, likelihood->point);
}

const Sample *likelihood_reweighted(const Likelihood *likelihood, Reweighted *storage) {
    *storage = (Reweighted){*likelihood->sample->problem, *likelihood->sample};
    storage->problem.responses = 0;
    storage->problem.weights = likelihood->variance;
    storage->sample.problem = &storage->problem;
    storage->sample.weight = likelihood->total_variance;
    storage->sample.moments = NULL;
    return &storage->sample;
}
