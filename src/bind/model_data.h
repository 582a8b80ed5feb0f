/* The data that a model is given: to fit, to predict, and as options with a value for each row. */
#pragma once

#include "bind/model.h"

/* A formula and its data, or X and y in their places or by those names. */
#define MODEL_DATA_PARAMETERS                                                                      \
    "formula: formula|string|matrix|frame|numbers?, data: frame|matrix|vector?, *, "               \
    "X: matrix|frame|numbers?, y: matrix|vector?"

/* Resolves those parameters, and sets the model's formula and data. */
const ModelFrame *arg_model_frame(Call *call, Model *model);

typedef enum {
    ROW_NUMBERS,
    ROW_CODES, /* any values, numbered from 0 in the order that factor() gives them */
} RowValues;

/* An option that names a column of the data or has a value for each of its rows, on the rows that
 * the model kept. NULL if it was not given, or after a failure. */
const double *arg_row_values(Call *call, const char *name, const Model *model, RowValues kind);

#define GROUPING_OPTIONS "strata: string|vector?, groups: string|vector?"
Grouping arg_grouping(Call *call, const Model *model);

/* An argument of this type as rows to predict. A vector serves a model with one variable. NULL if
 * it was not given, or after a failure. */
#define NEW_DATA "frame|matrix|vector"
NewData *arg_new_data(Call *call, const char *name, const Model *model);

/* The variables that the predictors are made from. */
const Names *predictor_variables(Task *task, const Model *model);

Frame *one_column(Task *task, const char *name, const Column *column);
