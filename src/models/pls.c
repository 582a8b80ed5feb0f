/* Partial least squares. Each component is XXᵀe, made orthogonal to those before it, where e is
 * what they left of y. In the spectrum's coordinates XXᵀ is diag(d²), so a step takes no pass over
 * X. */
#include "base/progress.h"
#include "linalg/blas.h"
#include "models/components.h"

/* A component this much shorter than the first is rounding: least squares has been reached. */
static const double EXHAUSTED = 1e-14;

typedef struct Steps {
    Dense components;
    Dense residuals;   /* before any step, and after each */
    double *x_squares; /* along each component */
} Steps;

/* Done twice, as once loses orthogonality when t shrinks much. */
static void orthogonalise(Dense earlier, double *t, double *work) {
    for (int pass = 0; pass < 2; pass++) {
        multiply_vector(work, earlier, TRANSPOSED, t);
        for (size_t m = 0; m < earlier.columns; m++)
            add_scaled(t, -work[m], dense_column(earlier, m), earlier.rows);
    }
}

static bool take_steps(Task *task, const Spectrum *spectrum, size_t count, Steps *steps) {
    const size_t n = spectrum->count;
    *steps = (Steps){dense_zeros(task, n, count), dense_new(task, n, count + 1),
                     NEW_ZEROS(task, double, count)};
    double *work = NEW(task, double, count), first_length = 0;
    if (failed(task)) return false;
    dense_assign(steps->residuals, spectrum->along);
    for (size_t m = 0; m < count && keep_going(task); m++) {
        double *t = dense_column(steps->components, m),
               *after = dense_column(steps->residuals, m + 1);
        for (size_t k = 0; k < n; k++) {
            after[k] = AT(steps->residuals, k, m);
            t[k] = spectrum->squares[k] * after[k];
        }
        orthogonalise(dense_block(steps->components, 0, 0, n, m), t, work);
        const double length = sqrt(dot(t, t, n));
        if (m == 0) first_length = length;
        const double least =
            EXHAUSTED * first_length * spectrum->squares[spectrum->rank - 1] / spectrum->squares[0];
        for (size_t k = 0; k < n; k++) {
            t[k] = length > least ? t[k] / length : 0;
            steps->x_squares[m] += spectrum->squares[k] * t[k] * t[k];
        }
        add_scaled(after, -dot(t, after, n), t, n);
    }
    return !failed(task);
}

static bool pls_fit(Task *task, Path *path, Grid grid) {
    if (!start_component_path(task, path, grid)) return false;
    const Spectrum *spectrum = path->state;
    size_t most = 0;
    for (size_t c = 0; c < path->count; c++)
        most = max_size(most, min_size((size_t)path->values[c], spectrum->rank));
    const Dense g = dense_new(task, spectrum->count, path->count);
    path->coefficients = dense_new(task, path->sample->problem->columns + 1, path->count);
    Steps steps;
    if (!take_steps(task, spectrum, most, &steps)) return false;
    for (size_t c = 0; c < path->count; c++) {
        const double *left = dense_column(steps.residuals, min_size((size_t)path->values[c], most));
        for (size_t k = 0; k < g.rows; k++) AT(g, k, c) = spectrum->along.data[k] - left[k];
        path->rss[c] = spectrum->unexplained + dot(left, left, g.rows);
        path->df[c] = NAN;
    }
    return spectrum_coefficients(task, spectrum, g, path->coefficients) &&
           (path->purpose != PURPOSE_SHOW || add_variance_explained(task, path, steps.x_squares));
}

static const Fitter pls_fitter = {.uses_moments = true, .fit = pls_fit};

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    (void)problem;
    method->fitter = &pls_fitter;
    return configure_components(task, options, "partial least squares", method);
}

const Learner pls_learner = {
    .name = "pls",
    .title = "Partial least squares",
    .options = COMPONENT_OPTIONS,
    .tuning = {{"components", .whole = true}},
    .accepts = ACCEPTS_GAUSSIAN,
    .configure = configure,
};
