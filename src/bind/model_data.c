#include "bind/model_data.h"

#include <string.h>

#include "bind/formula.h"
#include "bind/messages.h"
#include "expr/factors.h"
#include "formula/terms.h"
#include "frame/matrices.h"

static bool is_of(const Argument *argument, const char *type) {
    return argument->type && strcmp(argument->type, type) == 0;
}

Frame *one_column(Task *task, const char *name, const Column *column) {
    FrameBuilder builder = {.rows = column->length};
    return builder_add(task, &builder, name, column) ? builder_finish(task, &builder) : NULL;
}

/* As in R, a row whose weight is missing is dropped. */
static const bool *rows_without_weight(Call *call, const Frame *data, size_t rows) {
    const Argument *argument = arg(call, "weights");
    const Column *weights =
        argument->text && data ? frame_find(data, argument->text) : argument->object;
    bool *missing = NULL;
    for (size_t i = 0; weights && weights->length == rows && i < rows; i++) {
        if (!isnan(weights->values[i])) continue;
        if (!missing && !(missing = NEW_ZEROS(call->task, bool, rows))) return NULL;
        missing[i] = true;
    }
    return missing;
}

static const ModelFrame *frame_of_formula(Call *call, Model *model, int slot) {
    Task *task = call->task;
    model->formula = failed(task) ? NULL : to_formula(call, slot);
    if (!model->formula || !hold(task, model->formula)) return NULL;
    const ModelFrame *frame = model_frame(task, model->formula, model->data, NULL);
    const bool *excluded = frame ? rows_without_weight(call, model->data, frame->data_rows) : NULL;
    return excluded ? model_frame(task, model->formula, model->data, excluded) : frame;
}

/* A frame or a lone vector of predictors may hold factors, so it goes through a formula. */
static const ModelFrame *frame_of_columns(Call *call, Model *model, const Argument *x,
                                          const Column *y) {
    Task *task = call->task;
    Frame *data =
        is_of(x, "frame") ? frame_snapshot(task, x->object) : one_column(task, "x", x->object);
    if (!data) return NULL;
    if (y->length != data->rows) {
        fail(task, "X has %zu rows, but y has %zu values", data->rows, y->length);
        return NULL;
    }
    const bool taken = frame_find(data, "y");
    Column *own = column_snapshot(task, y);
    if (!own || !frame_set(task, data, taken ? "(response)" : "y", own)) return NULL;
    model->data = data;
    lua_pushstring(call->L, taken ? "`(response)` ~ ." : "y ~ .");
    return frame_of_formula(call, model, lua_gettop(call->L));
}

/* Responses that have no names become y1, y2 and so on. */
static Frame *response_columns(Task *task, const Matrix *y) {
    const char **items = NEW(task, const char *, y->columns);
    for (size_t r = 0; r < y->columns && !failed(task); r++)
        items[r] = text_format(task, "y%zu", r + 1);
    Matrix named = *y;
    if (!failed(task) && !named.column_names)
        named.column_names = names_new(task, items, y->columns);
    return failed(task) ? NULL : matrix_as_frame(task, &named);
}

static const ModelFrame *frame_of_x_and_y(Call *call, Model *model, const Argument *x,
                                          const Argument *y) {
    Task *task = call->task;
    if (!y->given) fail(task, "'y' is missing: give a formula and a frame, or X and y");
    if (!is_of(x, "matrix") && !is_of(y, "vector") && !failed(task))
        fail(task, "the formula comes first, then the data; or give X and a vector y");
    if (failed(task)) return NULL;
    if (!is_of(x, "matrix")) return frame_of_columns(call, model, x, y->object);
    const Matrix *matrix = x->object;
    const Frame *responses = is_of(y, "frame")    ? frame_snapshot(task, y->object)
                             : is_of(y, "matrix") ? response_columns(task, y->object)
                                                  : one_column(task, "y", y->object);
    if (responses && responses->rows != matrix->rows)
        fail(task, "X has %zu rows, but y has %zu values", matrix->rows, responses->rows);
    const bool *excluded = rows_without_weight(call, NULL, matrix->rows);
    return failed(task) ? NULL : model_frame_of_matrix(task, matrix, responses, excluded);
}

const ModelFrame *arg_model_frame(Call *call, Model *model) {
    Task *task = call->task;
    const Argument *first = arg(call, "formula"), *second = arg(call, "data");
    if ((first->given && arg_given(call, "X")) || (second->given && arg_given(call, "y")))
        fail(task, "give a formula and a frame, or X and y, but not both");
    if (!first->given) first = arg(call, "X");
    if (!second->given) second = arg(call, "y");
    if (!first->given)
        fail(task, "the formula is missing or nil, as in %s(y ~ x, data)", call->function->name);
    if (failed(task)) return NULL;
    if (!is_of(first, "formula") && !is_of(first, "string"))
        return frame_of_x_and_y(call, model, first, second);

    if (is_of(second, "vector"))
        fail(task, "'data' must be a frame, not %s", describe_value(task, call->L, second->slot));
    if (is_of(second, "frame")) model->data = frame_snapshot(task, second->object);
    if (is_of(second, "matrix")) model->data = matrix_as_frame(task, second->object);
    return frame_of_formula(call, model, first->slot);
}

static const Column *row_column(Call *call, const char *name, const Model *model) {
    const Argument *argument = arg(call, name);
    if (!argument->text) return argument->object;
    if (model->data) return frame_require(call->task, model->data, argument->text);
    fail(call->task, "the model was not given a frame, so give the values and not a column's name");
    return NULL;
}

const double *arg_row_values(Call *call, const char *name, const Model *model, RowValues kind) {
    Task *task = call->task;
    if (!arg_given(call, name) || failed(task)) return NULL;
    const ModelFrame *frame = model->recipe.frame;
    const size_t rows = frame->variables->rows;
    const Column *column = row_column(call, name, model);
    if (column && column->length != frame->data_rows)
        fail(task, "there are %zu values for the %zu rows of the data", column->length,
             frame->data_rows);
    if (column && kind == ROW_NUMBERS && column->kind == COLUMN_FACTOR)
        fail(task, "they are text, not numbers");
    if (!failed(task))
        column = frame->kept ? column_rows(task, column, frame->kept, rows)
                             : column_snapshot(task, column);
    if (!failed(task) && kind == ROW_CODES) column = as_factor(task, column);
    for (size_t i = 0; i < rows && !failed(task); i++)
        if (isnan(column->values[i]))
            fail(task, "the value for row %zu is missing", data_row(model, i) + 1);
    if (!failed(task)) return column->values;
    fail_within(task, "'%s'", name);
    return NULL;
}

Grouping arg_grouping(Call *call, const Model *model) {
    const double *groups = arg_row_values(call, "groups", model, ROW_CODES);
    return (Grouping){groups, arg_row_values(call, "strata", model, ROW_CODES)};
}

const Names *predictor_variables(Task *task, const Model *model) {
    if (!model->formula) return model->recipe.problem->design->names;
    const Terms *terms = model->recipe.frame->terms;
    return names_new(task, terms->inputs->items + terms->response_inputs,
                     terms->inputs->count - terms->response_inputs);
}

/* The values of the one variable; or for a model of a matrix with more, one row. */
static bool wrap_vector(Task *task, const Model *model, const Column *column, NewData *data) {
    const Names *variables = predictor_variables(task, model);
    if (!variables) return false;
    if (model->formula && variables->count == 1)
        return (data->frame = one_column(task, variables->items[0], column));
    const size_t columns = variables->count;
    if (columns == 0) return fail(task, "the new data must be a frame, which gives the rows");
    if (model->formula || column->kind == COLUMN_FACTOR ||
        (columns != 1 && columns != column->length))
        return fail(task, "the new data must be a %s with the columns %s",
                    model->formula ? "frame" : "matrix",
                    quoted_list(task, variables->items, columns));
    return (data->matrix = matrix_from(
                task, dense_view(column->values, columns == 1 ? column->length : 1, columns)));
}

NewData *arg_new_data(Call *call, const char *name, const Model *model) {
    const Argument *argument = arg(call, name);
    NewData *data = argument->given ? NEW_ZEROS(call->task, NewData, 1) : NULL;
    if (!data) return NULL;
    data->unseen_is_missing = arg_is(call, "unseen", "na");
    if (is_of(argument, "frame")) data->frame = frame_snapshot(call->task, argument->object);
    if (is_of(argument, "matrix")) data->matrix = matrix_snapshot(call->task, argument->object);
    if (is_of(argument, "vector")) wrap_vector(call->task, model, argument->object, data);
    return failed(call->task) ? NULL : data;
}
