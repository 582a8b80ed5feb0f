#include "resample/prediction.h"

#include <string.h>

#include "base/distributions.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "linalg/blas.h"
#include "resample/criteria.h"
#include "resample/exact_fit.h"

enum { BLOCK_ROWS = 512, WEIGHTS_AT_ONCE = 1 << 20, THREADED_WORK = 1 << 15 };

VECTORISED_EXACT static void mark_missing(double *restrict marks, const double *x, size_t count) {
    for (size_t i = 0; i < count; i++) marks[i] += x[i] * 0;
}

/* A missing value makes its own way through a linear model's sum, unless its slope is 0. */
static bool carries_missing(Dense coefficients, size_t column) {
    for (size_t r = 0; r < coefficients.columns; r++)
        if (AT(coefficients, column + 1, r) == 0) return false;
    return coefficients.data;
}

/* The rows of new data that have no missing value, but for any that `coefficients` carry. */
static bool complete_rows(Task *task, const Design *design, Dense coefficients, Rows *rows) {
    uint32_t *index = NEW(task, uint32_t, design->rows + 1);
    if (!index) return false;
    size_t count = 0;
    for (size_t first = 0; first < design->rows; first += BLOCK_ROWS) {
        double marks[BLOCK_ROWS] = {0};
        const size_t size = min_size(BLOCK_ROWS, design->rows - first);
        for (size_t j = 0; j < design->columns; j++)
            if (!carries_missing(coefficients, j)) mark_missing(marks, design->x[j] + first, size);
        for (size_t i = 0; i < size; i++) {
            index[count] = (uint32_t)(first + i);
            count += marks[i] == 0;
        }
    }
    *rows = (Rows){count < design->rows ? index : NULL, 0, count};
    return true;
}

/* Moves the first rows of `a` down to the rows that they belong to, and fills the others with NaN.
 */
static void spread_rows(Dense a, Rows rows) {
    for (size_t j = 0; rows.index && j < a.columns; j++)
        for (size_t i = a.rows, left = rows.count; i-- > 0;)
            AT(a, i, j) = left && rows.index[left - 1] == i ? AT(a, --left, j) : NAN;
}

static const Design *target_design(Task *task, const Model *model, const NewData *data,
                                   Dense coefficients, Rows *rows) {
    const Design *design = data ? design_for_new_data(task, model->recipe.schema, *data)
                                : model_problem(model)->design;
    if (!design) return NULL;
    *rows = (Rows){.count = design->rows};
    return !data || complete_rows(task, design, coefficients, rows) ? design : NULL;
}

bool response_rss(Task *task, const Model *model, size_t response, double *rss) {
    const Candidate best = model_candidate(task, model);
    if (!best.path) return false;
    const Problem *problem = model_problem(model);
    *rss = best.path->rss[best.index];
    if (problem->responses == 1) return true;
    const Arena mark = task_mark(task);
    const Dense fitted = dense_new(task, problem->rows, 1);
    Dense coefficients;
    if (failed(task) ||
        !path_coefficients(task, best.path, (Range){best.index, 1}, &coefficients) ||
        !linear_predict(task, FAMILY_GAUSSIAN,
                        dense_block(coefficients, 0, response, coefficients.rows, 1),
                        problem->design, (Rows){.count = problem->rows}, fitted))
        return false;
    *rss = 0;
    for (size_t i = 0; i < problem->rows; i++)
        *rss += sample_weight(&model->sample, i) * pow(problem->y[response][i] - fitted.data[i], 2);
    if (is_rounding_error(best.path->sample, response, dense_column(coefficients, response) + 1,
                          *rss))
        *rss = 0;
    task_rewind(task, mark);
    return true;
}

bool response_variance(Task *task, const Model *model, size_t response, double *variance) {
    double rss;
    if (!response_rss(task, model, response, &rss)) return false;
    const Candidate best = model->choice.best;
    *variance = isnan(residual_variance(best)) ? NAN : rss / residual_df(best.path, best.index);
    return true;
}

Candidate smoother_candidate(Task *task, const Model *model) {
    const Candidate best = model_candidate(task, model);
    if (!best.path || is_smoother(fitter_of(best.path))) return best;
    fail(task,
         "this %s model is not a linear smoother: its predictions are not linear in the response",
         model->recipe.method.learner->name);
    return (Candidate){0};
}

bool smoother_variance(Task *task, Candidate best, const Design *design, Rows rows, double *out) {
    const Fitter *fitter = fitter_of(best.path);
    if (fitter->variance) return fitter->variance(task, best.path, best.index, design, rows, out);
    const Sample *sample = best.path->sample;
    const size_t n = sample->problem->rows, step = max_size(1, WEIGHTS_AT_ONCE / n);
    const Arena mark = task_mark(task);
    for (size_t done = 0; done < rows.count; done += step) {
        const Rows part = rows_part(rows, done, step);
        const Dense weights = dense_zeros(task, part.count, n);
        if (!keep_going(task) ||
            !fitter->smoother_weights(task, best.path, best.index, design, part, weights))
            return false;
        for (size_t i = 0; i < part.count; i++) out[done + i] = 0;
        for (size_t j = 0; j < n; j++)
            for (size_t i = 0; sample->counts[j] && i < part.count; i++)
                out[done + i] += AT(weights, i, j) * AT(weights, i, j) / sample_weight(sample, j);
        task_rewind(task, mark);
    }
    return true;
}

static bool smoother_interval(Task *task, const Model *model, const Design *design, Rows rows,
                              Interval interval, double level, const Prediction *prediction) {
    const Candidate best = model->choice.best;
    const double variance = residual_variance(best);
    if (isnan(variance))
        return fail(task, "the fit leaves no degrees of freedom to estimate the noise from, so it "
                          "has no intervals");
    if (!smoother_variance(task, best, design, rows, prediction->upper.data)) return false;
    const double quantile = t_quantile((1 + level) / 2, residual_df(best.path, best.index));
    for (size_t i = 0; i < rows.count; i++) {
        const double spread = prediction->upper.data[i] + (interval == INTERVAL_PREDICTION);
        const double half = quantile * sqrt(variance * spread);
        prediction->lower.data[i] = prediction->fit.data[i] - half;
        prediction->upper.data[i] = prediction->fit.data[i] + half;
    }
    return true;
}

/* Wald limits for the log odds, xᵀβ ± z·√(xᵀVx), turned into probabilities. */
static bool binomial_interval(Task *task, Candidate best, const Design *design, Rows rows,
                              double level, const Prediction *prediction) {
    if (best.path->separated && best.path->separated[best.index])
        return fail(task,
                    "the classes are separated, so there are no Wald intervals; try firth=true");
    const size_t order = design->columns + 1;
    const Dense covariance = dense_zeros(task, order, order);
    double *x = NEW(task, double, order), *product = NEW(task, double, order);
    Dense coefficients;
    if (failed(task) ||
        !fitter_of(best.path)->covariance(task, best.path, best.index, covariance) ||
        !path_coefficients(task, best.path, (Range){best.index, 1}, &coefficients))
        return false;
    const double quantile = normal_quantile((1 + level) / 2);
    for (size_t i = 0; i < rows.count && keep_going(task); i++) {
        for (size_t j = 0; j < order; j++) x[j] = j ? design->x[j - 1][row_at(rows, i)] : 1;
        multiply_vector(product, covariance, AS_IS, x);
        const double centre = dot(x, coefficients.data, order);
        const double half = quantile * sqrt(fmax(0, dot(x, product, order)));
        prediction->lower.data[i] = centre - half;
        prediction->upper.data[i] = centre + half;
    }
    apply_inverse_link(FAMILY_BINOMIAL, prediction->lower.data, rows.count);
    apply_inverse_link(FAMILY_BINOMIAL, prediction->upper.data, rows.count);
    return !failed(task);
}

static bool check_interval(Task *task, const Model *model, Interval interval) {
    const Fitter *fitter = model->recipe.method.fitter;
    const bool binomial = model->coding.family == FAMILY_BINOMIAL;
    if (interval == INTERVAL_NONE) return true;
    if (model_problem(model)->responses > 1)
        return fail(task, "intervals are for one response at a time");
    if (binomial && interval == INTERVAL_PREDICTION)
        return fail(task,
                    "a binary response has no prediction interval; use interval=\"confidence\"");
    if (binomial ? fitter->has_tests : is_smoother(fitter)) return true;
    return fail(task,
                "this %s model has no textbook intervals, as they would ignore its selection or "
                "penalty; bootstrap(data, 1000, fn) can give them",
                model->recipe.method.learner->name);
}

static bool code_observed(Task *task, const Model *model, const Design *design,
                          Prediction *prediction) {
    const double **observed = NEW(task, const double *, design->responses);
    for (size_t r = 0; !failed(task) && r < design->responses; r++)
        observed[r] =
            coded_response(task, &model->coding, design->y[r], design->response_names->items[r]);
    prediction->observed = observed;
    return !failed(task);
}

static bool predict_by_frame(Task *task, const Model *model, const NewData *data,
                             Prediction *prediction) {
    const Candidate best = model->choice.best;
    if (!data->frame) return fail(task, "this model predicts from a frame, not a matrix");
    const Design *design =
        data->with_response ? design_for_new_data(task, model->recipe.schema, *data) : NULL;
    if (design) code_observed(task, model, design, prediction);
    prediction->fit = dense_new(task, data->frame->rows, model_problem(model)->responses);
    return !failed(task) && fitter_of(best.path)->predict_frame(task, best.path, best.index,
                                                                data->frame, prediction->fit);
}

bool model_predict(Task *task, const Model *model, const NewData *data, Interval interval,
                   double level, Prediction *prediction) {
    const Candidate best = model_candidate(task, model);
    *prediction = (Prediction){0};
    if (!best.path || !check_interval(task, model, interval)) return false;
    if (data && fitter_of(best.path)->predict_frame)
        return predict_by_frame(task, model, data, prediction);

    Dense coefficients = {0};
    if (is_linear(fitter_of(best.path)) &&
        !path_coefficients(task, best.path, (Range){best.index, 1}, &coefficients))
        return false;
    Rows rows;
    const Design *design = target_design(task, model, data, coefficients, &rows);
    if (!design || (data && data->with_response && !code_observed(task, model, design, prediction)))
        return false;
    prediction->fit = dense_new(task, design->rows, model_problem(model)->responses);
    Dense filled = prediction->fit;
    filled.rows = rows.count;
    if (failed(task) ||
        !path_predict(task, best.path, (Range){best.index, 1}, design, rows, filled))
        return false;
    if (interval != INTERVAL_NONE) {
        prediction->lower = dense_new(task, design->rows, 1);
        prediction->upper = dense_new(task, design->rows, 1);
        if (failed(task) ||
            !(model->coding.family == FAMILY_BINOMIAL
                  ? binomial_interval(task, best, design, rows, level, prediction)
                  : smoother_interval(task, model, design, rows, interval, level, prediction)))
            return false;
    }
    spread_rows(prediction->fit, rows);
    spread_rows(prediction->lower, rows);
    spread_rows(prediction->upper, rows);
    return true;
}

/* Moves the first columns of `a` right, to the data's rows, and fills the others with zeros. */
static void spread_columns(Dense a, const uint32_t *kept, size_t count) {
    for (size_t j = a.columns; kept && j-- > 0;) {
        const bool is_kept = count && kept[count - 1] == j;
        count -= is_kept;
        for (size_t i = 0; i < a.rows; i++) AT(a, i, j) = is_kept ? AT(a, i, count) : 0;
    }
}

Matrix *model_smoother_weights(Task *task, const Model *model, const NewData *data) {
    const ModelFrame *frame = model->recipe.frame;
    const Candidate best = smoother_candidate(task, model);
    Rows rows;
    const Design *design = best.path ? target_design(task, model, data, (Dense){0}, &rows) : NULL;
    Matrix *matrix =
        design ? matrix_new(task, data ? design->rows : frame->data_rows, frame->data_rows) : NULL;
    if (!matrix) return NULL;
    const Dense all = matrix_view(matrix),
                filled = dense_block(all, 0, 0, rows.count, model_problem(model)->rows);
    memset(all.data, 0, all.rows * all.columns * sizeof *all.data);
    if (rows.count &&
        !fitter_of(best.path)->smoother_weights(task, best.path, best.index, design, rows, filled))
        return NULL;
    spread_columns(all, frame->kept, filled.columns);
    spread_rows(all, data ? rows : (Rows){frame->kept, 0, rows.count});
    return matrix;
}

typedef struct LeverageJob {
    Candidate best;
    Rows rows;
    size_t block_rows;
    double *out;
} LeverageJob;

static bool leverage_of_block(Task *task, size_t block, void *context) {
    const LeverageJob *job = context;
    const Rows rows = rows_part(job->rows, block * job->block_rows, job->block_rows);
    const Dense own = dense_new(task, rows.count, 1);
    if (!own.data || !fitter_of(job->best.path)
                          ->leverage(task, job->best.path, (Range){job->best.index, 1}, rows, own))
        return false;
    for (size_t i = 0; i < rows.count; i++) job->out[row_at(rows, i)] = own.data[i];
    return true;
}

const double *model_leverage(Task *task, const Model *model) {
    LeverageJob job = {smoother_candidate(task, model),
                       .out = NEW_ZEROS(task, double, model_problem(model)->rows)};
    if (failed(task) || !sample_rows(task, &model->sample, &job.rows, NULL)) return NULL;
    job.block_rows = fitter_of(job.best.path)->by_candidate ? job.rows.count : BLOCK_ROWS;
    const bool threaded = job.rows.count * model_problem(model)->columns > THREADED_WORK;
    return parallel_for_if(task, threaded, block_count(job.rows.count, job.block_rows),
                           leverage_of_block, &job)
               ? job.out
               : NULL;
}
