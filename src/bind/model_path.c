/* fit.path, coef_path and at. */
#include <string.h>

#include "bind/arguments.h"
#include "bind/library.h"
#include "bind/model.h"
#include "bind/procedure.h"
#include "bind/resampling.h"
#include "bind/update.h"
#include "bind/written_order.h"
#include "frame/levels.h"
#include "resample/criteria.h"
#include "resample/inference.h"

/* The candidates as the user sees them: those of the grid, and in its place among them, a winner
 * that was found between two. */
typedef struct Listing {
    size_t count;
    Candidate *candidates;
} Listing;

static bool has_extra_winner(const Choice *choice) {
    return choice->best.path && choice->best.path != choice->path;
}

size_t chosen_row(const Model *model) {
    const Choice *choice = &model->choice;
    if (!has_extra_winner(choice)) return choice->best.index;
    const double *values = choice->path->values, value = choice->best.path->values[0];
    size_t row = 1;
    while (row < choice->path->count && (values[row] < value) == (values[0] < value)) row++;
    return row;
}

static Listing list_candidates(Task *task, const Model *model) {
    const Choice *choice = &model->choice;
    const size_t extra = has_extra_winner(choice) ? chosen_row(model) : NOT_FOUND;
    const size_t count = choice->path->count + (extra != NOT_FOUND);
    Candidate *candidates = NEW(task, Candidate, count);
    for (size_t row = 0; candidates && row < count; row++)
        candidates[row] =
            row == extra ? choice->best : (Candidate){choice->path, row - (row > extra)};
    return (Listing){candidates ? count : 0, candidates};
}

typedef struct PathTable {
    Task *task;
    Listing listing;
    FrameBuilder builder;
    double *values; /* the column being made */
} PathTable;

/* Adds the column unless it is there already or applies to no candidate. */
static void add_values(PathTable *table, const char *name) {
    bool applies = false;
    for (size_t row = 0; row < table->listing.count; row++) applies |= !isnan(table->values[row]);
    if (applies && dictionary_find(&table->builder.names, name, strlen(name)) == NOT_FOUND)
        add_numbers(table->task, &table->builder, name, table->values);
}

#define ADD_COLUMN(table, name, candidate, expression)                                             \
    do {                                                                                           \
        for (size_t row = 0; row < (table)->listing.count; row++) {                                \
            const Candidate candidate = (table)->listing.candidates[row];                          \
            (table)->values[row] = (expression);                                                   \
        }                                                                                          \
        add_values(table, name);                                                                   \
    } while (0)

static void add_method_columns(PathTable *table, const Path *path) {
    for (size_t c = 0; c < MAX_PATH_COLUMNS && path->columns[c].name && !failed(table->task); c++) {
        const PathColumn *column = &path->columns[c];
        if (column->numbers)
            ADD_COLUMN(table, column->name, it, it.path->columns[c].numbers[it.index]);
        const Column *text =
            column->text ? column_of_text(table->task, column->text, path->count) : NULL;
        if (text) builder_add(table->task, &table->builder, column->name, text);
    }
}

static void add_criteria(PathTable *table, const Choice *choice) {
    static const Criterion criteria[] = {BY_CP, BY_AIC, BY_BIC, BY_GCV};
    const Tuning *tuning = &choice->path->method->tuning;
    Yardstick yardstick;
    if (!make_yardstick(table->task, choice->path, tuning->sigma2, true, &yardstick)) return;
    for (size_t i = 0; i < COUNT_OF(criteria); i++)
        ADD_COLUMN(table, criterion_name(criteria[i]), it,
                   criterion_value(criteria[i], it, &yardstick));
    if (!choice->scores || (tuning->by != BY_CV && tuning->by != BY_LOOCV)) return;
    ADD_COLUMN(table, criterion_name(tuning->by), it,
               (it.path == choice->path ? choice->scores[it.index] : choice->best_score).mean);
    ADD_COLUMN(table, tuning->by == BY_CV ? "cv_se" : "loocv_se", it,
               (it.path == choice->path ? choice->scores[it.index] : choice->best_score).error);
}

Frame *path_table(Call *call, const Model *model) {
    Task *task = call->task;
    const Method *method = &model->recipe.method;
    const char *option = method->learner->tuning[method->tuning.option].name;
    PathTable table = {task, list_candidates(task, model)};
    table.builder.rows = table.listing.count;
    if (!(table.values = NEW(task, double, table.listing.count)) || failed(task)) return NULL;
    const Column *own_values = is_tune(model) ? tuning_values(call, model) : NULL;
    if (own_values) builder_add(task, &table.builder, option, own_values);
    ADD_COLUMN(&table, option, it, it.path->values[it.index]);
    add_method_columns(&table, model->choice.path);
    ADD_COLUMN(&table, "df", it, it.path->df[it.index]);
    ADD_COLUMN(&table, "rss", it, it.path->rss[it.index]);
    add_criteria(&table, &model->choice);
    return failed(task) ? NULL : builder_finish(task, &table.builder);
}

/* "lambda=10", with the rank of a runner-up, and the response if there are several. */
static const char *candidate_label(Task *task, Candidate candidate, size_t response) {
    const Path *path = candidate.path;
    const Problem *problem = path->sample->problem;
    const char *label = text_format(task, "%s=%.6g",
                                    path->method->learner->tuning[path->method->tuning.option].name,
                                    path->values[candidate.index]);
    if (label && !is_eligible(path, candidate.index))
        label = text_format(task, "%s#%zu", label, path->rank[candidate.index]);
    if (label && problem->responses > 1)
        label =
            text_format(task, "%s:%s", label, variable_name(problem, problem->columns + response));
    return label;
}

static int coef_path(Call *call) {
    Task *task = call->task;
    const Model *model = arg_object(call, "fit");
    const Choice *choice = &model->choice;
    if (!model->recipe.method.learner->tuning[0].name)
        return fail(task, "%s has nothing to tune, so it has no path; use coef(fit)",
                    model->recipe.method.learner->name);
    if (is_tune(model))
        return fail(task, "each value of tune() has a model of its own; use coef(at(fit, value))");
    const bool standardized = arg_boolean(call, "standardized");
    const Dense grid =
        reported_coefficients(task, choice->path, (Range){0, choice->path->count}, standardized);
    const Dense extra =
        grid.data && has_extra_winner(choice)
            ? reported_coefficients(task, choice->best.path, (Range){0, 1}, standardized)
            : grid;
    const Listing listing = list_candidates(task, model);
    const size_t q = model->recipe.problem->responses;
    Matrix *matrix = matrix_new(task, grid.rows, listing.count * q);
    const char **labels = NEW(task, const char *, listing.count *q);
    for (size_t k = 0; k < listing.count * q && !failed(task); k++) {
        const Candidate candidate = listing.candidates[k / q];
        dense_assign(dense_block(matrix_view(matrix), 0, k, grid.rows, 1),
                     dense_block(candidate.path == choice->path ? grid : extra, 0,
                                 candidate.index * q + k % q, grid.rows, 1));
        labels[k] = candidate_label(task, candidate, k % q);
    }
    if (failed(task)) return 0;
    matrix->row_names = retain(coefficient_names(task, model->recipe.problem));
    matrix->column_names = retain(names_new(task, labels, listing.count * q));
    return push_matrix(call->L, matrix);
}

/* The value may come under the name of one of the method's tuning options, as in at(fit, df=5).
 * Returns its slot, or 0 if there is none or the task has failed. */
static int find_value(Call *call, const Learner *learner, Tuning *tuning) {
    const Names *names = other_names(call);
    int slot = arg_given(call, "value") ? arg_slot(call, "value") : 0;
    for (size_t i = 0; names && i < names->count; i++) {
        size_t option = 0;
        while (option < MAX_TUNING_OPTIONS && learner->tuning[option].name &&
               strcmp(learner->tuning[option].name, names->items[i]) != 0)
            option++;
        if (option == MAX_TUNING_OPTIONS || !learner->tuning[option].name)
            return refuse_option(call, names->items[i]);
        if (slot) return fail(call->task, "give one value, not two");
        tuning->option = option;
        lua_getfield(call->L, call->named_slot, names->items[i]);
        slot = lua_gettop(call->L);
    }
    return slot;
}

static bool fix_tuning(Call *call, const Model *model, int slot, Tuning *tuning, double *value) {
    const TuningOption *option = &model->recipe.method.learner->tuning[tuning->option];
    if (is_tune(model)) {
        if (!find_tuning_value(call, model, slot, value)) return false;
    } else if (lua_type(call->L, slot) == LUA_TNUMBER) {
        *value = lua_tonumber(call->L, slot);
    } else {
        return fail(call->task, "'value' must be one number, for '%s' (to choose again, write by=)",
                    option->name);
    }
    tuning->fixed = true;
    tuning->grid = (Grid){value, 1};
    return check_grid(call->task, option, tuning->grid);
}

static bool choose_again(Call *call, const Model *model, Tuning *tuning) {
    const Tuning old = *tuning;
    if (!read_choosing(call, model, tuning)) return false;
    if (tuning->by == BY_DEFAULT && (old.fixed || !arg_given(call, "rule")))
        return fail(
            call->task,
            "give a value, as in at(fit, 5), or a way to choose, as in at(fit, by=\"bic\")");
    if (tuning->by == BY_DEFAULT ||
        (!arg_given(call, "by") && !old.fixed && old.by == BY_LOOCV && tuning->one_se))
        tuning->by = old.by;
    if (old.fixed) tuning->grid = is_tune(model) ? all_tuning_values(model) : (Grid){0};
    if (old.fixed) tuning->option = 0;
    tuning->fixed = false;
    if (!arg_given(call, "sigma2")) tuning->sigma2 = old.sigma2;
    if (!arg_given(call, "loss")) tuning->loss = old.loss;
    if (arg_given(call, "cv") || arg_given(call, "folds")) return true;
    /* The same folds as before, so that only the way of choosing differs. */
    tuning->folds = old.folds;
    tuning->fold_of =
        model->choice.folds.fold_of && old.by == BY_CV ? model->choice.folds.fold_of : old.fold_of;
    return true;
}

static int at(Call *call) {
    const Model *model = arg_object(call, "fit");
    if (!model->recipe.method.learner->tuning[0].name)
        return fail(call->task, "%s has nothing to tune", model->recipe.method.learner->name);
    Tuning tuning = model->recipe.method.tuning;
    const int slot = find_value(call, model->recipe.method.learner, &tuning);
    if (failed(call->task)) return 0;
    if (slot && (arg_given(call, "by") || arg_given(call, "rule")))
        return fail(call->task, "give a value or a way to choose one, but not both");
    double value;
    if (!(slot ? fix_tuning(call, model, slot, &tuning, &value)
               : choose_again(call, model, &tuning)))
        return 0;
    const Model *refit = model_refit(call->task, model, &tuning, NULL, main_stream());
    if (!push_object(call->L, &model_class, refit)) return 0;
    record_retuning(call, refit, slot);
    return 1;
}

void open_model_path(lua_State *L) {
    static const Function functions[] = {
        {"coef_path", "fit: model, *, standardized: boolean = false", coef_path},
        {"at", "fit: model, value: any?, *, " CHOOSING_OPTIONS ", **", at},
        {0}};
    define_functions(L, functions);
}
