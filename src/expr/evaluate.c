/* Evaluates expressions a column at a time. */
#include <string.h>

#include "base/progress.h"
#include "expr/builtins.h"
#include "expr/expression.h"
#include "expr/factors.h"
#include "expr/operations.h"
#include "expr/row_wise.h"

static void lessons_finalize(void *object) {
    const Lessons *lessons = object;
    for (size_t i = 0; i < lessons->count; i++) release(lessons->items[i]);
}

Lessons *lessons_new(Task *task, size_t count) {
    Lessons *lessons =
        object_new(task, 1, sizeof(Lessons) + count * sizeof(void *), lessons_finalize);
    if (!lessons) return NULL;
    lessons->count = count;
    for (size_t i = 0; i < count; i++) lessons->items[i] = NULL;
    return lessons;
}

/* Frees all that was made since `mark` but the value, so that temporaries do not pile up. */
static bool keep_only(Task *task, Arena mark, Value value) {
    if (failed(task)) return false;
    const void *const parts[] = {value.column, value.block, value.handle};
    for (size_t i = 0; i < COUNT_OF(parts); i++) retain(parts[i]);
    task_rewind(task, mark);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        hold(task, parts[i]);
        release(parts[i]);
    }
    return !failed(task);
}

static bool require_column(Task *task, const Expression *expression, Value value) {
    return value.column || fail(task,
                                value.block ? "'%s' has several columns, where one is needed"
                                            : "'%s' is not a number, text or vector",
                                node_excerpt(task, expression->syntax));
}

static bool evaluate_column(Task *task, Evaluation *evaluation, const Expression *expression,
                            Value *value) {
    return evaluate(task, evaluation, expression, value) &&
           require_column(task, expression, *value);
}

/* To Lua 0 is true, and to R it is false, so `and` and `or` take neither's side. */
static bool require_boolean(Task *task, Value value) {
    return value.column->kind == COLUMN_BOOLEAN ||
           fail(task, "'and' and 'or' need true or false on each side (compare first: x == 1)");
}

/* Beside a value per row there may be only single values: nothing is matched by its position. */
static bool align(Task *task, const Value *operands, size_t count, bool *per_row) {
    size_t stray = 1;
    *per_row = false;
    for (size_t i = 0; i < count; i++) {
        *per_row |= operands[i].per_row;
        if (!operands[i].per_row && value_width(operands[i]) && value_length(operands[i]) != 1)
            stray = value_length(operands[i]);
    }
    return !*per_row || stray == 1 ||
           fail(task, "a column is combined with %zu values that are not one for each row", stray);
}

static bool combine(Task *task, Binary operation, Value *left, Value right) {
    const bool is_logical = operation == BINARY_AND || operation == BINARY_OR;
    if (is_logical && !(require_boolean(task, *left) && require_boolean(task, right))) return false;
    if (!align(task, (Value[]){*left, right}, 2, &left->per_row)) return false;
    left->column = apply_binary(task, operation, left->column, right.column);
    return left->column;
}

/* The first `count` operands, from left to right. */
static bool fold_chain(Task *task, Evaluation *evaluation, const Expression *chain, size_t count,
                       Value *value) {
    const Arena mark = task_mark(task);
    if (!evaluate_column(task, evaluation, chain->operands[0], value)) return false;
    for (size_t i = 1; i < count; i++) {
        Value right;
        if (!evaluate_column(task, evaluation, chain->operands[i], &right) ||
            !combine(task, find_binary(chain->syntax->branches[i].label), value, right) ||
            !keep_only(task, mark, *value))
            return false;
    }
    return true;
}

static bool is_chain_of(const Expression *expression, const char *symbol) {
    return expression->kind == EXPRESSION_CHAIN &&
           strcmp(expression->syntax->branches[1].label, symbol) == 0;
}

/* *rest becomes `test and yes or *rest`, which on anything but booleans is Lua's way to choose. */
static bool prepend_choice(Task *task, Evaluation *evaluation, const Expression *choice,
                           Value *rest) {
    Value test, yes;
    if (!fold_chain(task, evaluation, choice, choice->count - 1, &test) ||
        !evaluate_column(task, evaluation, choice->operands[choice->count - 1], &yes) ||
        !require_boolean(task, test))
        return false;
    if (yes.column->kind == COLUMN_BOOLEAN)
        return combine(task, BINARY_AND, &test, yes) && combine(task, BINARY_OR, rest, test);
    if (!align(task, (Value[]){test, yes, *rest}, 3, &rest->per_row)) return false;
    rest->column = apply_ifelse(task, test.column, yes.column, rest->column);
    return rest->column;
}

static bool evaluate_alternatives(Task *task, Evaluation *evaluation, const Expression *chain,
                                  Value *value) {
    const Arena mark = task_mark(task);
    if (!evaluate_column(task, evaluation, chain->operands[chain->count - 1], value)) return false;
    for (size_t i = chain->count - 1; i-- > 0 && keep_only(task, mark, *value);) {
        Value left;
        if (is_chain_of(chain->operands[i], "and"))
            prepend_choice(task, evaluation, chain->operands[i], value);
        else if (evaluate_column(task, evaluation, chain->operands[i], &left))
            combine(task, BINARY_OR, value, left);
    }
    return !failed(task);
}

static bool evaluate_list(Task *task, Evaluation *evaluation, const Expression *list,
                          Value *value) {
    Column *numbers = column_new(task, COLUMN_NUMBER, list->count);
    const char **texts = NEW_ZEROS(task, const char *, list->count);
    bool has_kind = false;
    for (size_t i = 0; i < list->count && !failed(task); i++) {
        Value item;
        if (!evaluate_column(task, evaluation, list->operands[i], &item)) return false;
        if (item.per_row || item.column->length != 1 || list->syntax->branches[i].label)
            return fail(task, "a list holds single values, without names");
        if (isnan(numbers->values[i] = item.column->values[0])) continue;
        if (has_kind && item.column->kind != numbers->kind)
            return fail(task, "a list holds numbers, booleans or text, but not a mixture");
        has_kind = true;
        numbers->kind = item.column->kind;
        if (item.column->levels) texts[i] = column_text(item.column, 0);
    }
    if (failed(task)) return false;
    const bool is_text = numbers->kind == COLUMN_FACTOR;
    *value = (Value){.column = is_text ? column_of_text(task, texts, list->count) : numbers};
    return value->column;
}

static const char *name_in_block(Task *task, const Expression *block, size_t i) {
    if (block->operands[i]->syntax == block->syntax) return block->operands[i]->alias;
    const char *label = block->syntax->branches[i].label;
    return label ? label : node_text(task, block->operands[i]->syntax);
}

static bool evaluate_block(Task *task, Evaluation *evaluation, const Expression *block,
                           Value *value) {
    Value *parts = NEW(task, Value, block->count);
    size_t width = 0;
    for (size_t i = 0; i < block->count; i++) {
        if (!parts || !evaluate(task, evaluation, block->operands[i], &parts[i])) return false;
        if (!parts[i].per_row) return fail(task, "each part of cbind() needs a value per row");
        width += value_width(parts[i]);
    }
    const char **names = NEW(task, const char *, width);
    Column **columns = NEW(task, Column *, width);
    for (size_t i = 0, j = 0; i < block->count && !failed(task); i++)
        for (size_t k = 0; k < value_width(parts[i]); k++, j++) {
            columns[j] = (Column *)value_column(parts[i], k);
            names[j] =
                parts[i].block ? parts[i].block->names->items[k] : name_in_block(task, block, i);
        }
    if (failed(task)) return false;
    *value =
        (Value){.block = frame_new(task, evaluation->rows, names_new(task, names, width), columns),
                .per_row = true};
    return value->block;
}

static const void *frozen_lesson(const Evaluation *evaluation, const Expression *call) {
    return evaluation->frozen ? evaluation->frozen->items[call->slot] : NULL;
}

static void learn(Evaluation *evaluation, const Expression *call, const void *lesson) {
    if (evaluation->learning) evaluation->learning->items[call->slot] = retain(lesson);
}

static bool evaluate_arguments(Task *task, Evaluation *evaluation, const Expression *call,
                               Application *application) {
    const Builtin *builtin = call->builtin;
    for (size_t i = 0; i < (application->lesson ? builtin->operands : call->count); i++) {
        Value *argument = &application->arguments[i];
        if (!call->operands[i]) continue;
        if (!evaluate(task, evaluation, call->operands[i], argument)) return false;
        if (i >= builtin->operands && argument->per_row)
            return fail(task, "'%s' must not be a column", builtin->parameters[i]);
        const bool is_block = i == 0 && argument->block && builtin->takes_blocks;
        if (!is_block && !require_column(task, call->operands[i], *argument)) return false;
    }
    return align(task, application->arguments, builtin->operands, &application->result.per_row);
}

static bool evaluate_builtin(Task *task, Evaluation *evaluation, const Expression *call,
                             Value *value) {
    const Builtin *builtin = call->builtin;
    Application application = {
        .builtin = builtin,
        .name = call->name,
        .lesson = frozen_lesson(evaluation, call),
        .whole = evaluation->whole ? evaluation->whole->items[call->slot] : NULL,
        .from_sample = evaluation->from_sample,
    };
    if (builtin->summarizes && application.lesson) {
        *value = (Value){.column = application.lesson};
        return true;
    }
    if (!evaluate_arguments(task, evaluation, call, &application)) return false;
    if (!builtin->apply(task, &application) || failed(task)) return false;
    *value = application.result;
    evaluation->learned_from_rows |= application.learned_from_rows;
    if (builtin->summarizes) {
        evaluation->learned_from_rows |= value->per_row;
        value->per_row = false;
    }
    learn(evaluation, call, builtin->summarizes ? value->column : application.lesson);
    return true;
}

static bool prepare_invocation(Task *task, Evaluation *evaluation, const Expression *call,
                               Invocation *invocation, bool *takes_rows) {
    Value *arguments = NEW(task, Value, call->count);
    const char **labels = NEW(task, const char *, call->count);
    *invocation = (Invocation){call->value.handle, call->count, arguments, labels};
    for (size_t i = 0; i < call->count; i++) {
        if (failed(task) || !evaluate(task, evaluation, call->operands[i], &arguments[i]))
            return false;
        labels[i] = call->syntax->branches[i].label;
        *takes_rows |= arguments[i].per_row;
    }
    return !failed(task);
}

/* A result that has no value per row is a summary, and is frozen like mean(x). */
static bool evaluate_call(Task *task, Evaluation *evaluation, const Expression *call,
                          Value *value) {
    *value = (Value){.column = frozen_lesson(evaluation, call)};
    if (value->column) return true;
    Invocation invocation;
    Found result;
    bool takes_rows = false;
    if (!prepare_invocation(task, evaluation, call, &invocation, &takes_rows) ||
        !evaluation->scope->call(task, &invocation, &result))
        return false;
    evaluation->called_back = true;
    *value = result.value;
    if (!value_width(*value))
        return fail(task, "%s() must return a vector or a matrix", call->syntax->text);
    const bool was_summary = evaluation->whole && evaluation->whole->items[call->slot];
    value->per_row = takes_rows && !was_summary && value_length(*value) == evaluation->rows;
    if (!value->per_row) {
        evaluation->learned_from_rows |= takes_rows;
        if (takes_rows && evaluation->frozen) evaluation->mixes_rows = call;
        learn(evaluation, call, value->column);
    } else if (evaluation->checks_calls &&
               !works_row_by_row(task, evaluation->scope, &invocation, *value)) {
        evaluation->mixes_rows = call;
    }
    return !failed(task);
}

static bool evaluate_operation(Task *task, Evaluation *evaluation, const Expression *expression,
                               Value *value) {
    switch (expression->kind) {
    case EXPRESSION_LIST:
        return evaluate_list(task, evaluation, expression, value);
    case EXPRESSION_BLOCK:
        return evaluate_block(task, evaluation, expression, value);
    case EXPRESSION_BUILTIN:
        return evaluate_builtin(task, evaluation, expression, value);
    case EXPRESSION_CALL:
        return evaluate_call(task, evaluation, expression, value);
    default:
        return is_chain_of(expression, "or")
                   ? evaluate_alternatives(task, evaluation, expression, value)
                   : fold_chain(task, evaluation, expression, expression->count, value);
    }
}

bool evaluate(Task *task, Evaluation *evaluation, const Expression *expression, Value *value) {
    *value = expression->value;
    if (expression->kind == EXPRESSION_CONSTANT) return true;
    if (expression->kind == EXPRESSION_INPUT) {
        if (evaluation->fetch)
            value->column = evaluation->fetch(task, expression, evaluation->source);
        return value->column;
    }
    const Arena mark = task_mark(task);
    return keep_going(task) && evaluate_operation(task, evaluation, expression, value) &&
           keep_only(task, mark, *value);
}

const Column *evaluate_text(Task *task, const char *text, const Frame *data, const Scope *scope) {
    Resolver resolver = resolver_for(data, scope);
    const Node *node = parse_expression(task, text);
    const Expression *expression = node ? resolve(task, &resolver, node) : NULL;
    if (!expression) return NULL;
    Evaluation evaluation = {
        .rows = data->rows, .scope = scope, .learning = lessons_new(task, resolver.lessons)};
    Value value;
    if (failed(task) || !evaluate(task, &evaluation, expression, &value)) return NULL;
    if (value_width(value) != 1)
        fail(task, "'%s' gives %zu columns, not one", node_excerpt(task, node), value_width(value));
    else if (value_length(value) != data->rows && value_length(value) != 1)
        fail(task, "'%s' gives %zu values, but there are %zu rows", node_excerpt(task, node),
             value_length(value), data->rows);
    return failed(task) ? NULL : value_column(value, 0);
}
