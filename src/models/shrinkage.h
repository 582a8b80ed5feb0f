/* The linear smoothers on a spectrum: gₖ = sₖ·aₖ, with shares sₖ that do not depend on y.
 *
 * Ridge has sₖ = d²/(d² + λ), for the λ in the path's column "lambda". With no such column, the
 * share is 1 for the free components and the next `values[candidate]`, and 0 after: PCR, and with
 * every component free, OLS. The path's state is the Spectrum. */
#pragma once

#include "models/spectrum.h"

/* Sets df, rss and the status, once the path has its state and its values. */
bool summarise_shrinkage(Task *task, Path *path);

/* The hooks of a Fitter. */
bool shrinkage_coefficients(Task *task, const Path *path, Range candidates, Dense out);
bool shrinkage_leverage(Task *task, const Path *path, Range candidates, Rows rows, Dense out);
bool shrinkage_leave_out(Task *task, const Path *path, Range candidates, Rows rows, Dense out);
bool shrinkage_weights(Task *task, const Path *path, size_t candidate, const Design *design,
                       Rows rows, Dense out);
bool shrinkage_variance(Task *task, const Path *path, size_t candidate, const Design *design,
                        Rows rows, double *out);
bool shrinkage_covariance(Task *task, const Path *path, size_t candidate, Dense out);

#define SHRINKAGE_HOOKS                                                                            \
    .uses_moments = true, .coefficients = shrinkage_coefficients, .leverage = shrinkage_leverage,  \
    .leave_out = shrinkage_leave_out, .smoother_weights = shrinkage_weights,                       \
    .variance = shrinkage_variance, .covariance = shrinkage_covariance
