/* Designs for rows that the model has not seen. */
#include <string.h>

#include "expr/builtins.h"
#include "expr/factors.h"
#include "expr/summaries.h"
#include "formula/finite.h"
#include "formula/frozen.h"
#include "frame/matrices.h"

typedef struct NewRows {
    const Schema *schema;
    const Frame *frame;
    Lookup columns;
    Lessons *inputs; /* each input, once it has been found and made like the original */
} NewRows;

static size_t find_column(Task *task, Lookup *columns, const char *name, const char *alias) {
    size_t j = lookup_exact(task, columns, name);
    if (j == NOT_FOUND && alias) j = lookup_exact(task, columns, alias);
    if (j == NOT_FOUND) j = lookup_any_case(columns, name);
    if (j == NOT_FOUND) refuse_column(task, columns, name, "the new data");
    return j;
}

static const Column *retyped(Task *task, const Column *column, ColumnKind kind) {
    return column_snapshot(
        task, &(Column){.kind = kind, .length = column->length, .values = column->values});
}

static const Column *as_numbers_like(Task *task, const char *name, const Column *column,
                                     ColumnKind kind) {
    const double *x = column->values;
    if (column->kind == COLUMN_FACTOR && count_missing(x, column->length) < column->length)
        fail(task, "'%s' is text in the new data, but was %s when the model was fitted%s%s", name,
             kind == COLUMN_NUMBER ? "numbers" : "true or false", column->doubt ? ": " : "",
             column->doubt ? column->doubt->items[0] : "");
    for (size_t i = 0; kind == COLUMN_BOOLEAN && i < column->length; i++)
        if (x[i] != 0 && x[i] != 1 && !isnan(x[i]))
            fail(task, "'%s' is %g in row %zu, but was true or false when the model was fitted",
                 name, x[i], i + 1);
    if (!failed(task) && !long_column_is_finite(task, x, column->length))
        refuse_infinite(task, name, x, column->length, NULL);
    return failed(task) ? NULL : retyped(task, column, kind);
}

/* A factor starts with the original's levels, so that the new rows cannot change their order. */
static const Column *fetch_new(Task *task, const Expression *input, void *context) {
    NewRows *source = context;
    const void **found = &source->inputs->items[input->slot];
    if (*found) return *found;
    const size_t j = find_column(task, &source->columns, input->name, input->alias);
    if (j == NOT_FOUND) return NULL;
    const Column *original = source->schema->frame->variables->columns[input->slot];
    const Column *column = source->frame->columns[j];
    if (original->kind != COLUMN_FACTOR)
        column = as_numbers_like(task, input->name, column, original->kind);
    else
        column = with_levels_first(task, column->levels ? column : as_factor(task, column),
                                   original->levels);
    return *found = retain(column);
}

static bool lacks_input(const NewRows *source, const Expression *expression, size_t row) {
    if (!expression || !expression->has_inputs) return false;
    for (size_t i = 0; i < expression->count; i++)
        if (lacks_input(source, expression->operands[i], row)) return true;
    const Column *input =
        expression->kind == EXPRESSION_INPUT ? source->inputs->items[expression->slot] : NULL;
    return input && isnan(input->values[row]);
}

/* A missing input gives a missing prediction, but log(0) and log(-1) are errors here too. */
static bool require_defined(Task *task, const NewRows *source, size_t v, Value value) {
    const Terms *terms = source->schema->frame->terms;
    const Expression *expression = terms->variables[v].expression;
    for (size_t j = 0; expression->kind != EXPRESSION_INPUT && j < value_width(value); j++) {
        const Column *column = value_column(value, j);
        if (column->kind != COLUMN_NUMBER || all_finite(column->values, column->length)) continue;
        if (!refuse_infinite(task, terms->labels[v], column->values, column->length, NULL))
            return false;
        for (size_t i = 0; i < column->length; i++)
            if (isnan(column->values[i]) && !lacks_input(source, expression, i))
                return fail(task, "'%.100s' is not a number in row %zu", terms->labels[v], i + 1);
    }
    return true;
}

static const Value *evaluate_new(Task *task, const Schema *schema, NewData data) {
    const Terms *terms = schema->frame->terms;
    Value *values = NEW_ZEROS(task, Value, terms->variable_count);
    NewRows source = {
        schema, data.frame, {.names = data.frame->names}, lessons_new(task, terms->inputs->count)};
    const Evaluation evaluation = {
        .rows = data.frame->rows, .fetch = fetch_new, .source = &source, .checks_calls = true};
    for (size_t v = 0; v < terms->variable_count && !failed(task); v++) {
        const bool is_needed =
            terms->variables[v].is_predictor || (data.with_response && v < terms->responses);
        if (is_needed && require_unchanged(task, schema, v) &&
            evaluate_frozen(task, schema, v, evaluation, &values[v]) &&
            require_defined(task, &source, v, values[v]))
            match_levels(task, schema, v, data.unseen_is_missing, &values[v]);
    }
    return failed(task) ? NULL : values;
}

static bool require_width(Task *task, const Matrix *matrix, size_t wanted) {
    return matrix->columns == wanted ||
           fail(task, "the new matrix has %zu columns, but the model needs %zu", matrix->columns,
                wanted);
}

static bool is_by_name(const Terms *terms, const Matrix *matrix) {
    return matrix->column_names && !terms->is_unnamed;
}

/* For a model that was fitted with a formula. In order, the columns are the predictors' inputs. */
static const Frame *frame_of_matrix(Task *task, const Terms *terms, const Matrix *matrix) {
    if (is_by_name(terms, matrix)) return matrix_as_frame(task, matrix);
    const size_t count = terms->inputs->count - terms->response_inputs;
    if (!require_width(task, matrix, count)) return NULL;
    Matrix renamed = *matrix;
    renamed.column_names = names_new(task, terms->inputs->items + terms->response_inputs, count);
    return renamed.column_names ? matrix_as_frame(task, &renamed) : NULL;
}

static const double *column_for_term(Task *task, const Terms *terms, NewData data, Lookup *columns,
                                     size_t t) {
    const char *name = terms->names->items[t];
    if (!data.matrix) {
        const size_t j = find_column(task, columns, name, NULL);
        const Column *column = j == NOT_FOUND ? NULL : data.frame->columns[j];
        return column && as_numbers_like(task, name, column, COLUMN_NUMBER) ? column->values : NULL;
    }
    /* Names may repeat, or be empty, so the same place is tried first. */
    const Names *given = is_by_name(terms, data.matrix) ? data.matrix->column_names : NULL;
    const bool in_place =
        !given || (t < given->count && (!*given->items[t] || strcmp(given->items[t], name) == 0));
    const size_t j = in_place ? t : find_column(task, columns, name, NULL);
    if (j == NOT_FOUND) return NULL;
    const double *x = dense_column(matrix_view(data.matrix), j);
    if (!long_column_is_finite(task, x, data.matrix->rows))
        refuse_infinite(task, name, x, data.matrix->rows, NULL);
    return x;
}

static Design *design_of_matrix_form(Task *task, const Schema *schema, NewData data) {
    const Terms *terms = schema->frame->terms;
    DesignSource source = {.with_response = data.with_response};
    source.rows = data.matrix ? data.matrix->rows : data.frame->rows;
    source.owner = data.matrix ? (const void *)data.matrix : data.frame;
    if (data.matrix && !is_by_name(terms, data.matrix))
        require_width(task, data.matrix, terms->count);
    Lookup lookup = {.names = data.matrix ? data.matrix->column_names : data.frame->names};
    const double **columns = NEW(task, const double *, terms->count);
    for (size_t t = 0; t < terms->count && !failed(task); t++)
        columns[t] = column_for_term(task, terms, data, &lookup, t);
    source.matrix_columns = columns;
    if (!data.frame && data.with_response) data.frame = matrix_as_frame(task, data.matrix);
    if (failed(task)) return NULL;
    source.values = data.frame ? evaluate_new(task, schema, data) : schema->whole;
    return assemble_design(task, schema, &source);
}

Design *design_for_new_data(Task *task, const Schema *schema, NewData data) {
    const Terms *terms = schema->frame->terms;
    if (data.frame) data.frame = frame_snapshot(task, data.frame);
    if (data.matrix) data.matrix = matrix_snapshot(task, data.matrix);
    if (failed(task)) return NULL;
    if (!terms->terms) return design_of_matrix_form(task, schema, data);
    if (!data.frame && !(data.frame = frame_of_matrix(task, terms, data.matrix))) return NULL;
    const DesignSource source = {.rows = data.frame->rows,
                                 .values = evaluate_new(task, schema, data),
                                 .with_response = data.with_response};
    return assemble_design(task, schema, &source);
}
