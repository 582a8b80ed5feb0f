#include "bind/model.h"

#include "bind/procedure.h"

const Model *arg_inner_model(const Call *call) {
    const Model *model = arg_object(call, "fit");
    while (procedure_model(model->choice.best)) model = procedure_model(model->choice.best);
    return model;
}

bool add_numbers(Task *task, FrameBuilder *builder, const char *name, const double *values) {
    const Column *column = failed(task) ? NULL : column_of_numbers(task, values, builder->rows);
    return column && builder_add(task, builder, name, column);
}

int push_vector_or_matrix(Call *call, Dense values, const Names *row_names,
                          const Names *column_names) {
    if (failed(call->task)) return 0;
    if (values.columns == 1) {
        Column *column = column_of_numbers(call->task, values.data, values.rows);
        if (column) column->names = retain(row_names);
        return push_vector(call->L, column);
    }
    Matrix *matrix = matrix_from(call->task, values);
    if (!matrix) return 0;
    matrix->row_names = retain(row_names);
    matrix->column_names = retain(column_names);
    return push_matrix(call->L, matrix);
}

Dense by_data_row(Task *task, const Model *model, Dense values) {
    const ModelFrame *frame = model->recipe.frame;
    if (!frame->kept) return values;
    const Dense all = dense_new(task, frame->data_rows, values.columns);
    for (size_t j = 0; !failed(task) && j < all.columns; j++) {
        for (size_t i = 0; i < all.rows; i++) AT(all, i, j) = NAN;
        for (size_t i = 0; i < values.rows; i++) AT(all, frame->kept[i], j) = AT(values, i, j);
    }
    return all;
}

int push_by_data_row(Call *call, const Model *model, Dense values) {
    return push_vector_or_matrix(call, by_data_row(call->task, model, values), NULL,
                                 model->recipe.problem->design->response_names);
}

double arg_level(Call *call) {
    const double level = arg_number(call, "level");
    if (level <= 0 || level >= 1)
        fail(call->task, "'level' must be between 0 and 1, such as 0.95, not %g", level);
    return level;
}
