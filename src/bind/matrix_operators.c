#include "bind/matrix_operators.h"

#include "bind/convert.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "expr/operations.h"
#include "frame/matrices.h"
#include "linalg/product.h"

static bool is_matrix(const Call *call, int slot) {
    return to_object(call->L, slot, &matrix_class);
}

const Matrix *to_operand(Call *call, int slot) {
    Task *task = call->task;
    const Matrix *matrix = to_object(call->L, slot, &matrix_class);
    if (matrix) return hold(task, matrix) ? matrix : NULL;
    const Column *column = to_column(task, call->L, slot);
    if (column && column->kind != COLUMN_FACTOR)
        return matrix_named(column_as_matrix(task, column, column->length, 1), column->names, NULL);
    fail(task, "matrix arithmetic needs numbers, not %s",
         column ? "text" : describe_value(task, call->L, slot));
    return NULL;
}

int push_as_vector(Call *call, const Matrix *matrix) {
    Column *column = matrix ? matrix_as_column(call->task, matrix) : NULL;
    if (column) column->names = retain(matrix->row_names);
    return push_vector(call->L, column);
}

static const char *describe_shape(Call *call, int slot, const Matrix *x) {
    const char *text = is_matrix(call, slot)
                           ? text_format(call->task, "a %zu x %zu matrix", x->rows, x->columns)
                           : text_format(call->task, "a vector of %zu", x->rows);
    return text ? text : "";
}

/* Two operands, and where they stand on the stack. */
typedef struct Pair {
    int left, right;
    const Matrix *a, *b;
} Pair;

static bool read_pair(Call *call, int left, int right, Pair *pair) {
    *pair = (Pair){left, right, to_operand(call, left), to_operand(call, right)};
    return pair->a && pair->b;
}

static int refuse_shapes(Call *call, const Pair *pair, const char *rule) {
    return fail(call->task, "%s and %s do not fit: %s", describe_shape(call, pair->left, pair->a),
                describe_shape(call, pair->right, pair->b), rule);
}

static Matrix *product_of(Task *task, const Matrix *a, Orientation a_as, const Matrix *b) {
    const bool flipped = a_as == TRANSPOSED;
    Matrix *c = matrix_new(task, flipped ? a->columns : a->rows, b->columns);
    if (!c || !threaded_product(task, matrix_view(c), matrix_view(a), a_as, matrix_view(b)))
        return NULL;
    return matrix_named(c, flipped ? a->column_names : a->row_names, b->column_names);
}

/* A vector is a row on the left and a column on the right, except that it is a column before a
 * matrix of one row, as in R, which makes v * transpose(v) the outer product. */
static int push_product(Call *call, const Pair *pair) {
    Task *task = call->task;
    const Matrix *a = pair->a, *b = pair->b;
    if (!is_matrix(call, pair->left) && a->rows == b->rows)
        return push_as_vector(call, product_of(task, b, TRANSPOSED, a));
    if (a->columns != b->rows)
        return refuse_shapes(call, pair,
                             "'*' needs as many columns on the left as rows on the right "
                             "(hadamard multiplies element by element)");
    const Matrix *c = product_of(task, a, AS_IS, b);
    return is_matrix(call, pair->right) ? push_matrix(call->L, c) : push_as_vector(call, c);
}

static int push_element_wise(Call *call, Binary operation, const Pair *pair) {
    const Matrix *a = pair->a, *b = pair->b;
    const Operand left = {a->values, lua_type(call->L, pair->left) == LUA_TNUMBER};
    const Operand right = {b->values, lua_type(call->L, pair->right) == LUA_TNUMBER};
    if (!left.is_scalar && !right.is_scalar && (a->rows != b->rows || a->columns != b->columns))
        return refuse_shapes(call, pair, "element by element, the shapes must be the same");
    const Matrix *shape = left.is_scalar ? b : a;
    Matrix *c = matrix_new(call->task, shape->rows, shape->columns);
    if (!c) return 0;
    binary_numbers(operation, left, right, c->values, c->rows * c->columns);
    matrix_named(c, a->row_names ? a->row_names : b->row_names,
                 a->column_names ? a->column_names : b->column_names);
    const bool has_matrix = is_matrix(call, pair->left) || is_matrix(call, pair->right);
    return has_matrix ? push_matrix(call->L, c) : push_as_vector(call, c);
}

int matrix_operator(Call *call) {
    lua_State *L = call->L;
    const Binary operation = find_binary(call->function->data);
    Pair pair;
    if (!read_pair(call, 1, 2, &pair)) return 0;
    const bool has_number = lua_type(L, 1) == LUA_TNUMBER || lua_type(L, 2) == LUA_TNUMBER;
    if (operation == BINARY_MULTIPLY && !has_number) return push_product(call, &pair);
    if (operation == BINARY_POWER && lua_tonumber(L, 2) == -1 && pair.a->rows == pair.a->columns)
        return fail(call->task, "A^-1 is ambiguous: write inv(A) for the inverse, or 1 / A for the "
                                "reciprocals of the elements");
    return push_element_wise(call, operation, &pair);
}

int negate_matrix(Call *call) {
    const Matrix *a = to_operand(call, 1);
    Matrix *c = a ? matrix_new(call->task, a->rows, a->columns) : NULL;
    if (!c) return 0;
    unary_numbers(UNARY_NEGATE, a->values, c->values, c->rows * c->columns);
    return push_matrix(call->L, matrix_named(c, a->row_names, a->column_names));
}

static int hadamard(Call *call) {
    Pair pair;
    if (!read_pair(call, arg_slot(call, "a"), arg_slot(call, "b"), &pair)) return 0;
    return push_element_wise(call, BINARY_MULTIPLY, &pair);
}

static int crossprod(Call *call) {
    Pair pair;
    const int left = arg_slot(call, "a");
    if (!read_pair(call, left, arg_given(call, "b") ? arg_slot(call, "b") : left, &pair)) return 0;
    if (pair.a->rows != pair.b->rows)
        return refuse_shapes(call, &pair, "they must have the same number of rows");
    const Matrix *c = product_of(call->task, pair.a, TRANSPOSED, pair.b);
    if (!c || is_matrix(call, pair.right)) return push_matrix(call->L, c);
    return is_matrix(call, left) ? push_as_vector(call, c) : push_number(call->L, c->values[0]);
}

static int transpose(Call *call) {
    const Matrix *a = to_operand(call, arg_slot(call, "a"));
    return a ? push_matrix(call->L, matrix_transposed(call->task, a)) : 0;
}

void open_matrix_operators(lua_State *L) {
    static const Function functions[] = {
        {"hadamard", "a: matrix|numbers, b: matrix|numbers", .body = hadamard},
        {"crossprod", "a: matrix|numbers, b: matrix|numbers?", .body = crossprod},
        {"transpose", "a: matrix|numbers", .body = transpose},
        {0}};
    define_functions(L, functions);
}
