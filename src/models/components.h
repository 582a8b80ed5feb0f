/* What PCR and PLS share: a path over a number of components. */
#pragma once

#include "models/spectrum.h"

#define COMPONENT_OPTIONS "standardize: boolean = true"

/* Sets the settings, and an objective that names the `kind` of component. */
bool configure_components(Task *task, const Options *options, const char *kind, Method *method);

/* Sets the state to the spectrum, and the values: the grid's, or from 0 to the rank. */
bool start_component_path(Task *task, Path *path, Grid grid);

/* Adds the shares of variance explained, once the RSS is set. `x_squares[m]` is the predictors' sum
 * of squares along component m, from 0. */
bool add_variance_explained(Task *task, Path *path, const double *x_squares);
