/* Models as Lua values. The userdata's user value records the call, for update(). */
#pragma once

#include "bind/convert.h"
#include "frame/builder.h"
#include "resample/model.h"

extern const Class model_class;

/* The argument `fit`; or if that is a procedure in Lua which returned a model, that model. */
const Model *arg_inner_model(const Call *call);

/* The argument `level`, which fails the task unless it is a probability. */
double arg_level(Call *call);

/* Values for the problem's rows, placed at the data's rows, with NA at the others. */
Dense by_data_row(Task *task, const Model *model, Dense values);
/* The same as a vector; or with several columns, as a matrix that names the responses. */
int push_by_data_row(Call *call, const Model *model, Dense values);

/* One column as a vector; several as a matrix. Either set of names may be NULL. */
int push_vector_or_matrix(Call *call, Dense values, const Names *row_names,
                          const Names *column_names);

/* Adds a copy of `builder->rows` numbers. */
bool add_numbers(Task *task, FrameBuilder *builder, const char *name, const double *values);

/* The frame fit.path, and the row of the chosen candidate in it, from 0. */
Frame *path_table(Call *call, const Model *model);
size_t chosen_row(const Model *model);
