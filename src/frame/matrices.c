#include "frame/matrices.h"

#include <string.h>

#include "frame/builder.h"

Column *matrix_row(Task *task, const Matrix *matrix, size_t row) {
    Column *result = column_new(task, COLUMN_NUMBER, matrix->columns);
    if (!result) return NULL;
    for (size_t j = 0; j < matrix->columns; j++)
        result->values[j] = AT(matrix_view(matrix), row, j);
    result->names = retain(matrix->column_names);
    return result;
}

Column *matrix_column(Task *task, const Matrix *matrix, size_t column) {
    Column *result = column_of_numbers(task, matrix->values + column * matrix->rows, matrix->rows);
    if (result) result->names = retain(matrix->row_names);
    return result;
}

Matrix *matrix_rows(Task *task, const Matrix *matrix, const uint32_t *rows, size_t count) {
    Matrix *result = matrix_new(task, count, matrix->columns);
    if (!result) return NULL;
    for (size_t j = 0; j < matrix->columns; j++)
        gather_numbers(result->values + j * count, matrix->values + j * matrix->rows, rows, count);
    const Names *row_names = matrix->row_names;
    if (row_names && !(row_names = names_at(task, row_names, rows, count))) return NULL;
    return matrix_named(result, row_names, matrix->column_names);
}

Matrix *matrix_columns(Task *task, const Matrix *matrix, const uint32_t *columns, size_t count) {
    const size_t rows = matrix->rows;
    Matrix *result = matrix_new(task, rows, count);
    if (!result) return NULL;
    for (size_t j = 0; j < count; j++)
        memcpy(result->values + j * rows, matrix->values + columns[j] * rows,
               rows * sizeof(double));
    const Names *names = matrix->column_names;
    if (names && !(names = names_at(task, names, columns, count))) return NULL;
    return matrix_named(result, matrix->row_names, names);
}

Matrix *column_as_matrix(Task *task, const Column *column, size_t rows, size_t columns) {
    return matrix_snapshot(task,
                           &(Matrix){.rows = rows, .columns = columns, .values = column->values});
}

Column *matrix_as_column(Task *task, const Matrix *matrix) {
    const size_t length = matrix->rows * matrix->columns;
    if (length <= MAX_LENGTH)
        return column_snapshot(task, &(Column){.length = length, .values = matrix->values});
    fail(task, "a vector has at most %zu elements", MAX_LENGTH);
    return NULL;
}

Matrix *frame_as_matrix(Task *task, const Frame *frame) {
    for (size_t j = 0; j < frame->count; j++)
        if (frame->columns[j]->kind == COLUMN_FACTOR) {
            fail(task, "column '%s' is text, but a matrix holds numbers (model_matrix codes text)",
                 frame->names->items[j]);
            return NULL;
        }
    const size_t rows = frame->rows;
    Matrix *matrix = matrix_new(task, rows, frame->count);
    for (size_t j = 0; matrix && j < frame->count; j++)
        memcpy(matrix->values + j * rows, frame->columns[j]->values, rows * sizeof(double));
    return matrix_named(matrix, frame->row_names, frame->names);
}

Frame *matrix_as_frame(Task *task, const Matrix *matrix) {
    FrameBuilder builder = {.rows = matrix->rows};
    for (size_t j = 0; j < matrix->columns && !failed(task); j++) {
        const char *name = matrix->column_names ? matrix->column_names->items[j] : "";
        builder_add(task, &builder, *name ? name : text_format(task, "V%zu", j + 1),
                    matrix_column(task, matrix, j));
    }
    builder.row_names = matrix->row_names;
    return builder_finish(task, &builder);
}
