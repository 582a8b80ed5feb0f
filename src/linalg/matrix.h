/* Dense matrices, stored by column. */
#pragma once

#include "base/names.h"

/* A view of numbers that something else owns. Column j starts at data + j·stride. */
typedef struct Dense {
    double *data;
    size_t rows, columns, stride;
} Dense;

static inline Dense dense_view(const double *data, size_t rows, size_t columns) {
    return (Dense){(double *)data, rows, columns, max_size(rows, 1)};
}

static inline double *dense_column(Dense a, size_t j) {
    return a.data + j * a.stride;
}

#define AT(a, i, j) ((a).data[(i) + (j) * (a).stride])

static inline Dense dense_block(Dense a, size_t row, size_t column, size_t rows, size_t columns) {
    return (Dense){a.data + row + column * a.stride, rows, columns, a.stride};
}

/* In the task's arena. `data` is NULL on failure. */
Dense dense_new(Task *task, size_t rows, size_t columns);
Dense dense_zeros(Task *task, size_t rows, size_t columns);
Dense dense_copy(Task *task, Dense a);
Dense dense_transposed(Task *task, Dense a);

void dense_assign(Dense to, Dense from);
/* Copies the upper triangle into the lower. */
void dense_mirror(Dense a);

/* The user's matrix: an object (base/task.h). */
typedef struct Matrix {
    size_t rows, columns;
    double *values; /* an object too, which snapshots share; see matrix_writable() */
    Names *row_names, *column_names; /* retained; may be NULL */
} Matrix;

/* The values are uninitialised. */
Matrix *matrix_new(Task *task, size_t rows, size_t columns);
Matrix *matrix_filled(Task *task, double value, size_t rows, size_t columns);
Matrix *matrix_from(Task *task, Dense a);
/* A matrix that later writes to `matrix` do not change. It copies nothing. */
Matrix *matrix_snapshot(Task *task, const Matrix *matrix);
Matrix *matrix_transposed(Task *task, const Matrix *matrix);
/* Gives a new matrix its names, either of which may be NULL, and returns it. Accepts NULL. */
Matrix *matrix_named(Matrix *matrix, const Names *row_names, const Names *column_names);
/* Call before writing to a matrix that the user has seen: copies values that are shared. */
bool matrix_writable(Task *task, Matrix *matrix);

static inline Dense matrix_view(const Matrix *matrix) {
    return dense_view(matrix->values, matrix->rows, matrix->columns);
}
