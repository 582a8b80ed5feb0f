#include "resample/model.h"

#include <string.h>

#include "base/sort.h"
#include "resample/exact_fit.h"

static bool rows_are_equal(const Problem *problem, size_t a, size_t b) {
    for (size_t j = 0; j < problem->columns + problem->responses; j++)
        if (problem->x[j][a] != problem->x[j][b]) return false;
    return !problem->weights || problem->weights[a] == problem->weights[b];
}

/* In a resample that the user's function was handed, the copies of a row become a count on the
 * first, as in any other resample. If the function has made them differ, they become a group. */
static bool merge_copies(Task *task, Problem *problem, const double *origin, Count *counts) {
    const uint32_t *order = order_numbers(task, origin, problem->rows, ASCENDING);
    Count *merged = NEW_COPY(task, Count, counts, problem->rows);
    if (failed(task)) return false;
    for (size_t i = 1, first = order[0]; i < problem->rows; i++) {
        const size_t row = order[i];
        if (origin[row] != origin[first]) {
            first = row;
        } else if (rows_are_equal(problem, row, first) && merged[first] < UINT8_MAX) {
            merged[first] += merged[row];
            merged[row] = 0;
        } else {
            if (!problem->groups) problem->groups = origin;
            return true;
        }
    }
    memcpy(counts, merged, problem->rows);
    return true;
}

static const double *tag_values(const Frame *frame, Tag tag) {
    return frame->tags[tag] ? frame->tags[tag]->values : NULL;
}

static bool has_both_classes(const Sample *sample) {
    bool seen[2] = {false, false};
    for (size_t i = 0; i < sample->problem->rows; i++)
        seen[sample->problem->y[0][i] != 0] |= sample->counts[i] != 0;
    return seen[0] && seen[1];
}

/* If the squares of its values vanish, any fit would look perfect. */
static bool check_response_size(Task *task, const Problem *problem, size_t response) {
    static const double LEAST_SQUARABLE = 1e-140;
    double largest = 0;
    for (size_t i = 0; i < problem->rows && largest < LEAST_SQUARABLE; i++)
        largest = fmax(largest, fabs(problem->y[response][i]));
    return largest == 0 || largest >= LEAST_SQUARABLE ||
           fail(task, "the values of '%s' are too small to square; rescale it",
                variable_name(problem, problem->columns + response));
}

bool model_set_problem(Task *task, Model *model, const Design *design, const double *weights,
                       Grouping grouping) {
    const Frame *variables = model->recipe.frame->variables;
    const double **y = NEW(task, const double *, design->responses);
    Count *counts = NEW(task, Count, design->rows);
    for (size_t r = 0; !failed(task) && r < design->responses; r++)
        y[r] = coded_response(task, &model->coding, design->y[r], design->response_names->items[r]);
    if (failed(task)) return false;
    const Problem like = {
        .rows = design->rows,
        .responses = design->responses,
        .y = y,
        .weights = weights,
        .family = model->coding.family,
        .groups = grouping.groups ? grouping.groups : tag_values(variables, TAG_GROUP),
        .strata = grouping.strata ? grouping.strata : tag_values(variables, TAG_STRATUM)};
    Problem *problem = problem_with_design(task, &like, design);
    for (size_t r = 0; !failed(task) && r < design->responses; r++)
        check_response_size(task, problem, r);
    if (failed(task)) return false;

    memset(counts, 1, design->rows);
    for (size_t i = 0; weights && i < design->rows; i++) counts[i] = weights[i] > 0;
    const double *origin = tag_values(variables, TAG_ORIGIN);
    if (origin && !merge_copies(task, problem, origin, counts)) return false;
    model->recipe.problem = problem;
    model->recipe.learned_from = schema_depends_on_rows(model->recipe.schema) ? counts : NULL;
    model->sample = sample_of(problem, counts);
    if (model->sample.size == 0) return fail(task, "every weight is 0");
    /* A resample may hold one class, and must still be fitted. */
    if (problem->family == FAMILY_BINOMIAL && !origin && !has_both_classes(&model->sample))
        return fail(task, "the response '%s' has the same value in every row",
                    variable_name(problem, problem->columns));
    return true;
}

bool model_fit(Task *task, Model *model, Random *random) {
    const bool is_resample = tag_values(model->recipe.frame->variables, TAG_ORIGIN);
    if (!is_resample && !check_tuning(task, &model->recipe, &model->sample)) return false;
    if (!recipe_prepare(task, &model->recipe) ||
        !fit_and_choose(task, &model->recipe, &model->sample, PURPOSE_SHOW, random, &model->choice))
        return false;
    if (!model->recipe.learned_from) model->sample.moments = model->choice.path->sample->moments;
    return !model->choice.best.path || settle_exact_fit(task, model->choice.best);
}

Model *model_refit(Task *task, const Model *model, const Tuning *tuning, const Count *counts,
                   Random *random) {
    Model *refit = keep_begin(task, sizeof *refit);
    if (!refit) return NULL;
    *refit = *model;
    Tuning *own = &refit->recipe.method.tuning;
    *own = *tuning;
    own->grid.values = NEW_COPY(task, double, tuning->grid.values, tuning->grid.count);
    if (tuning->fold_of)
        own->fold_of = NEW_COPY(task, uint32_t, tuning->fold_of, model->recipe.problem->rows);
    if (counts && (counts = NEW_COPY(task, Count, counts, model->recipe.problem->rows)))
        refit->sample = sample_of(model->recipe.problem, counts);
    const Model *source = model->source ? model->source : model;
    refit->source = counts ? NULL : source;
    if (hold(task, source) && hold(task, tuning->loss.function) && !failed(task))
        model_fit(task, refit, random);
    keep_end(task, refit);
    return failed(task) ? NULL : refit;
}

Candidate model_candidate(Task *task, const Model *model) {
    if (!model->choice.best.path)
        fail(
            task,
            "this is a path with no choice made (by=\"none\"); pick one model with at(fit, value)");
    return model->choice.best;
}

static bool freeze_columns(Task *task, Recipe *recipe, Candidate best) {
    const Problem *problem = recipe->problem;
    const Names *selected = fitter_of(best.path)->selection(task, best.path, best.index);
    bool *columns = NEW_ZEROS(task, bool, problem->columns);
    for (size_t i = 0; !failed(task) && i < selected->count; i++)
        design_mark_columns(task, problem->design, selected->items[i], columns);
    if (failed(task)) return false;
    recipe->method.fitter = recipe->method.fitter->without_search;
    recipe->method.settings = NULL;
    recipe->method.tuning.grid = (Grid){0};
    recipe->columns = columns;
    recipe->problem =
        problem_with_design(task, problem, design_of_columns(task, problem->design, columns));
    return recipe->problem && recipe_prepare(task, recipe);
}

const Recipe *frozen_recipe(Task *task, const Model *model) {
    const Candidate best = model_candidate(task, model);
    Recipe *recipe = best.path ? NEW_COPY(task, Recipe, &model->recipe, 1) : NULL;
    if (!recipe) return NULL;
    Tuning *tuning = &recipe->method.tuning;
    if (!tuning->fixed) tuning->grid = (Grid){best.path->values + best.index, 1};
    tuning->fixed = true;
    return !recipe->method.fitter->selection || freeze_columns(task, recipe, best) ? recipe : NULL;
}
