/* Functions that work element by element, on plain values, vectors, matrices and frames. */
#include "bind/library.h"
#include "bind/vector.h"
#include "expr/operations.h"
#include "frame/builder.h"
#include "frame/matrices.h"

Column *arg_elements(Call *call, const Argument *argument) {
    if (!argument->given) return column_of_numbers(call->task, &argument->number, 1);
    if (!argument->object) return to_elements(call->task, call->L, argument->slot);
    const Matrix *matrix = to_object(call->L, argument->slot, &matrix_class);
    return matrix ? matrix_as_column(call->task, matrix) : argument->object;
}

static int push_shaped(Call *call, const Column *result, const Matrix *shape) {
    if (!require_numbers(call->task, result, "a matrix")) return 0;
    if (result->length != shape->rows * shape->columns)
        return fail(call->task, "a %zu x %zu matrix does not match a vector of %zu elements",
                    shape->rows, shape->columns, result->length);
    Matrix *matrix = column_as_matrix(call->task, result, shape->rows, shape->columns);
    return push_matrix(call->L, matrix_named(matrix, shape->row_names, shape->column_names));
}

int push_like_arguments(Call *call, const Column *result, const Argument *arguments, size_t count) {
    if (!result) return 0;
    const Matrix *shape = NULL;
    bool all_plain = true;
    for (size_t i = 0; i < count; i++) {
        const int slot = arguments[i].slot;
        if (!arguments[i].given) continue;
        all_plain = all_plain && (lua_isstring(call->L, slot) || lua_isboolean(call->L, slot));
        const Matrix *matrix = to_object(call->L, slot, &matrix_class);
        if (matrix && shape && matrix->rows != shape->rows)
            return fail(call->task, "the matrices have different shapes, %zu x %zu and %zu x %zu",
                        shape->rows, shape->columns, matrix->rows, matrix->columns);
        if (!shape) shape = matrix;
    }
    if (shape) return push_shaped(call, result, shape);
    return all_plain ? push_element(call->L, result, 0) : push_vector(call->L, result);
}

/* log and round have a second parameter, which makes them the binary operation of the same name. */
static Column *apply_function(Call *call, const Column *x) {
    const Argument *second = &call->arguments.values[1];
    if (call->arguments.signature->count > 1 && second->given)
        return apply_binary(call->task, find_binary(call->function->name), x, second->object);
    return apply_unary(call->task, *(const Unary *)call->function->data, x);
}

/* Arithmetic passes over the columns of text and booleans. */
static Frame *apply_to_columns(Call *call, const Frame *frame) {
    const bool takes_any_kind = *(const Unary *)call->function->data == UNARY_IS_NA;
    FrameBuilder builder = builder_like(frame);
    for (size_t j = 0; j < frame->count && !failed(call->task); j++) {
        const Column *column = frame->columns[j];
        if (takes_any_kind || column->kind == COLUMN_NUMBER) column = apply_function(call, column);
        builder_add(call->task, &builder, frame->names->items[j], column);
    }
    return failed(call->task) ? NULL : builder_finish(call->task, &builder);
}

static int unary_function(Call *call) {
    const Argument *arguments = call->arguments.values;
    if (arg_is(call, "x", "frame"))
        return push_frame(call->L, apply_to_columns(call, arguments[0].object));
    const Column *x = arg_elements(call, &arguments[0]);
    return push_like_arguments(call, x ? apply_function(call, x) : NULL, arguments,
                               call->arguments.signature->count);
}

static int comparison(Call *call) {
    const Argument *arguments = call->arguments.values;
    const Column *a = arg_elements(call, &arguments[0]), *b = arg_elements(call, &arguments[1]);
    if (!a || !b) return 0;
    const Binary operation = *(const Binary *)call->function->data;
    return push_like_arguments(call, apply_binary(call->task, operation, a, b), arguments, 2);
}

static int is_in(Call *call) {
    const Column *x = arg_elements(call, arg(call, "x"));
    if (!x) return 0;
    return push_like_arguments(call, apply_is_in(call->task, x, arg_object(call, "set")),
                               arg(call, "x"), 1);
}

static int ifelse(Call *call) {
    const Argument *arguments = call->arguments.values;
    const Column *parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!(parts[i] = arg_elements(call, &arguments[i]))) return 0;
    return push_like_arguments(call, apply_ifelse(call->task, parts[0], parts[1], parts[2]),
                               arguments, COUNT_OF(parts));
}

#define NUMERIC "x: numbers|matrix|frame"
#define ELEMENTS "vector|matrix|boolean"
#define UNARY(name, signature, operation)                                                          \
    {                                                                                              \
        name, signature, unary_function, .data = &(const Unary) {                                  \
            operation                                                                              \
        }                                                                                          \
    }
#define COMPARISON(name, operation)                                                                \
    {                                                                                              \
        name, "a: " ELEMENTS ", b: " ELEMENTS, comparison, .data = &(const Binary) {               \
            operation                                                                              \
        }                                                                                          \
    }

static const Function functions[] = {
    UNARY("log", NUMERIC ", base: numbers?", UNARY_LOG),
    UNARY("exp", NUMERIC, UNARY_EXP),
    UNARY("sqrt", NUMERIC, UNARY_SQRT),
    UNARY("abs", NUMERIC, UNARY_ABS),
    UNARY("sin", NUMERIC, UNARY_SIN),
    UNARY("cos", NUMERIC, UNARY_COS),
    UNARY("round", NUMERIC ", digits: numbers?", UNARY_ROUND),
    UNARY("floor", NUMERIC, UNARY_FLOOR),
    UNARY("ceiling", NUMERIC, UNARY_CEILING),
    UNARY("is_na", "x: " ELEMENTS "|frame", UNARY_IS_NA),
    COMPARISON("eq", BINARY_EQ),
    COMPARISON("ne", BINARY_NE),
    COMPARISON("lt", BINARY_LT),
    COMPARISON("le", BINARY_LE),
    COMPARISON("gt", BINARY_GT),
    COMPARISON("ge", BINARY_GE),
    {"is_in", "x: " ELEMENTS ", set: vector", .body = is_in},
    {"ifelse", "test: vector|matrix, yes: " ELEMENTS ", no: " ELEMENTS, .body = ifelse},
    {0},
};

void open_elementwise(lua_State *L) {
    define_functions(L, functions);
}
