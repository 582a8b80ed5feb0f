#include "plot/variables.h"

#include "formula/frozen.h"

static const Column *fetch_input(Task *task, const Expression *input, void *inputs) {
    (void)task;
    return ((const Frame *)inputs)->columns[input->slot];
}

/* The columns of a block are named as a model names them. */
static const char *column_label(Task *task, const Terms *terms, size_t v, Value value, size_t j) {
    if (!value.block) return terms->labels[v];
    return text_format(task, "%s%s", v < terms->responses ? "" : terms->labels[v],
                       value.block->names->items[j]);
}

static bool add_variable(Task *task, const Terms *terms, size_t v, const Frame *inputs,
                         Frame *side) {
    Evaluation evaluation = {.rows = inputs->rows,
                             .fetch = fetch_input,
                             .source = (void *)inputs,
                             .learning = lessons_new(task, terms->variables[v].lessons)};
    Value value;
    if (failed(task) || !evaluate_variable(task, terms, v, &evaluation, &value)) return false;
    for (size_t j = 0; j < value_width(value); j++) {
        const char *label = column_label(task, terms, v, value, j);
        Column *column = column_snapshot(task, value_column(value, j));
        if (failed(task) || !frame_set(task, side, label, column)) return false;
    }
    return true;
}

bool formula_variables(Task *task, const Formula *formula, const Frame *data, Frame **responses,
                       Frame **predictors) {
    const Frame *inputs;
    const Terms *terms = resolve_terms(task, formula, data, &inputs);
    const Names *none = terms ? names_new(task, NULL, 0) : NULL;
    if (!none) return false;
    *responses = frame_new(task, inputs->rows, none, NULL);
    *predictors = frame_new(task, inputs->rows, none, NULL);
    for (size_t v = 0; v < terms->variable_count && !failed(task); v++)
        if (terms->variables[v].expression)
            add_variable(task, terms, v, inputs, v < terms->responses ? *responses : *predictors);
    return !failed(task);
}
