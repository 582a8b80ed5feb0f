/* Least squares. */
#pragma once

#include "resample/learner.h"

/* It has no settings. */
extern const Fitter ols_fitter;
