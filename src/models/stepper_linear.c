/* Steps of least squares. The tableau's rows below the model's triangle hold what the model leaves
 * of every column, so one pass over them prices all the additions. */
#include "base/progress.h"
#include "models/stepper.h"
#include "models/subset_fit.h"

static void *begin(Task *task, const Sample *sample, const SearchUnits *units) {
    SubsetFit *fit = NEW(task, SubsetFit, 1);
    return fit && subset_fit_begin(task, sample, units, fit) ? fit : NULL;
}

static bool fit_model(Task *task, void *model, size_t kept, Subset *subset) {
    if (kept == 0) subset_fit_clear(model);
    for (size_t k = kept; k < subset->size && keep_going(task); k++)
        subset_fit_add(model, subset->units[k]);
    return !failed(task) && subset_fit_report(task, model, subset);
}

static bool try_additions(Task *task, const SubsetFit *fit, const Subset *subset, Move *moves,
                          size_t count) {
    Trials trials;
    if (!tableau_begin_trials(task, tableau_below(fit->t, fit->rank), fit->reduction.tolerance,
                              &trials))
        return false;
    for (Move *move = moves; move < moves + count; move++) {
        Projection projection;
        if (!tableau_try(task, &trials, fit->units->first[move->unit],
                         unit_width(fit->units, move->unit), &projection))
            return false;
        move->df = subset->df + (double)projection.rank;
        move->rss = subset_fit_rss(fit, projection.residual);
    }
    return true;
}

/* A removal may bring an aliased column back into use, so only a new fit can price it. */
static bool try_by_refitting(Task *task, const SubsetFit *fit, const Subset *subset, Move *move) {
    const Arena mark = task_mark(task);
    SubsetFit trial = *fit;
    trial.t = tableau_copy(task, fit->t);
    trial.columns = NEW(task, size_t, fit->t.width);
    if (!keep_going(task)) return false;
    subset_fit_clear(&trial);
    for (size_t k = 0; k < subset->size; k++)
        if (subset->units[k] != move->unit) subset_fit_add(&trial, subset->units[k]);
    move->df = (double)(trial.rank + trial.intercept);
    move->rss = subset_fit_rss(fit, subset_fit_unexplained(&trial));
    task_rewind(task, mark);
    return true;
}

/* Column j of the result is row j of R⁻¹, and its last column is Qᵀy. What removing some columns
 * adds to the RSS is the part of the latter that their rows of R⁻¹ explain. */
static Tableau dual_tableau(Task *task, const SubsetFit *fit) {
    const Tableau dual = {NEW_ZEROS(task, double, fit->rank *(fit->rank + 1)), fit->rank,
                          fit->rank + 1};
    const Dense inverse = tableau_inverse(task, fit->t, fit->columns, fit->rank);
    for (size_t i = 0; !failed(task) && i < fit->rank; i++) {
        for (size_t j = 0; j <= i; j++) tableau_row(dual, i)[j] = AT(inverse, j, i);
        tableau_row(dual, i)[fit->rank] = tableau_row(fit->t, i)[fit->t.width - 1];
    }
    return dual;
}

static bool try_removals(Task *task, const SubsetFit *fit, const Subset *subset, Move *moves,
                         size_t count) {
    const Tableau dual = dual_tableau(task, fit);
    Trials trials;
    if (failed(task) || !tableau_begin_trials(task, dual, 0, &trials)) return false;
    const double unexplained = subset_fit_unexplained(fit);
    for (Move *move = moves; move < moves + count; move++) {
        const size_t *first = fit->units->first + move->unit;
        size_t width = 0, end = 0; /* of its columns among those used */
        for (size_t i = 0; i < fit->rank; i++)
            if (fit->columns[i] >= first[0] && fit->columns[i] < first[1]) width++, end = i + 1;
        Projection projection;
        if (!tableau_try(task, &trials, end - width, width, &projection)) return false;
        move->df = subset->df - (double)width;
        move->rss = subset_fit_rss(fit, unexplained + projection.explained);
    }
    return true;
}

static bool try_moves(Task *task, const void *model, const Subset *subset, Move *moves,
                      size_t count) {
    const SubsetFit *fit = model;
    if (moves->adds) return try_additions(task, fit, subset, moves, count);
    if (!fit->aliased) return try_removals(task, fit, subset, moves, count);
    for (size_t k = 0; k < count; k++)
        if (!try_by_refitting(task, fit, subset, &moves[k])) return false;
    return true;
}

const Stepper linear_stepper = {.begin = begin, .fit = fit_model, .try_moves = try_moves};
