/* The sizes, names and parts of frames, matrices and vectors. */
#include "bind/library.h"
#include "bind/vector.h"
#include "expr/subscripts.h"
#include "expr/summaries.h"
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

/* The rows or the columns of x. */
typedef struct Side {
    const char *noun;
    size_t count;
    const Names *names;
} Side;

static Side row_side(const Call *call) {
    const Shape shape = shape_of(call);
    return (Side){"row", shape.rows, shape.row_names};
}

static Side column_side(const Call *call) {
    const Shape shape = shape_of(call);
    return (Side){"column", shape.columns, shape.column_names};
}

static bool refuse_position(Call *call, Side side, double position) {
    return fail(call->task, "no %s %.15g in a %s of %zu %s%s", side.noun, position,
                arg(call, "x")->type, side.count, side.noun, plural(side.count));
}

static size_t find_name(Call *call, Side side, const char *name) {
    const size_t index = names_find(side.names, name);
    if (index == NOT_FOUND)
        fail(call->task, "no %s '%s' in the %s%s", side.noun, name, arg(call, "x")->type,
             side.names ? did_you_mean(call->task, name, side.names->items, side.count) : "");
    return index;
}

/* The index, from 0, that an argument gives by name or by position. */
static size_t find_one(Call *call, Side side, const char *parameter) {
    if (arg_is(call, parameter, "string")) return find_name(call, side, arg_text(call, parameter));
    const size_t index = arg_count(call, parameter) - 1;
    if (index >= side.count) refuse_position(call, side, arg_number(call, parameter));
    return index;
}

/* As a vector is indexed, except that NA in a mask selects nothing, as in subset(). */
static bool find_several(Call *call, Side side, const Column *index, Selection *selection) {
    Task *task = call->task;
    for (size_t i = 0; index->kind == COLUMN_FACTOR && i < index->length && !failed(task); i++)
        if (column_text(index, i)) find_name(call, side, column_text(index, i));
    if (index->kind == COLUMN_NUMBER) {
        const double last = summarize_column(task, SUMMARY_MAX, index, false);
        if (last > (double)side.count) refuse_position(call, side, last);
    }
    if (failed(task) || !select_elements(task, index, side.count, side.names, selection))
        return false;
    const size_t count = selection->count;
    if (index->kind != COLUMN_BOOLEAN || !count_missing(index->values, index->length)) return true;
    selection->count = 0;
    for (size_t i = 0; i < count; i++)
        if (selection->rows[i] != NO_ROW) selection->rows[selection->count++] = selection->rows[i];
    return true;
}

static int some_rows(Call *call) {
    Selection chosen;
    if (!find_several(call, row_side(call), arg_object(call, "indexes"), &chosen)) return 0;
    return push_rows(call, chosen.rows, chosen.count);
}

static int some_columns(Call *call) {
    Task *task = call->task;
    const void *x = arg_object(call, "x");
    const Column *names = join_rest(call, arg_object(call, "names"), NULL);
    Selection chosen;
    if (!names || !find_several(call, column_side(call), names, &chosen)) return 0;
    if (arg_is(call, "x", "frame"))
        return push_frame(call->L, frame_columns(task, x, chosen.rows, chosen.count));
    return push_matrix(call->L, matrix_columns(task, x, chosen.rows, chosen.count));
}

static int one_row(Call *call) {
    const size_t row = find_one(call, row_side(call), "i");
    if (failed(call->task)) return 0;
    if (arg_is(call, "x", "matrix"))
        return push_vector(call->L, matrix_row(call->task, arg_object(call, "x"), row));
    const Frame *frame = frame_snapshot(call->task, arg_object(call, "x"));
    if (!frame) return 0;
    lua_createtable(call->L, 0, (int)frame->count);
    for (size_t j = 0; j < frame->count; j++) {
        push_element(call->L, frame->columns[j], row);
        lua_setfield(call->L, -2, frame->names->items[j]);
    }
    return 1;
}

static int one_column(Call *call) {
    const size_t j = find_one(call, column_side(call), "j");
    if (failed(call->task)) return 0;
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
        {"rows", "x: frame|matrix, indexes: vector", .body = some_rows},
        {"columns", "x: frame|matrix, names: vector, ...", .body = some_columns},
        {"row", "x: frame|matrix, i: count|string", .body = one_row},
        {"column", "x: frame|matrix, j: count|string", .body = one_column},
        {0}};
    define_functions(L, functions);
}
