/* Diagonals, linear systems, decompositions and norms. */
#include "bind/builtin.h"
#include "bind/convert.h"
#include "bind/library.h"
#include "bind/matrix_operators.h"
#include "expr/summaries.h"
#include "linalg/factor.h"
#include "linalg/solve.h"
#include "linalg/spectrum.h"

/* The index of the first value that is missing or infinite, or NOT_FOUND. */
static size_t find_non_finite(const Matrix *a) {
    for (size_t k = 0; k < a->rows * a->columns; k++)
        if (!isfinite(a->values[k])) return k;
    return NOT_FOUND;
}

/* LAPACK can hang on anything else. */
static const Matrix *finite_argument(Call *call, const char *name) {
    const Matrix *a = to_operand(call, arg_slot(call, name));
    const size_t k = a ? find_non_finite(a) : NOT_FOUND;
    if (k == NOT_FOUND) return a;
    fail(call->task, "'%s' has %s value in row %zu, column %zu", name,
         isnan(a->values[k]) ? "a missing" : "an infinite", k % a->rows + 1, k / a->rows + 1);
    return NULL;
}

static const Matrix *square(Call *call, const Matrix *a) {
    if (!a || a->rows == a->columns) return a;
    fail(call->task, "the matrix must be square, not %zu x %zu", a->rows, a->columns);
    return NULL;
}

/* NULL values stand for ones. */
static Matrix *diagonal_matrix(Task *task, const double *values, size_t order) {
    Matrix *a = matrix_filled(task, 0, order, order);
    for (size_t i = 0; a && i < order; i++) AT(matrix_view(a), i, i) = values ? values[i] : 1;
    return a;
}

static int eye(Call *call) {
    return push_matrix(call->L, diagonal_matrix(call->task, NULL, arg_count(call, "n")));
}

static Column *diagonal_of(Task *task, const Matrix *a) {
    Column *diagonal = column_new(task, COLUMN_NUMBER, min_size(a->rows, a->columns));
    if (!diagonal) return NULL;
    for (size_t i = 0; i < diagonal->length; i++) diagonal->values[i] = AT(matrix_view(a), i, i);
    if (a->row_names && a->column_names && same_names(a->row_names, a->column_names))
        diagonal->names = retain(a->row_names);
    return diagonal;
}

static int diag(Call *call) {
    Task *task = call->task;
    if (arg_is(call, "x", "matrix"))
        return push_vector(call->L, diagonal_of(task, arg_object(call, "x")));
    if (arg_is(call, "x", "count"))
        return push_matrix(call->L, diagonal_matrix(task, NULL, arg_count(call, "x")));
    const Column *x = arg_object(call, "x");
    return push_matrix(
        call->L, matrix_named(diagonal_matrix(task, x->values, x->length), x->names, x->names));
}

static int trace(Call *call) {
    const Matrix *a = square(call, arg_object(call, "a"));
    if (!a) return 0;
    long double sum = 0;
    for (size_t i = 0; i < a->rows; i++) sum += AT(matrix_view(a), i, i);
    return push_number(call->L, (double)sum);
}

static Matrix *solution(Task *task, const Matrix *a, const Matrix *b, const Names *column_names) {
    Matrix *x = b ? matrix_new(task, a->columns, b->columns) : NULL;
    if (!x || !solve_system(task, matrix_view(a), matrix_view(b), matrix_view(x))) return NULL;
    return matrix_named(x, a->column_names, column_names);
}

static int inverse(Call *call) {
    const Matrix *a = square(call, finite_argument(call, "a"));
    if (!a) return 0;
    const Matrix *identity = diagonal_matrix(call->task, NULL, a->rows);
    return push_matrix(call->L, solution(call->task, a, identity, a->row_names));
}

static int solve(Call *call) {
    if (!arg_given(call, "b")) return inverse(call);
    const Matrix *a = finite_argument(call, "a"), *b = finite_argument(call, "b");
    if (!a || !b) return 0;
    if (a->rows != b->rows)
        return fail(call->task, "'a' has %zu rows, but 'b' has %zu", a->rows, b->rows);
    if (a->rows < a->columns)
        return fail(call->task, "%zu equations cannot determine %zu unknowns", a->rows, a->columns);
    const Matrix *x = solution(call->task, a, b, b->column_names);
    return arg_is(call, "b", "matrix") ? push_matrix(call->L, x) : push_as_vector(call, x);
}

static int det(Call *call) {
    const Matrix *a = square(call, finite_argument(call, "a"));
    if (!a) return 0;
    const Determinant d = determinant(call->task, matrix_view(a));
    if (!arg_boolean(call, "log")) return push_number(call->L, ldexp(d.fraction, d.exponent));
    push_number(call->L, log(fabs(2 * d.fraction)) + (d.exponent - 1) * M_LN2);
    return 1 + push_number(call->L, (d.fraction > 0) - (d.fraction < 0));
}

static int chol(Call *call) {
    const Matrix *a = square(call, finite_argument(call, "a"));
    Matrix *r = a ? matrix_from(call->task, matrix_view(a)) : NULL;
    if (!r) return 0;
    if (!make_symmetric(matrix_view(r))) return fail(call->task, "the matrix is not symmetric");
    if (!cholesky(matrix_view(r))) return fail(call->task, "the matrix is not positive definite");
    return push_matrix(call->L, matrix_named(r, a->row_names, a->column_names));
}

/* Starts a table of factors, which prints itself. */
static void push_decomposition(lua_State *L) {
    lua_createtable(L, 0, 3);
    push_builtin(L, "print.decomposition");
    lua_setmetatable(L, -2);
}

static void set_factor(lua_State *L, const char *field, const Class *class, const void *object) {
    if (push_object(L, class, object)) lua_setfield(L, -2, field);
}

static int decompose_qr(Call *call) {
    Task *task = call->task;
    const Matrix *a = finite_argument(call, "a");
    if (!a) return 0;
    Dense q, r = dense_copy(task, matrix_view(a));
    if (!r.data || !qr(task, r, &q)) return 0;
    r.rows = q.columns;
    push_decomposition(call->L);
    set_factor(call->L, "q", &matrix_class, matrix_named(matrix_from(task, q), a->row_names, NULL));
    set_factor(call->L, "r", &matrix_class,
               matrix_named(matrix_from(task, r), NULL, a->column_names));
    return 1;
}

static int decompose_svd(Call *call) {
    Task *task = call->task;
    const Matrix *a = finite_argument(call, "a");
    if (!a) return 0;
    const size_t order = min_size(a->rows, a->columns);
    const Dense copy = dense_copy(task, matrix_view(a));
    const Column *d = column_new(task, COLUMN_NUMBER, order);
    const Matrix *u = matrix_named(matrix_new(task, a->rows, order), a->row_names, NULL);
    const Matrix *vt = matrix_named(matrix_new(task, order, a->columns), NULL, a->column_names);
    if (failed(task) || !svd(task, copy, matrix_view(u), d->values, matrix_view(vt))) return 0;
    push_decomposition(call->L);
    set_factor(call->L, "d", &vector_class, d);
    set_factor(call->L, "u", &matrix_class, u);
    set_factor(call->L, "v", &matrix_class, matrix_transposed(task, vt));
    return 1;
}

static int decompose_eigen(Call *call) {
    Task *task = call->task;
    const Matrix *a = square(call, finite_argument(call, "a"));
    if (!a) return 0;
    const Column *values = column_new(task, COLUMN_NUMBER, a->rows);
    const Matrix *vectors = matrix_named(matrix_new(task, a->rows, a->rows), a->column_names, NULL);
    if (failed(task) || !eigen_system(task, matrix_view(a), values->values, matrix_view(vectors)))
        return 0;
    push_decomposition(call->L);
    set_factor(call->L, "values", &vector_class, values);
    set_factor(call->L, "vectors", &matrix_class, vectors);
    return 1;
}

static Norm chosen_norm(Call *call) {
    const double p = arg_number(call, "type");
    if (!arg_is(call, "type", "number"))
        return arg_is(call, "type", "max") ? NORM_MAX : NORM_FROBENIUS;
    if (p == 1) return NORM_ONE;
    if (p == 2) return arg_is(call, "x", "matrix") ? NORM_SPECTRAL : NORM_FROBENIUS;
    if (p != INFINITY) fail(call->task, "'type' must be 1, 2, math.huge, \"frobenius\" or \"max\"");
    return NORM_INFINITY;
}

static int norm(Call *call) {
    const Norm type = chosen_norm(call);
    const Matrix *x = to_operand(call, arg_slot(call, "x"));
    if (failed(call->task)) return 0;
    if (find_non_finite(x) == NOT_FOUND)
        return push_number(call->L, matrix_norm(call->task, matrix_view(x), type));
    return push_number(call->L, count_missing(x->values, x->rows * x->columns) ? NAN : INFINITY);
}

void open_matrix_algebra(lua_State *L) {
    static const Function functions[] = {
        {"eye", "n: count", .body = eye},
        {"diag", "x: matrix|count|numbers", .body = diag},
        {"trace", "a: matrix", .body = trace},
        {"solve", "a: matrix, b: matrix|numbers?", .body = solve},
        {"inv", "a: matrix", .body = inverse},
        {"det", "a: matrix, *, log: boolean = false", .body = det},
        {"chol", "a: matrix", .body = chol},
        {"qr", "a: matrix", .body = decompose_qr},
        {"svd", "a: matrix", .body = decompose_svd},
        {"eigen", "a: matrix", .body = decompose_eigen},
        {"norm", "x: matrix|numbers, type: number|'frobenius'|'max' = 'frobenius'", .body = norm},
        {0}};
    define_functions(L, functions);
}
