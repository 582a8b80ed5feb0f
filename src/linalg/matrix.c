#include "linalg/matrix.h"

#include <string.h>

enum { TRANSPOSE_TILE = 32 };

Dense dense_new(Task *task, size_t rows, size_t columns) {
    return dense_view(NEW(task, double, saturating_product(rows, columns)), rows, columns);
}

Dense dense_zeros(Task *task, size_t rows, size_t columns) {
    return dense_view(NEW_ZEROS(task, double, saturating_product(rows, columns)), rows, columns);
}

Dense dense_copy(Task *task, Dense a) {
    const Dense copy = dense_new(task, a.rows, a.columns);
    if (copy.data) dense_assign(copy, a);
    return copy;
}

static void assign_transposed(Dense to, Dense from) {
    for (size_t top = 0; top < from.rows; top += TRANSPOSE_TILE)
        for (size_t j = 0; j < from.columns; j++)
            for (size_t i = top; i < min_size(top + TRANSPOSE_TILE, from.rows); i++)
                AT(to, j, i) = AT(from, i, j);
}

Dense dense_transposed(Task *task, Dense a) {
    const Dense result = dense_new(task, a.columns, a.rows);
    if (result.data) assign_transposed(result, a);
    return result;
}

void dense_assign(Dense to, Dense from) {
    for (size_t j = 0; from.rows && j < from.columns; j++)
        memcpy(dense_column(to, j), dense_column(from, j), from.rows * sizeof(double));
}

void dense_mirror(Dense a) {
    for (size_t j = 0; j < a.columns; j++)
        for (size_t i = 0; i < j; i++) AT(a, j, i) = AT(a, i, j);
}

static void matrix_finalize(void *object) {
    const Matrix *matrix = object;
    release(matrix->values);
    release(matrix->row_names);
    release(matrix->column_names);
}

Matrix *matrix_snapshot(Task *task, const Matrix *matrix) {
    Matrix *copy = object_new(task, 1, sizeof *copy, matrix_finalize);
    if (!copy) return NULL;
    *copy = (Matrix){matrix->rows, matrix->columns, retain(matrix->values),
                     retain(matrix->row_names), retain(matrix->column_names)};
    return copy;
}

Matrix *matrix_new(Task *task, size_t rows, size_t columns) {
    if (rows > MAX_LENGTH || columns > MAX_LENGTH) {
        fail(task, "a matrix has at most %zu rows and as many columns", MAX_LENGTH);
        return NULL;
    }
    double *values = object_new(task, saturating_product(rows, columns), sizeof *values, NULL);
    if (!values) return NULL;
    return matrix_snapshot(task, &(Matrix){.rows = rows, .columns = columns, .values = values});
}

Matrix *matrix_filled(Task *task, double value, size_t rows, size_t columns) {
    Matrix *matrix = matrix_new(task, rows, columns);
    for (size_t i = 0; matrix && i < rows * columns; i++) matrix->values[i] = value;
    return matrix;
}

Matrix *matrix_from(Task *task, Dense a) {
    Matrix *matrix = matrix_new(task, a.rows, a.columns);
    if (matrix) dense_assign(matrix_view(matrix), a);
    return matrix;
}

Matrix *matrix_transposed(Task *task, const Matrix *matrix) {
    Matrix *result = matrix_new(task, matrix->columns, matrix->rows);
    if (result) assign_transposed(matrix_view(result), matrix_view(matrix));
    return matrix_named(result, matrix->column_names, matrix->row_names);
}

Matrix *matrix_named(Matrix *matrix, const Names *row_names, const Names *column_names) {
    if (!matrix) return NULL;
    matrix->row_names = retain(row_names);
    matrix->column_names = retain(column_names);
    return matrix;
}

bool matrix_writable(Task *task, Matrix *matrix) {
    return unshare_numbers(task, &matrix->values, matrix->rows * matrix->columns);
}
