#include "models/net_model.h"

#include <math.h>
#include <string.h>

#include "linalg/blas.h"

/* Below this, H costs little more than the score. */
enum { FEW_COLUMNS = 6 };

/* Of the mean variance. H only steers the steps, and this keeps it from being singular where rows
 * have been separated. */
static const double LEAST_VARIANCE = 1e-10;

static size_t order_of(const NetModel *model) {
    return model->likelihood.table.count + 1;
}

/* The level of rounding falls with the variances, as the classes come apart. */
static void note_variance(NetModel *model) {
    const NetColumns *columns = model->solver->columns;
    Quadratic *quadratic = model->solver->quadratic;
    const size_t count = order_of(model) - 1;
    model->total_variance = model->likelihood.total_variance;
    quadratic->scale = sqrt(model->total_variance);
    const double factor = quadratic->scale / sqrt(columns->sample->weight);
    for (size_t j = 0; j < count; j++) quadratic->length[j] = columns->length[j] * factor;
    quadratic->length[count] = columns->sample->problem->design->intercept ? quadratic->scale : 0;
}

static bool refresh_curvature(Task *task, NetModel *model) {
    const Likelihood *likelihood = &model->likelihood;
    const double *weights = likelihood->sample->problem->weights;
    const double least = LEAST_VARIANCE * likelihood->total_variance / likelihood->sample->weight;
    for (size_t i = 0; i < likelihood->table.rows; i++) {
        const double raised = weights ? least * weights[i] : least;
        if (likelihood->variance[i] < raised) likelihood->variance[i] = raised;
    }
    note_variance(model);
    Reweighted storage;
    const Sample *reweighted = likelihood_reweighted(likelihood, &storage);
    if (!model->solver->rows)
        return cross_products(task, &likelihood->table, weights_of_samples, reweighted, 1,
                              &model->h);
    weights_of_samples(reweighted, 0, 0, likelihood->table.rows, model->rows.weights);
    return true;
}

/* While the intercept is alone the variances are equal, and H is a multiple of the moments. */
static void curvature_from_moments(NetModel *model) {
    const NetColumns *columns = model->solver->columns;
    const size_t count = order_of(model) - 1;
    note_variance(model);
    const double variance = model->total_variance / columns->sample->weight;
    for (size_t j = 0; j < count; j++)
        for (size_t i = 0; i < count; i++)
            AT(model->h, i, j) = variance * AT(columns->moments->cross, i, j);
    AT(model->h, count, count) = model->total_variance;
}

/* Scales H as the variances have changed, and then makes it agree with the fall of the score over
 * the last step, by the BFGS formula. */
static void correct_curvature(NetModel *model) {
    const size_t order = order_of(model);
    const double scale = model->likelihood.total_variance / model->total_variance;
    const double found = dot(model->step, model->fall, order);
    const double modelled = dot(model->step, model->h_step, order);
    if (!(found > 0 && modelled > 0)) return;
    for (size_t j = 0; j < order; j++) {
        const double gain = model->fall[j] / found, loss = model->h_step[j] / modelled;
#pragma omp simd
        for (size_t i = 0; i < order; i++)
            AT(model->h, i, j) =
                scale * (AT(model->h, i, j) - loss * model->h_step[i]) + gain * model->fall[i];
    }
    note_variance(model);
}

/* Gives the model the likelihood's gradient at its point. */
static void anchor(NetModel *model, bool curvature) {
    const Likelihood *likelihood = &model->likelihood;
    RowQuadratic *rows = model->solver->rows;
    if (rows) {
        for (size_t i = 0; i < rows->table.rows; i++)
            rows->target[i] = likelihood->residual[i] + rows->weights[i] * likelihood->log_odds[i];
    } else {
        multiply_vector(model->c, model->h, AS_IS, likelihood->point);
        add_scaled(model->c, 1, likelihood->score, order_of(model));
    }
    net_solver_update(model->solver, curvature);
}

static void note_scores(const NetModel *model) {
    const Likelihood *likelihood = &model->likelihood;
    for (size_t k = 0; k < likelihood->scored.count; k++) {
        const size_t j = likelihood->scored.index[k];
        model->known_score[j] = fabs(likelihood->score[j]);
        model->known_at[j] = likelihood->drift;
    }
}

/* No variance is above 1/4, so a step adds at most about √size/2 to the drift. */
static bool may_enter(const NetModel *model, size_t j, double size) {
    const double drift = model->likelihood.drift - model->known_at[j] + sqrt(size) / 2;
    const double bound = model->known_score[j] + drift * model->solver->columns->length[j];
    return model->solver->set.beta[j] != 0 || bound >= model->solver->penalty.l1[j];
}

static void choose_scored(NetModel *model, double size) {
    ColumnList *scored = &model->likelihood.scored;
    scored->count = 0;
    for (size_t j = 0; !model->solver->rows && j < order_of(model) - 1; j++)
        if (size == INFINITY || may_enter(model, j, size)) scored->index[scored->count++] = j;
}

static bool begin_rows(Task *task, NetModel *model, const NetColumns *columns) {
    const Problem *problem = columns->sample->problem;
    const size_t count = problem->columns;
    const double **x = NEW_COPY(task, const double *, problem->x, count + 1);
    double *centre = NEW_COPY(task, double, columns->mean, count + 1);
    const double *zeros = NEW_ZEROS(task, double, problem->rows);
    if (failed(task)) return false;
    x[count] = zeros;
    centre[count] = -1; /* makes the column of ones */
    model->likelihood.scored.count = 0;
    return row_quadratic_begin(task, &model->rows, &(Table){x, centre, problem->rows, count + 1},
                               columns->sketch) &&
           net_solver_begin(task, model->solver, columns, &model->rows.base);
}

static bool begin_gram(Task *task, NetModel *model, const NetColumns *columns) {
    const size_t order = order_of(model);
    model->h = dense_zeros(task, order, order);
    model->c = NEW_ZEROS(task, double, order);
    model->h_step = NEW(task, double, order);
    model->fall = NEW(task, double, order);
    model->known_score = NEW(task, double, order);
    model->known_at = NEW(task, double, order);
    return !failed(task) && gram_quadratic_begin(task, &model->gram, model->h, model->c) &&
           net_solver_begin(task, model->solver, columns, &model->gram.base);
}

bool net_model_begin(Task *task, NetModel *model, NetSolver *solver, const NetColumns *columns) {
    Likelihood *likelihood = &model->likelihood;
    *model = (NetModel){solver, .step = NEW(task, double, columns->sample->problem->columns + 1)};
    if (!likelihood_begin(task, likelihood, columns->sample, columns->mean) ||
        !(columns->sketch ? begin_rows : begin_gram)(task, model, columns))
        return false;
    active_set_restart(&solver->set, likelihood->point);
    if (solver->rows) return net_model_settle(task, model);
    if (!likelihood_move(task, likelihood, likelihood->point)) return false;
    note_scores(model);
    model->exact = true;
    curvature_from_moments(model);
    anchor(model, true);
    return true;
}

bool net_model_settle(Task *task, NetModel *model) {
    model->exact = true;
    choose_scored(model, INFINITY);
    if (!likelihood_move(task, &model->likelihood, model->solver->set.beta) ||
        !refresh_curvature(task, model))
        return false;
    note_scores(model);
    anchor(model, true);
    return true;
}

double net_model_measure(NetModel *model) {
    const size_t order = order_of(model);
    for (size_t j = 0; j < order; j++)
        model->step[j] = model->solver->set.beta[j] - model->likelihood.point[j];
    if (model->solver->rows)
        return row_quadratic_distance(&model->rows, model->likelihood.residual);
    multiply_vector(model->h_step, model->h, AS_IS, model->step);
    return fabs(dot(model->step, model->h_step, order));
}

double net_model_deviance(const NetModel *model, double size) {
    const Likelihood *likelihood = &model->likelihood;
    const RowQuadratic *rows = model->solver->rows;
    double rise = rows ? 0 : dot(likelihood->score, model->step, order_of(model));
    for (size_t i = 0; rows && i < rows->table.rows; i++)
        if (rows->weights[i] > 0)
            rise += likelihood->residual[i] * (likelihood->residual[i] - rows->residual[i]) /
                    rows->weights[i];
    return fmax(0, likelihood->deviance - 2 * rise + size);
}

/* A score that the pass skipped follows the model. A fall is believed only between exact scores. */
static void follow_scores(const NetModel *model, double drift_before) {
    const Likelihood *likelihood = &model->likelihood;
    const size_t count = order_of(model) - 1;
    multiply_vector(model->h_step, model->h, AS_IS, model->step);
    for (size_t j = 0, k = 0; j < count; j++) {
        const bool scored = k < likelihood->scored.count && likelihood->scored.index[k] == j;
        k += scored;
        if (!scored) likelihood->score[j] -= model->h_step[j];
        const bool believed = scored && model->known_at[j] == drift_before;
        model->fall[j] = believed ? model->fall[j] - likelihood->score[j] : model->h_step[j];
    }
    model->fall[count] -= likelihood->score[count];
    note_scores(model);
}

bool net_model_step(Task *task, NetModel *model, double size, bool refresh) {
    Likelihood *likelihood = &model->likelihood;
    const bool by_moments = !model->solver->rows;
    const double drift = likelihood->drift;
    /* Among aliased columns, scores that are not all exact can leave the model with no minimum. */
    if (by_moments && !model->exact && size > likelihood->deviance) {
        active_set_restart(&model->solver->set, likelihood->point);
        return net_model_settle(task, model);
    }
    model->exact = false;
    choose_scored(model, size);
    if (by_moments) memcpy(model->fall, likelihood->score, order_of(model) * sizeof(double));
    if (!likelihood_step(task, likelihood, model->step, size, &model->solver->penalty))
        return false;
    if (by_moments) follow_scores(model, drift);
    if (refresh || (by_moments && order_of(model) < FEW_COLUMNS)) {
        if (!refresh_curvature(task, model)) return false;
    } else if (by_moments) {
        correct_curvature(model);
    }
    anchor(model, refresh || by_moments);
    return true;
}

bool net_model_verify(Task *task, NetModel *model, double size, bool *complete) {
    if (model->solver->rows) return net_solver_verify(task, model->solver, complete);
    *complete = true;
    for (size_t j = 0; j < order_of(model) - 1; j++)
        if (model->known_at[j] != model->likelihood.drift && may_enter(model, j, size))
            *complete = false;
    return *complete || net_model_step(task, model, size, false);
}
