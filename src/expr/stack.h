/* Sets columns, frames and matrices end to end. */
#pragma once

#include "frame/frame.h"
#include "linalg/matrix.h"

/* Levels are matched by name, and stay alphabetical if they were in every part. Text beside numbers
 * is a failure; a part that has only missing values goes with either. */
Column *stack_columns(Task *task, const Column *const *parts, size_t count);
/* The same, and the elements keep their names. */
Column *join_columns(Task *task, const Column *const *parts, size_t count);

/* Columns are matched by name. There is at least one frame. */
Frame *stack_frames(Task *task, const Frame *const *parts, size_t count);

typedef enum { DOWNWARDS, SIDEWAYS } Stacking;

/* There is at least one matrix, and they agree in the other dimension. */
Matrix *stack_matrices(Task *task, const Matrix *const *parts, size_t count, Stacking stacking);
