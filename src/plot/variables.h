/* What a formula names, as data to plot. */
#pragma once

#include "formula/schema.h"

/* Evaluates the variables of each side on all the rows. Unlike a model, a plot drops no row and
 * refuses no infinity, and keeps a factor in one column. `data` may be NULL. */
bool formula_variables(Task *task, const Formula *formula, const Frame *data, Frame **responses,
                       Frame **predictors);
