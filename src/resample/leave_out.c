#include "resample/leave_out.h"

#include "base/progress.h"
#include "resample/score.h"

/* Nearer to 1 than this, a leverage leaves e/(1 − h) with too few digits. */
static const double FULL_LEVERAGE = 1 - 1e-7;

bool can_leave_out(const Path *path) {
    return is_smoother(fitter_of(path)) && !path->sample->problem->groups;
}

VECTORISED_EXACT static void delete_rows(double *restrict fitted, double shift, const double *y,
                                         const double *leverage, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double deleted = y[i] - (y[i] - shift - fitted[i]) / (1 - leverage[i]);
        fitted[i] = leverage[i] < FULL_LEVERAGE ? deleted : NAN;
    }
}

void delete_own_rows(double *fitted, double shift, const double *y, const double *leverage,
                     size_t count) {
    delete_rows(fitted, shift, y, leverage, count);
}

static bool predict_by_formula(Task *task, const Path *path, Range candidates, Rows rows,
                               Dense out) {
    const Problem *problem = path->sample->problem;
    const size_t q = problem->responses;
    const Dense leverage = dense_new(task, rows.count, candidates.count);
    const Dense y = dense_new(task, rows.count, q);
    if (failed(task) || !fitter_of(path)->leverage(task, path, candidates, rows, leverage) ||
        !path_predict(task, path, candidates, problem->design, rows, out))
        return false;
    gather_rows(y, &(Table){problem->y, .count = q}, rows);
    for (size_t k = 0; k < out.columns; k++)
        delete_own_rows(dense_column(out, k), 0, dense_column(y, k % q),
                        dense_column(leverage, k / q), rows.count);
    return true;
}

/* Replaces the NaNs in `out`, which is one row of predictions, by those of a real refit. */
static bool refit_without(Task *task, const Path *path, Range candidates, size_t row, Dense out) {
    const Problem *problem = path->sample->problem;
    const Arena mark = task_mark(task);
    Count *counts = NEW_COPY(task, Count, path->sample->counts, problem->rows);
    const Dense refitted = dense_new(task, 1, out.columns);
    if (failed(task)) return false;
    counts[row] = 0;
    const Sample sample = sample_of(problem, counts);
    Path without = {path->method, &sample, path->prepared, .purpose = PURPOSE_SCORE};
    if (!fitter_of(path)->fit(task, &without,
                              (Grid){path->values + candidates.first, candidates.count}) ||
        !path_predict(task, &without, (Range){0, candidates.count}, problem->design,
                      (Rows){.first = row, .count = 1}, refitted))
        return fail_within(task, "with one row left out");
    for (size_t k = 0; k < out.columns; k++)
        if (isnan(AT(out, 0, k))) AT(out, 0, k) = AT(refitted, 0, k);
    task_rewind(task, mark);
    return true;
}

VECTORISED_EXACT static bool has_nan(Dense a) {
    uint64_t found = 0;
    for (size_t j = 0; j < a.columns; j++)
        for (size_t i = 0; i < a.rows; i++) found += AT(a, i, j) != AT(a, i, j);
    return found;
}

static bool predict_left_out(Task *task, const Path *path, Range candidates, Rows rows, Dense out,
                             const void *context) {
    (void)context;
    const Fitter *fitter = fitter_of(path);
    if (!(fitter->leave_out ? fitter->leave_out : predict_by_formula)(task, path, candidates, rows,
                                                                      out))
        return false;
    if (!has_nan(out)) return true;
    task->quiet = true;
    for (size_t i = 0; i < rows.count && keep_going(task); i++) {
        const Dense one = dense_block(out, i, 0, 1, out.columns);
        if (has_nan(one)) refit_without(task, path, candidates, row_at(rows, i), one);
    }
    return !failed(task);
}

static bool has_press(const Path *path, Range candidates, const Loss *loss) {
    bool known = path->press && loss->kind == LOSS_SQUARED;
    for (size_t k = 0; known && k < candidates.count; k++)
        known = !isnan(path->press[candidates.first + k]);
    return known;
}

bool leave_one_out(Task *task, const Path *path, Range candidates, const Loss *loss,
                   Estimate *estimates) {
    const Sample *sample = path->sample;
    const Arena mark = task_mark(task);
    Scoring scoring = {loss, sample, .candidates = candidates, .predictor = predict_left_out};
    Totals totals;
    if (has_press(path, candidates, loss))
        totals = (Totals){path->press + candidates.first, path->press_squares + candidates.first};
    else if (!sample_rows(task, sample, &scoring.rows, NULL) ||
             !score_path(task, path, &scoring, &totals))
        return false;
    for (size_t k = 0; k < candidates.count; k++) {
        const double mean = totals.sums[k] / sample->weight;
        const double variance = fmax(0, totals.squares[k] / sample->weight - mean * mean);
        estimates[k] = (Estimate){mean, sqrt(variance / (double)(sample->distinct - 1))};
    }
    task_rewind(task, mark);
    return true;
}
