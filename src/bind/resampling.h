/* The options that say how to tune, and those that tuning and assessment share. */
#pragma once

#include "bind/model.h"

#define LOSS_OPTION "loss: 'squared'|'absolute'|'log'|'brier'|'misclass'|function?"
#define CHOOSING_OPTIONS                                                                           \
    "by: 'cv'|'loocv'|'gcv'|'aic'|'bic'|'cp'|'adjr2'|'none'?, rule: 'min'|'1se'?, "                \
    "cv: count|'loo'|'loocv'?, folds: string|vector?, " LOSS_OPTION ", sigma2: number?"

/* `loss`, or the usual one for the response. The task holds any function. */
bool read_loss(Call *call, const Model *model, Loss *loss);
/* `cv` and `folds`. The default of 10 is cut down for fewer rows. */
bool read_folds(Call *call, const Model *model, Grouping grouping, Folds *folds);
/* NaN if it was not given. */
double read_sigma2(Call *call);

/* Sets the tuning's option, grid and whether it is fixed, from the learner's tuning options. */
bool read_grid(Call *call, Method *method);
/* Refuses a value that the option does not allow. */
bool check_grid(Task *task, const TuningOption *option, Grid grid);
/* Sets the rest of the tuning from CHOOSING_OPTIONS. */
bool read_choosing(Call *call, const Model *model, Tuning *tuning);
