/* The rows that a model is asked about, less those with a missing value. */
#pragma once

#include "resample/model.h"

/* The design of `data`, or with NULL the model's own, and its complete rows. Given a linear model's
 * `coefficients`, a row also counts as complete if its prediction will come out as NaN anyway. */
const Design *target_design(Task *task, const Model *model, const NewData *data, Dense coefficients,
                            Rows *rows);

/* Moves the first rows of `a` down to where they belong, and fills the others with NaN. */
void spread_rows(Dense a, Rows rows);
