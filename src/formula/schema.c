/* Learning what the terms need from data, and applying it to the model's own rows. */

#include "expr/factors.h"
#include "expr/row_wise.h"
#include "formula/finite.h"
#include "formula/frozen.h"

/* Some rows of a model frame, or with NULL all of them. */
typedef struct FrameRows {
    const Frame *variables;
    const uint32_t *rows;
    size_t count;
} FrameRows;

static const Column *fetch_rows(Task *task, const Expression *input, void *context) {
    const FrameRows *source = context;
    const Column *column = source->variables->columns[input->slot];
    return source->rows ? column_rows(task, column, source->rows, source->count) : column;
}

static Evaluation evaluation_on(FrameRows *source) {
    return (Evaluation){.rows = source->count, .fetch = fetch_rows, .source = source};
}

static FrameRows all_rows(const ModelFrame *frame) {
    return (FrameRows){frame->variables, NULL, frame->variables->rows};
}

bool evaluate_variable(Task *task, const Terms *terms, size_t v, Evaluation *evaluation,
                       Value *value) {
    const Expression *expression = terms->variables[v].expression;
    evaluation->scope = terms->scope;
    if (!evaluate(task, evaluation, expression, value))
        return expression->kind != EXPRESSION_INPUT &&
               fail_within(task, "in %.100s", terms->labels[v]);
    if (!value->per_row || value_length(*value) != evaluation->rows)
        return fail(task, "'%.100s' must have a value for each of the %zu rows, but has %zu",
                    terms->labels[v], evaluation->rows, value_length(*value));
    for (size_t j = 0; value->block && j < value->block->count; j++)
        if (value->block->columns[j]->kind == COLUMN_FACTOR)
            return fail(task, "in %.100s: '%s' is text, but several columns must all be numbers",
                        terms->labels[v], value->block->names->items[j]);
    return true;
}

static bool refuse_mixing(Task *task, const Expression *call) {
    return !call ||
           fail(task,
                "the value of %s for a row depends on the other rows, so it cannot be applied to "
                "new or resampled ones; write it out in the formula, as in I(x - mean(x)), or make "
                "it a column with transform()",
                node_excerpt(task, call->syntax));
}

/* A training sample keeps the full data's levels, so that every held-out row can be predicted. */
static bool is_training_sample(const Schema *schema) {
    return schema->frame->variables->tags[TAG_ORIGIN];
}

bool evaluate_frozen(Task *task, const Schema *schema, size_t v, Evaluation evaluation,
                     Value *value) {
    const Terms *terms = schema->frame->terms;
    const Value whole = schema->whole[v];
    evaluation.frozen = schema->learned[v].lessons;
    evaluation.from_sample = is_training_sample(schema);
    if (!refuse_mixing(task, schema->learned[v].mixes_rows) ||
        !evaluate_variable(task, terms, v, &evaluation, value) ||
        !refuse_mixing(task, evaluation.mixes_rows))
        return false;
    if (value_width(*value) != value_width(whole) || !value->column != !whole.column)
        return fail(task, "'%.100s' has %zu columns, but had %zu when the model was fitted",
                    terms->labels[v], value_width(*value), value_width(whole));
    if (!whole.column || !value->column->levels == !whole.column->levels) return true;
    if (!whole.column->levels)
        return fail(task, "'%.100s' is text, but was not when the model was fitted",
                    terms->labels[v]);
    value->column = as_factor(task, value->column);
    return value->column;
}

bool require_unchanged(Task *task, const Schema *schema, size_t v) {
    const Learned *learned = &schema->learned[v];
    if (!learned->calls_back || (schema->is_relearned && learned->from_rows)) return true;
    const uint32_t last = (uint32_t)schema->frame->variables->rows - 1,
                   rows[] = {0, last / 2, last};
    FrameRows source = {schema->frame->variables, rows, COUNT_OF(rows)};
    Value again;
    if (!evaluate_frozen(task, schema, v, evaluation_on(&source), &again)) return false;
    return equals_rows_of(again, schema->whole[v], rows, COUNT_OF(rows)) ||
           fail(task,
                "'%.100s' no longer gives the values that the model was fitted to (has a "
                "variable that its function reads changed?)",
                schema->frame->terms->labels[v]);
}

bool match_levels(Task *task, const Schema *schema, size_t v, bool unseen_is_missing,
                  Value *value) {
    const Column *given = value->column;
    const Names *levels = given ? schema->whole[v].column->levels : NULL;
    if (!levels || same_names(given->levels, levels)) return true;
    size_t unseen, row = 0;
    if (!(value->column = factor_with_levels(task, given, levels, &unseen))) return false;
    /* A level that factor(x) never met there has no column, which counts as 0. */
    for (size_t i = 0; unseen && is_training_sample(schema) && i < given->length; i++)
        if (!isnan(given->values[i]) && isnan(value->column->values[i]))
            value->column->values[i] = 0;
    if (!unseen || unseen_is_missing || is_training_sample(schema)) return true;
    while (isnan(given->values[row]) || !isnan(value->column->values[row])) row++;
    return fail(task,
                "'%.100s' is '%.60s' in row %zu, a level that the model has not seen (it has %s)",
                schema->frame->terms->labels[v], column_text(given, row), row + 1,
                quoted_list(task, levels->items, levels->count));
}

/* The inputs are finite already, so only computed values need a look. */
static bool require_finite(Task *task, const ModelFrame *frame, size_t v, Value value) {
    if (frame->terms->variables[v].expression->kind == EXPRESSION_INPUT) return true;
    const char *label = frame->terms->labels[v];
    for (size_t j = 0; j < value_width(value); j++) {
        const Column *column = value_column(value, j);
        if (all_finite(column->values, column->length)) continue;
        size_t i = 0;
        while (isfinite(column->values[i])) i++;
        return fail(task, "'%.100s' is %s in row %zu", label,
                    isinf(column->values[i])        ? "infinite"
                    : column->kind == COLUMN_NUMBER ? "not a number"
                                                    : "missing",
                    row_number(frame->kept, i));
    }
    return true;
}

static const Column *without_unused_levels(Task *task, const Column *column) {
    if (!column || !column->levels) return column;
    bool *seen = NEW_ZEROS(task, bool, column->levels->count);
    if (!seen) return NULL;
    size_t unused = column->levels->count;
    for (size_t i = 0; i < column->length && unused; i++) {
        unused -= !seen[(size_t)column->values[i]];
        seen[(size_t)column->values[i]] = true;
    }
    return unused ? as_factor(task, column) : column;
}

static bool learn_variable(Task *task, Schema *schema, size_t v, Learned *learned, Value *value) {
    const Terms *terms = schema->frame->terms;
    const Variable *variable = &terms->variables[v];
    FrameRows source = all_rows(schema->frame);
    Evaluation evaluation = evaluation_on(&source);
    evaluation.checks_calls = true;
    evaluation.from_sample = is_training_sample(schema);
    if (variable->lessons && !(evaluation.learning = lessons_new(task, variable->lessons)))
        return false;
    if (!evaluate_variable(task, terms, v, &evaluation, value) ||
        !require_finite(task, schema->frame, v, *value))
        return false;
    if (!is_training_sample(schema)) value->column = without_unused_levels(task, value->column);
    /* The response keeps its scale in every sample, or the losses could not be added up. */
    const bool from_rows =
        v >= terms->responses && (evaluation.learned_from_rows || evaluation.mixes_rows);
    *learned =
        (Learned){evaluation.learning, from_rows, evaluation.called_back, evaluation.mixes_rows};
    schema->depends_on_rows |= from_rows;
    schema->calls_back |= evaluation.called_back;
    return !failed(task);
}

Schema *schema_learn(Task *task, const ModelFrame *frame) {
    Schema *schema = keep_begin(task, sizeof *schema);
    if (!schema) return NULL;
    const Terms *terms = frame->terms;
    Value *values = NEW_ZEROS(task, Value, terms->variable_count);
    Learned *learned = NEW_ZEROS(task, Learned, terms->variable_count);
    *schema = (Schema){.frame = frame, .whole = values, .learned = learned};
    hold(task, frame);
    for (size_t v = 0; v < terms->variable_count && !failed(task); v++)
        if (terms->variables[v].expression)
            learn_variable(task, schema, v, &learned[v], &values[v]);
    if (!failed(task)) schema->layout = lay_out(task, terms, values);
    keep_end(task, schema);
    return failed(task) ? NULL : schema;
}

bool schema_depends_on_rows(const Schema *schema) {
    return schema->depends_on_rows;
}

bool schema_calls_back(const Schema *schema) {
    return schema->calls_back;
}

static bool relearn_variable(Task *task, const Terms *terms, size_t v, FrameRows source,
                             Learned *learned) {
    Evaluation evaluation = evaluation_on(&source);
    evaluation.whole = learned->lessons;
    learned->lessons = evaluation.learning = lessons_new(task, terms->variables[v].lessons);
    if (failed(task) || !refuse_mixing(task, learned->mixes_rows)) return false;
    const Arena mark = task_mark(task);
    Value unused;
    evaluate_variable(task, terms, v, &evaluation, &unused);
    task_rewind(task, mark);
    return !failed(task);
}

Schema *schema_relearn(Task *task, const Schema *schema, const ModelFrame *frame,
                       const uint32_t *rows, size_t count) {
    Schema *again = keep_begin(task, sizeof *again);
    if (!again) return NULL;
    const Terms *terms = schema->frame->terms;
    Learned *learned = NEW_COPY(task, Learned, schema->learned, terms->variable_count);
    *again = *schema;
    again->learned = learned;
    again->is_relearned = true;
    hold(task, schema);
    for (size_t v = 0; v < terms->variable_count && !failed(task); v++)
        if (learned[v].from_rows && require_unchanged(task, schema, v))
            relearn_variable(task, terms, v, (FrameRows){frame->variables, rows, count},
                             &learned[v]);
    keep_end(task, again);
    return failed(task) ? NULL : again;
}

Design *design_build(Task *task, const Schema *schema, const ModelFrame *frame) {
    const Terms *terms = frame->terms;
    FrameRows rows = all_rows(frame);
    Value *values = NEW_COPY(task, Value, schema->whole, terms->variable_count);
    for (size_t v = 0; v < terms->variable_count && !failed(task); v++) {
        const bool is_current =
            frame == schema->frame && !(schema->is_relearned && schema->learned[v].from_rows);
        if (!is_current && terms->variables[v].expression &&
            evaluate_frozen(task, schema, v, evaluation_on(&rows), &values[v]) &&
            require_finite(task, frame, v, values[v]))
            match_levels(task, schema, v, false, &values[v]);
    }
    const double **columns = frame->matrix ? NEW(task, const double *, terms->count) : NULL;
    for (size_t j = 0; columns && j < terms->count; j++)
        columns[j] = dense_column(matrix_view(frame->matrix), j);
    return assemble_design(task, schema,
                           &(DesignSource){rows.count, frame->kept, values, true, columns, frame});
}
