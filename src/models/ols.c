#include "models/ols.h"

#include "linalg/blas.h"
#include "linalg/factor.h"
#include "models/refine.h"
#include "models/shrinkage.h"
#include "resample/aliasing.h"

/* Past this κ(R), fewer than thirteen digits are sure, so the user's own fit is refined. */
static const double REFINED_ABOVE = 10;

typedef struct Solution {
    Reduction reduction;
    ColumnStatus *status;
    size_t rank;
    Dense triangle; /* as find_usable_columns() leaves it */
} Solution;

static double response_length(const Solution *solution, const Problem *problem, size_t response) {
    return solution->reduction.length[problem->columns + response];
}

static bool solve(Task *task, Path *path, const Solution *solution) {
    const Problem *problem = path->sample->problem;
    const Reduction *reduction = &solution->reduction;
    const size_t p = problem->columns, rank = solution->rank;
    const Dense scaled =
        dense_copy(task, dense_block(solution->triangle, 0, rank, rank, problem->responses));
    const Dense out = path->coefficients = dense_zeros(task, p + 1, problem->responses);
    if (failed(task)) return false;
    triangular_solve(dense_block(solution->triangle, 0, 0, rank, rank), AS_IS, scaled);
    for (size_t r = 0; r < problem->responses; r++) {
        const double length = response_length(solution, problem, r);
        double *slopes = dense_column(out, r) + 1;
        for (size_t j = 0, k = 0; j < p; j++)
            if (solution->status[j] == COLUMN_USED)
                slopes[j] = AT(scaled, k++, r) * length / reduction->length[j];
        AT(out, 0, r) = reduction->mean[p + r] - dot(reduction->mean, slopes, p);
        path->rss[0] += pow(AT(solution->triangle, rank, rank + r) * length, 2);
    }
    return true;
}

/* The components are the columns of XR⁻¹, and all of them are free. */
static Spectrum *spectrum_of(Task *task, const Problem *problem, const Solution *solution) {
    const size_t rank = solution->rank;
    Spectrum *spectrum = NEW(task, Spectrum, 1);
    const Dense directions = dense_zeros(task, rank, problem->columns);
    const Dense along = dense_new(task, rank, problem->responses);
    const Dense inverse = dense_copy(task, dense_block(solution->triangle, 0, 0, rank, rank));
    if (failed(task)) return NULL;
    invert_triangle(inverse);
    for (size_t j = 0, used = 0; j < problem->columns; j++) {
        if (solution->status[j] != COLUMN_USED) continue;
        for (size_t k = used; k < rank; k++)
            AT(directions, k, j) = AT(inverse, used, k) / solution->reduction.length[j];
        used++;
    }
    for (size_t r = 0; r < along.columns; r++)
        for (size_t k = 0; k < rank; k++)
            AT(along, k, r) =
                AT(solution->triangle, k, rank + r) * response_length(solution, problem, r);
    *spectrum = (Spectrum){solution->reduction.mean,
                           solution->status,
                           .count = rank,
                           .free = rank,
                           .rank = rank,
                           .along = along,
                           .directions = directions};
    return spectrum;
}

static bool ols_fit(Task *task, Path *path, Grid grid) {
    (void)grid;
    const Problem *problem = path->sample->problem;
    Solution solution = {.status = NEW(task, ColumnStatus, problem->columns)};
    if (!path_allocate(task, path, 1) || !reduce_sample(task, path->sample, &solution.reduction) ||
        !find_usable_columns(task, &solution.reduction, problem->columns, NULL, solution.status,
                             &solution.triangle))
        return false;
    solution.rank = solution.triangle.rows - 1;
    path->status = solution.status;
    path->df[0] = (double)(solution.rank + problem->design->intercept);
    if (!solve(task, path, &solution)) return false;
    if (path->purpose != PURPOSE_SHOW) return true;

    path->state = spectrum_of(task, problem, &solution);
    if (!path->state) return false;
    return solution.reduction.condition <= REFINED_ABOVE ||
           refine_least_squares(task, path->sample, path->state, path->coefficients, &path->rss[0]);
}

const Fitter ols_fitter = {SHRINKAGE_HOOKS, .has_tests = true, .fit = ols_fit};

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    (void)task, (void)problem, (void)options;
    method->fitter = &ols_fitter;
    method->objective = "minimises RSS";
    return true;
}

const Learner ols_learner = {
    .name = "ols",
    .title = "Least squares",
    .options = "",
    .accepts = ACCEPTS_GAUSSIAN | ACCEPTS_SEVERAL_RESPONSES | ACCEPTS_WEIGHTS,
    .configure = configure,
};
