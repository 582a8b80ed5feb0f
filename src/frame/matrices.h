/* Parts of matrices, and conversions between matrices, columns and frames. Names go along. */
#pragma once

#include "frame/frame.h"
#include "linalg/matrix.h"

/* Indexes count from 0. */
Column *matrix_row(Task *task, const Matrix *matrix, size_t row);
Column *matrix_column(Task *task, const Matrix *matrix, size_t column);
Matrix *matrix_rows(Task *task, const Matrix *matrix, const uint32_t *rows, size_t count);
Matrix *matrix_columns(Task *task, const Matrix *matrix, const uint32_t *columns, size_t count);

/* These two copy nothing: the result is a snapshot. `rows` times `columns` is the length. */
Matrix *column_as_matrix(Task *task, const Column *column, size_t rows, size_t columns);
Column *matrix_as_column(Task *task, const Matrix *matrix);

/* Text is refused. */
Matrix *frame_as_matrix(Task *task, const Frame *frame);
/* Columns that have no names become V1, V2 and so on. */
Frame *matrix_as_frame(Task *task, const Matrix *matrix);
