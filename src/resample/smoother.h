/* What a linear smoother, f(x) = ℓ(x)ᵀy, can say besides its predictions. */
#pragma once

#include "resample/model.h"

/* ℓ(x) for each new row, or each row of the model's own data, with a column for each row of its
 * data. A row that was dropped has weight 0, and its own ℓ is NaN. */
Matrix *model_smoother_weights(Task *task, const Model *model, const NewData *data);

/* The diagonal of the hat matrix, for each row of the problem. */
const double *model_leverage(Task *task, const Model *model);

/* Var f(x)/σ² at rows of a design. */
bool smoother_variance(Task *task, Candidate best, const Design *design, Rows rows, double *out);
