#include "models/components.h"

#include "linalg/blas.h"

bool configure_components(Task *task, const Options *options, const char *kind, Method *method) {
    const Penalty penalty = {.standardize =
                                 argument(options->arguments, "standardize")->number != 0};
    method->settings = NEW_COPY(task, Penalty, &penalty, 1);
    method->objective = text_format(task, "minimises RSS on the first %s components%s", kind,
                                    penalty.standardize ? " of the standardised predictors" : "");
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_CV;
    return !failed(task);
}

bool start_component_path(Task *task, Path *path, Grid grid) {
    const Spectrum *spectrum = decompose(task, path->sample, path->method->settings);
    if (!spectrum) return false;
    path->state = (void *)spectrum;
    path->status = spectrum->status;
    for (size_t k = 0; is_users_fit(task, path) && k < grid.count; k++)
        if (grid.values[k] > (double)spectrum->rank)
            return fail(task, "'components' can be at most %zu for these data, not %g",
                        spectrum->rank, grid.values[k]);
    if (grid.count) return path_with_values(task, path, grid);
    if (!path_allocate(task, path, spectrum->rank + 1)) return false;
    for (size_t k = 0; k < path->count; k++) path->values[k] = (double)k;
    return true;
}

bool add_variance_explained(Task *task, Path *path, const double *x_squares) {
    const Spectrum *spectrum = path->state;
    double *of_x = NEW_ZEROS(task, double, path->count),
           *of_y = NEW_ZEROS(task, double, path->count);
    if (failed(task)) return false;
    double x_total = 0;
    for (size_t m = 0; m < spectrum->rank; m++) x_total += spectrum->squares[m];
    const double y_total =
        spectrum->unexplained + dot(spectrum->along.data, spectrum->along.data, spectrum->count);
    for (size_t k = 0; k < path->count; k++) {
        for (size_t m = 0; m < min_size((size_t)path->values[k], spectrum->rank); m++)
            of_x[k] += x_squares[m] / x_total;
        if (path->values[k] > 0 && y_total > 0) of_y[k] = 1 - path->rss[k] / y_total;
    }
    path->columns[0] = (PathColumn){"explained_x", of_x, NULL};
    path->columns[1] = (PathColumn){"explained_y", of_y, NULL};
    return true;
}
