/* Steps of logistic regression. Each is priced by a whole fit, started from the current one. */
#include <string.h>

#include "base/parallel.h"
#include "models/logistic.h"
#include "models/stepper.h"

typedef struct Model {
    const Sample *sample;
    const SearchUnits *units;
    bool *wanted;  /* for each column */
    double *start; /* the coefficients */
    ColumnStatus *status;
    bool can_start; /* diverging coefficients are no place to start from */
} Model;

typedef struct Trial {
    const Model *model;
    Move *moves;
} Trial;

static void *begin(Task *task, const Sample *sample, const SearchUnits *units) {
    const size_t columns = sample->problem->columns;
    const Model model = {sample,
                         units,
                         NEW(task, bool, columns),
                         NEW(task, double, columns + 1),
                         NEW(task, ColumnStatus, columns),
                         false};
    return failed(task) ? NULL : NEW_COPY(task, Model, &model, 1);
}

static void want_unit(const SearchUnits *units, size_t unit, bool wanted, bool *columns) {
    memset(columns + units->first[unit], wanted, unit_width(units, unit));
}

static bool fit_columns(Task *task, const Model *model, const bool *wanted, LogisticFit *fit) {
    const LogisticRequest request = {wanted, .start = model->can_start ? model->start : NULL};
    return fit_logistic(task, model->sample, request, fit);
}

static bool fit_model(Task *task, void *context, size_t kept, Subset *subset) {
    (void)kept;
    Model *model = context;
    const size_t columns = model->sample->problem->columns;
    memset(model->wanted, false, columns);
    for (size_t k = 0; k < subset->size; k++)
        want_unit(model->units, subset->units[k], true, model->wanted);
    const Arena mark = task_mark(task);
    LogisticFit fit;
    if (!fit_columns(task, model, model->wanted, &fit)) return false;
    memcpy(model->start, fit.coefficients, (columns + 1) * sizeof *model->start);
    memcpy(model->status, fit.status, columns * sizeof *model->status);
    task_rewind(task, mark);
    model->can_start = !fit.separated;
    subset->df = (double)fit.rank;
    subset->rss = fit.deviance;
    subset->separated = fit.separated;
    return subset_keep_coefficients(task, model->units, model->start, subset);
}

static bool try_move(Task *task, size_t index, void *context) {
    const Trial *trial = context;
    const Model *model = trial->model;
    Move *move = &trial->moves[index];
    bool *wanted = NEW_COPY(task, bool, model->wanted, model->sample->problem->columns);
    if (!wanted) return false;
    want_unit(model->units, move->unit, move->adds, wanted);
    LogisticFit fit;
    if (!fit_columns(task, model, wanted, &fit)) return false;
    move->df = (double)fit.rank;
    move->rss = fit.deviance;
    return true;
}

static bool try_moves(Task *task, const void *model, const Subset *subset, Move *moves,
                      size_t count) {
    (void)subset;
    return parallel_for(task, count, try_move, &(Trial){model, moves});
}

static const ColumnStatus *status(const void *model) {
    return ((const Model *)model)->status;
}

const Stepper logistic_stepper = {begin, fit_model, try_moves, status};
