/* Gives each name in a tree its meaning, once. */
#include <ctype.h>
#include <string.h>

#include "expr/builtins.h"
#include "expr/expression.h"

/* What a vector from the scope is taken for. */
typedef enum {
    ROLE_ROWS,    /* a value per row, or a single value */
    ROLE_EITHER,  /* a value per row if it is of that length: for mean(), or a user's function */
    ROLE_SETTING, /* a constant, whatever its length: knots, levels */
} Role;

static Expression *resolve_as(Task *task, Resolver *resolver, const Node *node, Role role);

Resolver resolver_for(const Frame *data, const Scope *scope) {
    return (Resolver){.data = data,
                      .scope = scope,
                      .columns = {.names = data ? data->names : NULL},
                      .rows = data ? data->rows : NOT_FOUND};
}

static Expression *new_expression(Task *task, Expression expression) {
    return failed(task) ? NULL : NEW_COPY(task, Expression, &expression, 1);
}

static Expression *new_constant(Task *task, const Node *node, Value value) {
    return new_expression(
        task, (Expression){.kind = EXPRESSION_CONSTANT, .syntax = node, .value = value});
}

static Expression *new_scalar(Task *task, const Node *node, ColumnKind kind, double number) {
    Column *column = column_of_numbers(task, &number, 1);
    if (column) column->kind = kind;
    return new_constant(task, node, (Value){.column = column});
}

static Expression *new_input(Task *task, const Node *node, const char *name, const char *alias,
                             const Column *column) {
    return new_expression(task, (Expression){.kind = EXPRESSION_INPUT,
                                             .syntax = node,
                                             .has_inputs = true,
                                             .value = {.column = column, .per_row = true},
                                             .name = name,
                                             .alias = alias});
}

Expression *resolve_column(Task *task, const Frame *data, size_t j) {
    const Node name = {.kind = NODE_NAME, .text = data->names->items[j]};
    return new_input(task, NEW_COPY(task, Node, &name, 1), name.text, NULL, data->columns[j]);
}

/* Each column is an input, named as its coefficient will be. */
static Expression *adopt_block(Task *task, const Node *node, const char *name, const Frame *block) {
    Expression **columns = NEW(task, Expression *, block->count);
    for (size_t j = 0; j < block->count && !failed(task); j++) {
        const char *own = block->names->items[j];
        columns[j] =
            new_input(task, node, text_format(task, "%s%s", name, own), own, block->columns[j]);
    }
    return new_expression(task, (Expression){.kind = EXPRESSION_BLOCK,
                                             .syntax = node,
                                             .count = block->count,
                                             .operands = columns,
                                             .has_inputs = true});
}

static Expression *adopt(Task *task, Resolver *resolver, const Node *node, Found found, Role role) {
    const Value value = found.value;
    const size_t length = value_length(value);
    const bool may_be_rows = found.kind == FOUND_DATA && value_width(value) && role != ROLE_SETTING;
    if (may_be_rows && resolver->rows == NOT_FOUND) resolver->rows = length;
    if (may_be_rows && length == resolver->rows) {
        const char *name = node->kind == NODE_NAME ? node->text : node_text(task, node);
        if (!name) return NULL;
        if (value.block) return adopt_block(task, node, name, value.block);
        const char *dot = node->kind == NODE_NAME ? strrchr(name, '.') : NULL;
        return new_input(task, node, name, dot ? dot + 1 : NULL, value.column);
    }
    if (role == ROLE_ROWS && !value_width(value))
        fail(task, "'%s' is not a column, vector or matrix", node_excerpt(task, node));
    else if (role == ROLE_ROWS && length != 1)
        fail(task, "'%s' has %zu values, but there are %zu rows", node_excerpt(task, node), length,
             resolver->rows);
    return new_constant(task, node, value);
}

static bool evaluate_constant(Task *task, Resolver *resolver, const Expression *expression,
                              Value *value) {
    Evaluation evaluation = {.scope = resolver->scope,
                             .learning = lessons_new(task, resolver->lessons)};
    return evaluation.learning && evaluate(task, &evaluation, expression, value);
}

static bool resolve_key(Task *task, Resolver *resolver, const Node *node, Key *key) {
    const Expression *expression = resolve_as(task, resolver, node, ROLE_SETTING);
    Value value = {0};
    if (!expression) return false;
    if (!expression->has_inputs && !evaluate_constant(task, resolver, expression, &value))
        return false;
    if (!value.column || value.column->length != 1)
        return fail(task, "the index '%s' must be one number or name", node_excerpt(task, node));
    *key =
        (Key){value.column->levels ? column_text(value.column, 0) : NULL, value.column->values[0]};
    return true;
}

/* Follows a dotted name, and its indexes if it has any, through the scope. */
static bool find_in_scope(Task *task, Resolver *resolver, const Node *node, Found *found) {
    const size_t size = strlen(node->text) + 1;
    char *rest = NEW_COPY(task, char, node->text, size);
    Key *path = NEW(task, Key, size + node->count);
    if (failed(task)) return false;
    size_t count = 0;
    while (rest) path[count++] = (Key){.text = strsep(&rest, ".")};
    for (size_t i = 0; node->kind == NODE_INDEX && i < node->count; i++)
        if (!resolve_key(task, resolver, node->branches[i].node, &path[count++])) return false;
    *found = (Found){0};
    return !resolver->scope || resolver->scope->find(task, resolver->scope, path, count, found);
}

static bool is_function(Found found) {
    return found.kind == FOUND_USER_FUNCTION || found.kind == FOUND_OTHER_FUNCTION;
}

static Expression *refuse_name(Task *task, const Resolver *resolver, const char *name) {
    if (strcmp(name, "TRUE") == 0 || strcmp(name, "FALSE") == 0)
        fail(task, "'%s' is written %s", name, *name == 'T' ? "true" : "false");
    else if (resolver->data)
        refuse_column(task, &resolver->columns, name, "the data");
    else
        fail(task, "no variable '%s', and no data was given to find it in", name);
    return NULL;
}

static Expression *resolve_name(Task *task, Resolver *resolver, const Node *node, Role role) {
    size_t j = lookup_exact(task, &resolver->columns, node->text);
    if (j != NOT_FOUND) return resolve_column(task, resolver->data, j);
    Found found;
    if (!find_in_scope(task, resolver, node, &found)) return NULL;
    if (found.kind != FOUND_NOTHING && !is_function(found))
        return adopt(task, resolver, node, found, role);
    j = lookup_any_case(&resolver->columns, node->text);
    if (j != NOT_FOUND) return resolve_column(task, resolver->data, j);
    /* As the argument of another, as in map(x, f). */
    if (is_function(found) && role == ROLE_EITHER) return new_constant(task, node, found.value);
    if (strcmp(node->text, "NA") == 0) return new_scalar(task, node, COLUMN_NUMBER, NAN);
    if (strcmp(node->text, "pi") == 0) return new_scalar(task, node, COLUMN_NUMBER, M_PI);
    return refuse_name(task, resolver, node->text);
}

static Expression *resolve_index(Task *task, Resolver *resolver, const Node *node, Role role) {
    Found found;
    if (lookup_exact(task, &resolver->columns, node->text) != NOT_FOUND)
        fail(task, "'%s' is a column, which stands for each row in turn and takes no index",
             node->text);
    else if (find_in_scope(task, resolver, node, &found) && found.kind == FOUND_NOTHING)
        fail(task, "'%s' is nil", node_excerpt(task, node));
    return failed(task) ? NULL : adopt(task, resolver, node, found, role);
}

/* R's spellings serve too: Boundary.knots is boundary_knots. */
static bool names_parameter(const char *label, const char *parameter) {
    for (; *label && *parameter; label++, parameter++)
        if ((*label == '.' ? '_' : tolower((unsigned char)*label)) != *parameter) return false;
    return *label == *parameter;
}

static size_t parameter_count(const Builtin *builtin) {
    size_t count = 0;
    while (count < MAX_BUILTIN_PARAMETERS && builtin->parameters[count]) count++;
    return count;
}

static size_t find_parameter(Task *task, const Builtin *builtin, const Node *call, size_t i) {
    const char *label = call->branches[i].label;
    const size_t count = parameter_count(builtin);
    for (size_t place = 0; place < count; place++)
        if (label ? names_parameter(label, builtin->parameters[place]) : place == i) return place;
    if (label)
        fail(task, "%s() has no option '%s'%s", call->text, label,
             did_you_mean(task, label, builtin->parameters, count));
    else
        fail(task, "%s() takes at most %zu argument%s", call->text, count, plural(count));
    return NOT_FOUND;
}

static Role role_of_parameter(const Builtin *builtin, size_t place, Role role) {
    if (place >= builtin->operands) return ROLE_SETTING;
    return builtin->summarizes ? ROLE_EITHER : role;
}

/* Resolves the branches of `node` into the operands of `parent`, and gives that its own syntax. */
static Expression *with_operands(Task *task, Resolver *resolver, const Node *node, Role role,
                                 Expression parent) {
    const Builtin *builtin = parent.builtin;
    parent.count = builtin ? parameter_count(builtin) : node->count;
    parent.operands = NEW_ZEROS(task, Expression *, parent.count);
    Node *syntax = NEW_COPY(task, Node, node, 1);
    Branch *branches = NEW_COPY(task, Branch, node->branches, node->count);
    for (size_t i = 0; i < node->count && !failed(task); i++) {
        const size_t place = builtin ? find_parameter(task, builtin, node, i) : i;
        if (place == NOT_FOUND) return NULL;
        if (parent.operands[place])
            fail(task, "%s() is given '%s' twice", node->text, builtin->parameters[place]);
        Expression *operand = resolve_as(task, resolver, branches[i].node,
                                         builtin ? role_of_parameter(builtin, place, role) : role);
        if (!operand) return NULL;
        parent.operands[place] = operand;
        parent.has_inputs |= operand->has_inputs;
        branches[i].node = operand->syntax;
    }
    if (failed(task)) return NULL;
    syntax->branches = branches;
    parent.syntax = syntax;
    return new_expression(task, parent);
}

static Expression *resolve_builtin(Task *task, Resolver *resolver, const Node *node, Role role,
                                   const char *name) {
    const Builtin *builtin = find_builtin(name);
    const Expression call = {
        .kind = EXPRESSION_BUILTIN, .name = name, .builtin = builtin, .slot = resolver->lessons++};
    Expression *expression = with_operands(task, resolver, node, role, call);
    for (size_t place = 0; expression && place < builtin->required; place++)
        if (!expression->operands[place])
            fail(task, "%s() needs '%s'", node->text, builtin->parameters[place]);
    return failed(task) ? NULL : expression;
}

/* A call that takes no rows is made now, and its result is treated like a variable. */
static Expression *resolve_scope_call(Task *task, Resolver *resolver, const Node *node, Role role,
                                      Value function) {
    const Expression call = {
        .kind = EXPRESSION_CALL, .value = function, .slot = resolver->lessons++};
    Expression *expression = with_operands(task, resolver, node, ROLE_EITHER, call);
    if (!expression || expression->has_inputs) return expression;
    Found result;
    if (!evaluate_constant(task, resolver, expression, &result.value)) return NULL;
    result.kind = value_length(result.value) == 1 ? FOUND_SCALAR : FOUND_DATA;
    return adopt(task, resolver, expression->syntax, result, role);
}

static Expression *resolve_call(Task *task, Resolver *resolver, const Node *node, Role role) {
    Found found;
    if (!find_in_scope(task, resolver, node, &found)) return NULL;
    const char *name = found.own_name ? found.own_name : node->text;
    /* Lua's math.log takes one number, but its meaning on a column is plain. */
    if (strncmp(name, "math.", 5) == 0 && find_builtin(name + 5) &&
        !find_builtin(name + 5)->summarizes)
        name += 5;
    if (found.kind != FOUND_USER_FUNCTION && strcmp(name, "cbind") == 0 && node->count)
        return with_operands(task, resolver, node, role, (Expression){.kind = EXPRESSION_BLOCK});
    if (found.kind != FOUND_USER_FUNCTION && find_builtin(name))
        return resolve_builtin(task, resolver, node, role, name);
    if (is_function(found)) return resolve_scope_call(task, resolver, node, role, found.value);
    fail(task, "no function '%s'%s", name, suggest_builtin(task, name));
    return NULL;
}

static Expression *resolve_as(Task *task, Resolver *resolver, const Node *node, Role role) {
    if (failed(task)) return NULL;
    switch (node->kind) {
    case NODE_NUMBER:
        return new_scalar(task, node, COLUMN_NUMBER, node->number);
    case NODE_BOOLEAN:
        return new_scalar(task, node, COLUMN_BOOLEAN, node->number);
    case NODE_TEXT:
        return new_constant(task, node, (Value){.column = column_of_text(task, &node->text, 1)});
    case NODE_NAME:
        return resolve_name(task, resolver, node, role);
    case NODE_INDEX:
        return resolve_index(task, resolver, node, role);
    case NODE_CALL:
        return resolve_call(task, resolver, node, role);
    case NODE_GROUP:
        return resolve_builtin(task, resolver, node, role, "I");
    case NODE_UNARY:
        return resolve_builtin(task, resolver, node, role, node->text);
    case NODE_CHAIN:
        return with_operands(task, resolver, node, role, (Expression){.kind = EXPRESSION_CHAIN});
    case NODE_LIST:
        if (role == ROLE_ROWS)
            fail(task, "the list %s does not have a value per row", node_excerpt(task, node));
        return with_operands(task, resolver, node, ROLE_SETTING,
                             (Expression){.kind = EXPRESSION_LIST});
    case NODE_DOT:
        break;
    }
    fail(task, "a lone '.' has a meaning only among a formula's terms, or in update()");
    return NULL;
}

Expression *resolve(Task *task, Resolver *resolver, const Node *node) {
    return resolve_as(task, resolver, node, ROLE_ROWS);
}
