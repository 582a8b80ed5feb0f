#include "models/posterior.h"

#include "linalg/blas.h"
#include "linalg/factor.h"
#include "models/ridge.h"
#include "resample/moments.h"

/* With XᵀX + λW = RᵀR, the slopes' factor is R⁻¹. The fit at the means is independent of them, with
 * variance σ²/Σw, and the intercept is that fit less x̄ᵀβ. */
Dense posterior_factor(Task *task, const Model *model) {
    const Candidate best = model_candidate(task, model);
    if (best.path && (fitter_of(best.path) != &ridge_fitter || model_problem(model)->responses > 1))
        fail(task, "needs a ridge model with one numeric response");
    if (failed(task)) return (Dense){0};
    const Sample *sample = best.path->sample;
    const size_t p = sample->problem->columns;
    const Moments *moments = sample_moments(task, sample);
    const Dense factor = dense_zeros(task, p + 1, p + 1);
    double *scale = NEW(task, double, p);
    if (failed(task)) return (Dense){0};

    const Dense slopes = dense_block(factor, 1, 1, p, p);
    penalised_system(best.path, moments, path_column(best.path, "lambda")[best.index], slopes,
                     scale);
    if (!cholesky(slopes)) {
        fail(task, "lambda is too small to make the posterior proper, as some columns are aliased");
        return (Dense){0};
    }
    invert_triangle(slopes);
    for (size_t k = 0; k < p; k++) {
        for (size_t j = 0; j <= k; j++) AT(slopes, j, k) *= scale[j];
        AT(factor, 0, k + 1) = -dot(moments->mean, dense_column(slopes, k), p);
    }
    if (sample->problem->design->intercept) AT(factor, 0, 0) = 1 / sqrt(sample->weight);
    return factor;
}
