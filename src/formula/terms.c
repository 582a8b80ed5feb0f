#include "formula/terms.h"

#include <string.h>

#include "base/room.h"
#include "formula/formula.h"
#include "formula/suspects.h"

typedef struct Builder {
    Terms *terms;
    Resolver resolver;
    Dictionary labels; /* numbers the variables */
    Dictionary inputs;
    Column **columns; /* for each input */
    size_t column_capacity, variable_capacity;
    const uint32_t *dot; /* once it is known */
    size_t dot_count;
} Builder;

static size_t add_variable(Task *task, Builder *builder, const Expression *expression) {
    Terms *terms = builder->terms;
    const char *label = expression ? node_text(task, expression->syntax) : NULL;
    const size_t v =
        label ? dictionary_add(task, &builder->labels, label, strlen(label)) : NOT_FOUND;
    if (v != terms->variable_count) return v;
    terms->variables =
        make_room(task, terms->variables, v, 1, &builder->variable_capacity, sizeof(Variable));
    if (!terms->variables) return NOT_FOUND;
    terms->variables[terms->variable_count++] =
        (Variable){.expression = expression, .lessons = builder->resolver.lessons};
    return v;
}

static size_t number_variable(Task *task, const Node *node, void *context) {
    Builder *builder = context;
    const char *label = node_text(task, node);
    if (!label) return NOT_FOUND;
    size_t v = dictionary_find(&builder->labels, label, strlen(label));
    builder->resolver.lessons = 0;
    if (v == NOT_FOUND) v = add_variable(task, builder, resolve(task, &builder->resolver, node));
    if (v != NOT_FOUND) builder->terms->variables[v].is_written = true;
    return v;
}

static bool reads_column(const Expression *expression, const char *name) {
    if (!expression || !expression->has_inputs) return false;
    for (size_t i = 0; i < expression->count; i++)
        if (reads_column(expression->operands[i], name)) return true;
    return expression->kind == EXPRESSION_INPUT &&
           (strcmp(expression->name, name) == 0 ||
            (expression->alias && strcmp(expression->alias, name) == 0));
}

/* Every column that the response does not read. */
static const uint32_t *number_dot(Task *task, size_t *count, void *context) {
    Builder *builder = context;
    const Frame *data = builder->resolver.data;
    if (!data) fail(task, "'.' stands for the columns of the data, but no data was given");
    if (data && !builder->dot) {
        const Terms *terms = builder->terms;
        const Expression *response = terms->responses ? terms->variables[0].expression : NULL;
        uint32_t *variables = NEW(task, uint32_t, data->count);
        builder->resolver.lessons = 0;
        for (size_t j = 0; j < data->count && !failed(task); j++)
            if (!reads_column(response, data->names->items[j]))
                variables[builder->dot_count++] =
                    (uint32_t)add_variable(task, builder, resolve_column(task, data, j));
        builder->dot = variables;
    }
    *count = builder->dot_count;
    return builder->dot;
}

static bool same_values(const Column *a, const Column *b) {
    return a->values == b->values || memcmp(a->values, b->values, a->length * sizeof(double)) == 0;
}

static bool add_input(Task *task, Builder *builder, Expression *input) {
    const size_t fresh = builder->inputs.count;
    input->slot = dictionary_add(task, &builder->inputs, input->name, strlen(input->name));
    if (input->slot == NOT_FOUND) return false;
    if (input->slot < fresh)
        return same_values(builder->columns[input->slot], input->value.column) ||
               fail(task, "two different variables are both called '%s'", input->name);
    builder->columns =
        make_room(task, builder->columns, fresh, 1, &builder->column_capacity, sizeof(Column *));
    if (builder->columns) builder->columns[fresh] = (Column *)input->value.column;
    return builder->columns;
}

/* Text in doubt is accepted only where the user has said what to make of it. */
static bool add_inputs(Task *task, Builder *builder, Expression *expression, bool converted) {
    if (!expression || !expression->has_inputs) return true;
    if (expression->kind == EXPRESSION_INPUT)
        return (converted || refuse_doubt(task, expression)) &&
               add_input(task, builder, expression);
    converted |= expression->kind == EXPRESSION_CALL ||
                 (expression->builtin && strcmp(expression->name, "factor") == 0);
    for (size_t i = 0; i < expression->count; i++)
        if (!add_inputs(task, builder, expression->operands[i], converted)) return false;
    return true;
}

static bool is_unnamed_matrix(const Expression *expression) {
    const char *first =
        expression->kind == EXPRESSION_BLOCK ? expression->operands[0]->alias : NULL;
    return first && strcmp(first, "1") == 0;
}

static bool collect_inputs(Task *task, Builder *builder) {
    Terms *terms = builder->terms;
    for (size_t v = 0; v < terms->variable_count; v++) {
        Variable *variable = &terms->variables[v];
        if (!variable->is_predictor && v >= terms->responses) variable->expression = NULL;
        Expression *expression = (Expression *)variable->expression;
        if (!expression) continue;
        if (!expression->has_inputs)
            return fail(task, "'%.80s' is a constant, and not a variable with a value per row",
                        terms->labels[v]);
        if (!add_inputs(task, builder, expression, false)) return false;
        /* A resample's columns were judged with the whole data. */
        if (!variable->is_written && !builder->resolver.data->tags[TAG_ORIGIN] &&
            !check_unwritten(task, expression))
            return false;
        if (v < terms->responses) terms->response_inputs = builder->inputs.count;
        terms->is_unnamed |= variable->is_predictor && is_unnamed_matrix(expression);
    }
    terms->inputs = names_new(task, builder->inputs.items, builder->inputs.count);
    return terms->inputs;
}

static bool adopt_expansion(Task *task, Terms *terms, Expansion expansion) {
    const char **names = NEW(task, const char *, expansion.count);
    for (size_t t = 0; t < expansion.count && !failed(task); t++) {
        const Term term = expansion.terms[t];
        if (term.order == 1 && term.variables[0] < terms->responses) {
            warning(task,
                    "the response '%.80s' is also among the predictors, and was dropped there",
                    terms->labels[0]);
            continue;
        }
        for (size_t i = 0; i < term.order; i++)
            terms->variables[term.variables[i]].is_predictor = true;
        names[terms->count] = term_label(task, term, terms->labels);
        expansion.terms[terms->count++] = term;
    }
    terms->terms = expansion.terms;
    terms->intercept = expansion.intercept;
    return !failed(task) && (terms->names = names_new(task, names, terms->count));
}

static bool build_terms(Task *task, Builder *builder, const Formula *formula) {
    Terms *terms = builder->terms;
    terms->scope = formula->scope;
    terms->responses = formula->sides.response != NULL;
    if (!hold(task, formula) || !hold(task, builder->resolver.columns.names)) return false;
    if (terms->responses && number_variable(task, formula->sides.response, builder) == NOT_FOUND)
        return false;
    Expansion expansion;
    if (!expand_terms(task, formula->sides.terms, (Numbering){number_variable, number_dot, builder},
                      &expansion))
        return false;
    terms->labels = builder->labels.items;
    return adopt_expansion(task, terms, expansion) && collect_inputs(task, builder);
}

const Terms *resolve_terms(Task *task, const Formula *formula, const Frame *data,
                           const Frame **inputs) {
    /* A function that is called while names are resolved might change the user's frame. */
    if (data && !(data = frame_snapshot(task, data))) return NULL;
    Builder builder = {.terms = keep_begin(task, sizeof(Terms)),
                       .resolver = resolver_for(data, formula->scope)};
    if (!builder.terms) return NULL;
    build_terms(task, &builder, formula);
    keep_end(task, builder.terms);
    const size_t rows = builder.resolver.rows == NOT_FOUND ? 0 : builder.resolver.rows;
    Frame *frame = frame_new(task, rows, builder.terms->inputs, builder.columns);
    if (!frame) return NULL;
    if (data) frame->row_names = retain(data->row_names);
    for (Tag tag = 0; data && tag < TAG_COUNT; tag++) frame->tags[tag] = retain(data->tags[tag]);
    *inputs = frame;
    return builder.terms;
}

static const Names *matrix_column_names(Task *task, const Matrix *x) {
    const char **names = NEW(task, const char *, x->columns);
    for (size_t j = 0; j < x->columns && !failed(task); j++) {
        const char *own = x->column_names ? x->column_names->items[j] : "";
        names[j] = *own ? own : text_format(task, "x%zu", j + 1);
    }
    return failed(task) ? NULL : names_new(task, names, x->columns);
}

const Terms *matrix_terms(Task *task, const Matrix *x, const Frame *y) {
    Terms *terms = keep_begin(task, sizeof *terms);
    if (!terms) return NULL;
    *terms = (Terms){.variable_count = y->count,
                     .responses = y->count,
                     .variables = NEW(task, Variable, y->count),
                     .labels = y->names->items,
                     .count = x->columns,
                     .names = matrix_column_names(task, x),
                     .intercept = true,
                     .inputs = y->names,
                     .response_inputs = y->count,
                     .is_unnamed = !x->column_names};
    hold(task, y->names);
    for (size_t v = 0; v < y->count && !failed(task); v++) {
        Expression *input = resolve_column(task, y, v);
        if (input && refuse_doubt(task, input)) input->slot = v;
        terms->variables[v] = (Variable){.expression = input};
    }
    keep_end(task, terms);
    return failed(task) ? NULL : terms;
}

const char *terms_text(Task *task, const Terms *terms) {
    const char *left = join_text(task, terms->labels, terms->responses, ", ");
    const char *right = sum_text(task, terms->names->items, terms->count, terms->intercept);
    if (failed(task)) return NULL;
    if (terms->responses == 0) return text_format(task, "~ %s", right);
    return text_format(task, terms->responses == 1 ? "%s ~ %s" : "cbind(%s) ~ %s", left, right);
}
