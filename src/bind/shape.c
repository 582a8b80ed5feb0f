/* The sizes, names and parts of frames, matrices and vectors. */
#include "bind/convert.h"
#include "bind/library.h"
#include "frame/builder.h"
#include "frame/matrices.h"

/* What the three have in common. A vector is one column. */
typedef struct Shape {
    size_t rows, columns;
    const Names *row_names, *column_names; /* may be NULL */
} Shape;

static Shape shape_of(const Call *call) {
    if (arg_is(call, "x", "frame")) {
        const Frame *frame = arg_object(call, "x");
        return (Shape){frame->rows, frame->count, frame->row_names, frame->names};
    }
    if (arg_is(call, "x", "matrix")) {
        const Matrix *matrix = arg_object(call, "x");
        return (Shape){matrix->rows, matrix->columns, matrix->row_names, matrix->column_names};
    }
    const Column *column = arg_object(call, "x");
    return (Shape){column->length, 1, column->names, NULL};
}

static int count_rows(Call *call) {
    return push_number(call->L, (double)shape_of(call).rows);
}

static int count_columns(Call *call) {
    return push_number(call->L, (double)shape_of(call).columns);
}

static int push_names(Call *call, const Names *names) {
    if (names) return hold(call->task, names) ? push_string_list(call->L, names) : 0;
    lua_pushnil(call->L);
    return 1;
}

static int list_names(Call *call) {
    const Shape shape = shape_of(call);
    return push_names(call, arg_is(call, "x", "vector") ? shape.row_names : shape.column_names);
}

static int list_row_names(Call *call) {
    return push_names(call, shape_of(call).row_names);
}

static int push_rows(Call *call, const uint32_t *rows, size_t count) {
    const void *x = arg_object(call, "x");
    if (!rows) return 0;
    if (arg_is(call, "x", "frame"))
        return push_frame(call->L, frame_rows(call->task, x, rows, count));
    if (arg_is(call, "x", "matrix"))
        return push_matrix(call->L, matrix_rows(call->task, x, rows, count));
    return push_vector(call->L, column_rows(call->task, x, rows, count));
}

/* A negative n means all but that many. */
static size_t rows_wanted(const Call *call) {
    const double n = arg_number(call, "n"), rows = (double)shape_of(call).rows;
    return (size_t)(n < 0 ? fmax(rows + n, 0) : fmin(n, rows));
}

static int head(Call *call) {
    const size_t count = rows_wanted(call);
    return push_rows(call, row_run(call->task, 0, count), count);
}

static int tail(Call *call) {
    const size_t count = rows_wanted(call);
    return push_rows(call, row_run(call->task, shape_of(call).rows - count, count), count);
}

/* The index, from 0, of the row or column that an argument gives by name or by position. */
static size_t find_position(Call *call, const char *parameter, const char *side, size_t count,
                            const Names *names) {
    Task *task = call->task;
    const char *whole = arg(call, "x")->type, *name = arg_text(call, parameter);
    const size_t index = name ? names_find(names, name) : arg_count(call, parameter) - 1;
    if (index < count) return index;
    if (name)
        fail(task, "no %s '%s' in the %s%s", side, name, whole,
             names ? did_you_mean(task, name, names->items, count) : "");
    else
        fail(task, "no %s %zu in a %s of %zu %ss", side, index + 1, whole, count, side);
    return NOT_FOUND;
}

static void push_cell(lua_State *L, const Column *column, size_t row) {
    const double value = column->values[row];
    if (isnan(value) || column->kind == COLUMN_NUMBER)
        push_number(L, value);
    else if (column->kind == COLUMN_BOOLEAN)
        lua_pushboolean(L, value != 0);
    else
        lua_pushstring(L, column_text(column, row));
}

static int one_row(Call *call) {
    const Shape shape = shape_of(call);
    const size_t row = find_position(call, "i", "row", shape.rows, shape.row_names);
    if (row == NOT_FOUND) return 0;
    if (arg_is(call, "x", "matrix"))
        return push_vector(call->L, matrix_row(call->task, arg_object(call, "x"), row));
    const Frame *frame = frame_snapshot(call->task, arg_object(call, "x"));
    if (!frame) return 0;
    lua_createtable(call->L, 0, (int)frame->count);
    for (size_t j = 0; j < frame->count; j++) {
        push_cell(call->L, frame->columns[j], row);
        lua_setfield(call->L, -2, frame->names->items[j]);
    }
    return 1;
}

static int one_column(Call *call) {
    const Shape shape = shape_of(call);
    const size_t j = find_position(call, "j", "column", shape.columns, shape.column_names);
    if (j == NOT_FOUND) return 0;
    if (arg_is(call, "x", "matrix"))
        return push_vector(call->L, matrix_column(call->task, arg_object(call, "x"), j));
    const Frame *frame = arg_object(call, "x");
    return push_vector(call->L, column_snapshot(call->task, frame->columns[j]));
}

void open_shapes(lua_State *L) {
    static const Function functions[] = {
        {"nrow", "x: frame|matrix|vector", .body = count_rows},
        {"ncol", "x: frame|matrix|vector", .body = count_columns},
        {"names", "x: frame|matrix|vector", .body = list_names},
        {"row_names", "x: frame|matrix", .body = list_row_names},
        {"head", "x: frame|matrix|vector, n: integer = 6", .body = head},
        {"tail", "x: frame|matrix|vector, n: integer = 6", .body = tail},
        {"row", "x: frame|matrix, i: count|string", .body = one_row},
        {"column", "x: frame|matrix, j: count|string", .body = one_column},
        {0}};
    define_functions(L, functions);
}
