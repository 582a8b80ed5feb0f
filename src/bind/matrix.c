/* The matrix class, and matrix(). */
#include "bind/convert.h"
#include "bind/library.h"
#include "bind/matrix_operators.h"
#include "bind/messages.h"
#include "bind/row_view.h"
#include "frame/matrices.h"

static const Matrix *self(Call *call) {
    return operand_of_class(call, &matrix_class);
}

static int get_named_row(Call *call, const Matrix *matrix, const char *name) {
    const Names *names = matrix->row_names;
    const size_t row = names_find(names, name);
    if (row != NOT_FOUND) return push_row_view(call->L, row, matrix->rows);
    if (names_find(matrix->column_names, name) != NOT_FOUND)
        return fail(call->task, "'%s' is a column of the matrix: use column(A, \"%s\")", name,
                    name);
    return fail(call->task, "no row '%s' in the matrix%s", name,
                names ? did_you_mean(call->task, name, names->items, names->count) : "");
}

static int get_other_row(Call *call) {
    lua_State *L = call->L;
    const Matrix *matrix = self(call);
    if (!matrix) return 0;
    if (lua_type(L, 2) == LUA_TSTRING) return get_named_row(call, matrix, lua_tostring(L, 2));
    if (lua_type(L, 2) != LUA_TNUMBER)
        return fail(call->task, "A[i] takes one row, not %s (see rows and columns)%s",
                    describe_value(call->task, L, 2), lua_isboolean(L, 2) ? LONE_BOOLEAN_HINT : "");
    if (lua_tonumber(L, 2) == (double)matrix->rows + 1) return 0;
    if (isnan(lua_tonumber(L, 2))) return fail(call->task, "an index cannot be NA");
    return fail(call->task, "no row %.10g in a matrix of %zu row%s", lua_tonumber(L, 2),
                matrix->rows, plural(matrix->rows));
}

static int get_row(lua_State *L) {
    static const Function slow_path = {.body = get_other_row};
    const Matrix *matrix = to_object(L, 1, &matrix_class);
    const size_t row = lua_type(L, 2) == LUA_TNUMBER ? (size_t)lua_tointeger(L, 2) - 1 : NOT_FOUND;
    return matrix && row < matrix->rows ? push_row_view(L, row, matrix->rows)
                                        : run_function(L, &slow_path);
}

static int refuse_assignment(Call *call) {
    return fail(call->task, "a whole row of a matrix cannot be assigned; write A[i][j] = value");
}

static int count_rows(Call *call) {
    const Matrix *matrix = self(call);
    return matrix ? push_number(call->L, (double)matrix->rows) : 0;
}

const Class matrix_class = {
    .name = "matrix",
    .printer = "print.matrix",
    .metamethods = (const Function[]){{"__newindex", .body = refuse_assignment},
                                      {"__len", .body = count_rows},
                                      {"__unm", .body = negate_matrix},
                                      {"__add", .body = matrix_operator, .data = "+"},
                                      {"__sub", .body = matrix_operator, .data = "-"},
                                      {"__mul", .body = matrix_operator, .data = "*"},
                                      {"__div", .body = matrix_operator, .data = "/"},
                                      {"__pow", .body = matrix_operator, .data = "^"},
                                      {"__mod", .body = matrix_operator, .data = "%"},
                                      {"__idiv", .body = matrix_operator, .data = "//"},

                                      {0}},
    .fast_metamethods = (const luaL_Reg[]){{"__index", get_row}, {0}},
};

static const Column *listed_row(Task *task, lua_State *L, int list, size_t i) {
    lua_rawgeti(L, list, (lua_Integer)i + 1);
    const Column *row = lua_isstring(L, -1) ? NULL : to_column(task, L, -1);
    if (failed(task)) fail_within(task, "row %zu", i + 1);
    if (!row || row->kind == COLUMN_FACTOR)
        fail(task, "row %zu must be a list of numbers, not %s", i + 1,
             row ? "text" : describe_value(task, L, -1));
    lua_pop(L, 1);
    return failed(task) ? NULL : row;
}

static Matrix *matrix_of_rows(Task *task, lua_State *L, int list) {
    const size_t rows = lua_rawlen(L, list);
    size_t entries = 0;
    for (lua_pushnil(L); lua_next(L, list); lua_pop(L, 1)) entries++;
    if (entries != rows) fail(task, "a list of rows holds nothing else; give options after it");
    const Column *first = listed_row(task, L, list, 0);
    Matrix *matrix = first ? matrix_new(task, rows, first->length) : NULL;
    for (size_t i = 0; matrix && i < rows; i++) {
        const Arena mark = task_mark(task);
        const Column *row = listed_row(task, L, list, i);
        if (row && row->length != first->length)
            fail(task, "row %zu has %zu values, but row 1 has %zu", i + 1, row->length,
                 first->length);
        if (!row || failed(task)) return NULL;
        for (size_t j = 0; j < row->length; j++) AT(matrix_view(matrix), i, j) = row->values[j];
        task_rewind(task, mark);
    }
    return matrix ? matrix_named(matrix, NULL, first->names) : NULL;
}

static bool is_list_of_rows(lua_State *L, int list) {
    const int type = lua_rawgeti(L, list, 1);
    lua_pop(L, 1);
    return type == LUA_TTABLE || type == LUA_TUSERDATA;
}

/* The values as they were given: a vector is one column. */
static Matrix *given_values(Call *call) {
    Task *task = call->task;
    const int slot = arg_slot(call, "values");
    if (arg_is(call, "values", "matrix")) return matrix_snapshot(task, arg_object(call, "values"));
    if (arg_is(call, "values", "frame")) return frame_as_matrix(task, arg_object(call, "values"));
    if (arg_is(call, "values", "table") && is_list_of_rows(call->L, slot))
        return matrix_of_rows(task, call->L, slot);
    const Column *values = to_column(task, call->L, slot);
    if (values && values->kind != COLUMN_FACTOR)
        return matrix_named(column_as_matrix(task, values, values->length, 1), values->names, NULL);
    fail(task, "a matrix holds numbers, not text");
    return NULL;
}

static Matrix *reshaped(Call *call, const Matrix *given) {
    Task *task = call->task;
    const size_t count = given->rows * given->columns;
    size_t rows = arg_count(call, "nrow"), columns = arg_count(call, "ncol");
    if (!arg_given(call, "nrow")) rows = block_count(count, max_size(columns, 1));
    if (!arg_given(call, "ncol")) columns = block_count(count, max_size(rows, 1));
    if (count == 1) return matrix_filled(task, given->values[0], rows, columns);
    if (rows * columns != count) {
        fail(task, "%zu values do not fill a %zu x %zu matrix", count, rows, columns);
        return NULL;
    }
    if (!arg_boolean(call, "byrow"))
        return matrix_snapshot(task, &(Matrix){rows, columns, given->values, NULL, NULL});
    return matrix_transposed(task, &(Matrix){columns, rows, given->values, NULL, NULL});
}

static bool rename_side(Call *call, const char *option, size_t count, Names **names) {
    const Names *given = arg_object(call, option);
    if (!given) return true;
    if (given->count != count)
        return fail(call->task, "'%s' must have %zu names, not %zu", option, count, given->count);
    release(*names);
    *names = retain(given);
    return true;
}

static int make_matrix(Call *call) {
    Matrix *matrix = given_values(call);
    if (matrix && (arg_given(call, "nrow") || arg_given(call, "ncol")))
        matrix = reshaped(call, matrix);
    if (!matrix || !rename_side(call, "names", matrix->columns, &matrix->column_names) ||
        !rename_side(call, "row_names", matrix->rows, &matrix->row_names))
        return 0;
    return push_matrix(call->L, matrix);
}

void open_matrices(lua_State *L) {
    static const Function functions[] = {
        {"matrix",
         "values: matrix|frame|table|numbers, nrow: count?, ncol: count?, *, "
         "byrow: boolean = false, names: strings?, row_names: strings?",
         .body = make_matrix},
        {0}};
    define_functions(L, functions);
}
