#include "models/knn.h"

#include "models/sites.h"

/* The default grid has every k up to this, and then grows by a tenth at each step. */
enum { EVERY_K = 50, GROWTH_DIVISOR = 10 };

static size_t next_k(size_t k) {
    return k + (k < EVERY_K ? 1 : k / GROWTH_DIVISOR);
}

static bool set_default_grid(Task *task, Path *path, size_t most) {
    size_t count = 1;
    for (size_t k = 1; k < most; k = next_k(k)) count++;
    if (!path_allocate(task, path, count)) return false;
    for (size_t k = 1; count > 0; k = next_k(k)) path->values[--count] = (double)min_size(k, most);
    return true;
}

bool set_neighbour_grid(Task *task, Path *path, Grid grid, size_t most) {
    const size_t size = path->sample->size;
    if (grid.count == 0) return set_default_grid(task, path, max_size(1, min_size(most, size - 1)));
    for (size_t i = 0; is_users_fit(task, path) && i < grid.count; i++)
        if (grid.values[i] > (double)size)
            return fail(task, "'k' must be at most the number of rows, %zu, not %.15g", size,
                        grid.values[i]);
    return path_with_values(task, path, grid);
}

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    if (problem->columns == 0) return fail(task, "the model needs a predictor, as in y ~ x");
    const NeighbourSettings settings = {argument(options->arguments, "standardize")->number != 0};
    method->fitter = problem->columns == 1 ? &knn_line_fitter : &knn_space_fitter;
    method->settings = NEW_COPY(task, NeighbourSettings, &settings, 1);
    method->objective = text_format(
        task, "averages the k nearest rows and any tied with the kth%s",
        settings.standardize && problem->columns > 1 ? ", on standardised predictors" : "");
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_LOOCV;
    return !failed(task);
}

const Learner knn_learner = {
    .name = "knn",
    .title = "Nearest neighbours",
    .options = "standardize: boolean = true",
    .tuning = {{"k", .larger_is_simpler = true, .whole = true, .least = 1}},
    .accepts = ACCEPTS_GAUSSIAN,
    .configure = configure,
};
