#include "resample/recipe.h"

#include <string.h>

#include "resample/moments.h"

enum { SPARE_BYTES = 8 << 20, SPARE_BYTES_A_ROW = 32 };

Problem *problem_with_design(Task *task, const Problem *like, const Design *design) {
    if (!design) return NULL;
    Problem *problem = NEW_COPY(task, Problem, like, 1);
    const double **list = NEW(task, const double *, design->columns + like->responses);
    if (failed(task)) return NULL;
    for (size_t j = 0; j < design->columns; j++) list[j] = design->x[j];
    memcpy(list + design->columns, like->y, like->responses * sizeof *list);
    problem->design = design;
    problem->columns = design->columns;
    problem->x = list;
    problem->y = list + design->columns;
    return problem;
}

static bool prepare(Task *task, const Method *method, const Problem *problem,
                    const void **prepared) {
    *prepared = NULL;
    return !method->fitter->prepare || method->fitter->prepare(task, method, problem, prepared);
}

bool recipe_prepare(Task *task, Recipe *recipe) {
    return prepare(task, &recipe->method, recipe->problem, &recipe->prepared);
}

bool recipe_calls_lua(const Recipe *recipe) {
    const Method *method = &recipe->method;
    return method->fitter->on_main_thread ||
           (method->tuning.loss.kind == LOSS_CUSTOM && !method->tuning.fixed) ||
           (recipe->learned_from && schema_calls_back(recipe->schema));
}

static bool is_tall(const Problem *problem) {
    return problem->columns + problem->responses < problem->rows;
}

bool recipe_uses_moments(const Recipe *recipe) {
    return recipe->method.fitter->uses_moments && !recipe->learned_from && is_tall(recipe->problem);
}

/* The responses stay those of the full data, so that every sample is scored on one scale. */
static const Problem *relearned_problem(Task *task, const Recipe *recipe, const Sample *sample) {
    const uint32_t *rows = repeated_rows(task, sample);
    if (!rows) return NULL;
    const Schema *schema = schema_relearn(task, recipe->schema, recipe->frame, rows, sample->size);
    const Design *design = schema ? design_build(task, schema, recipe->frame) : NULL;
    if (design && recipe->columns) design = design_of_columns(task, design, recipe->columns);
    return problem_with_design(task, sample->problem, design);
}

static Path *run_fitter(Task *task, Path request, Grid grid) {
    Path *path = NEW_COPY(task, Path, &request, 1);
    return path && request.method->fitter->fit(task, path, grid) ? path : NULL;
}

Path *fit_path(Task *task, const Recipe *recipe, const Sample *sample, Purpose purpose, Grid grid) {
    Sample *own = NEW_COPY(task, Sample, sample, 1);
    if (!own) return NULL;
    Path request = {&recipe->method, own, recipe->prepared, .purpose = purpose};
    if (recipe->learned_from && recipe->learned_from != sample->counts) {
        own->moments = NULL;
        own->problem = relearned_problem(task, recipe, sample);
        if (!own->problem || !prepare(task, request.method, own->problem, &request.prepared))
            return NULL;
    }
    if (!own->moments && request.method->fitter->uses_moments && is_tall(own->problem))
        own->moments = sample_moments(task, own);
    return failed(task) ? NULL : run_fitter(task, request, grid);
}

Path *fit_path_again(Task *task, const Path *path, Purpose purpose, Grid grid) {
    const Path request = {path->method, path->sample, path->prepared, purpose,
                          .state = path->state};
    return run_fitter(task, request, grid);
}

size_t samples_at_once(const Problem *problem, size_t bytes_each) {
    const size_t design = problem->rows * problem->columns * sizeof(double);
    const size_t spare = SPARE_BYTES + SPARE_BYTES_A_ROW * problem->rows + design / 2;
    return min_size(MOST_PARTS_AT_ONCE, max_size(2, spare / max_size(bytes_each, 1)));
}

size_t bytes_for_sums(const Problem *problem) {
    const size_t order = problem->columns + problem->responses + 4;
    const size_t chunks = min_size(16, 1 + problem->rows / (100 * order));
    return (1 + chunks) * order * order * sizeof(double);
}
