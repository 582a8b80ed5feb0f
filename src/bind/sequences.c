/* Making vectors, and turning them back into Lua's tables. */
#include "expr/sequences.h"

#include "bind/builtin.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/vector.h"
#include "bind/written_order.h"
#include "expr/stack.h"
#include "frame/matrices.h"

static Column *to_part(Task *task, lua_State *L, int slot) {
    const Matrix *matrix = to_object(L, slot, &matrix_class);
    Column *part = matrix ? matrix_as_column(task, matrix) : to_elements(task, L, slot);
    if (!part)
        fail(task, "a vector holds numbers, booleans or text, not %s%s",
             describe_value(task, L, slot),
             lua_isnil(L, slot) ? " (write NA for a missing value)" : "");
    return part;
}

Column *join_rest(Call *call, const Column *first, const Column *last) {
    const Column **parts = NEW(call->task, const Column *, (size_t)call->rest_count + 2);
    if (!parts) return NULL;
    size_t count = 0;
    if (first) parts[count++] = first;
    for (int i = 0; i < call->rest_count; i++)
        if (!(parts[count++] = to_part(call->task, call->L, call->rest_slot + i))) return NULL;
    if (last) parts[count++] = last;
    return count == 1 ? column_snapshot(call->task, parts[0])
                      : join_columns(call->task, parts, count);
}

static int make_vector(Call *call) {
    const Names *names = other_names(call);
    if (!names) return 0;
    const Column *named = NULL;
    if (names->count && !(named = to_named_column(call->task, call->L, call->named_slot, names)))
        return 0;
    return push_vector(call->L, join_rest(call, NULL, named));
}

static double number_or_nan(const Call *call, const char *name) {
    return arg_given(call, name) ? arg_number(call, name) : NAN;
}

static int seq(Call *call) {
    const Sequence sequence = {number_or_nan(call, "from"), number_or_nan(call, "to"),
                               number_or_nan(call, "by"), number_or_nan(call, "length")};
    return push_vector(call->L, make_sequence(call->task, sequence));
}

static int rep(Call *call) {
    const Column *x = arg_elements(call, arg(call, "x"));
    const Column *times = arg_elements(call, arg(call, "times"));
    if (!x || !times) return 0;
    const size_t length = arg_given(call, "length") ? arg_count(call, "length") : NOT_FOUND;
    return push_vector(call->L,
                       repeat_column(call->task, x, arg_count(call, "each"), times, length));
}

static int push_list(lua_State *L, const Column *column) {
    lua_createtable(L, (int)column->length, 0);
    for (size_t i = 0; i < column->length; i++) {
        push_element(L, column, i);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int push_rows(lua_State *L, const Matrix *matrix) {
    lua_createtable(L, (int)matrix->rows, 0);
    for (size_t i = 0; i < matrix->rows; i++) {
        lua_createtable(L, (int)matrix->columns, 0);
        for (size_t j = 0; j < matrix->columns; j++) {
            push_number(L, AT(matrix_view(matrix), i, j));
            lua_rawseti(L, -2, (lua_Integer)j + 1);
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int push_columns(lua_State *L, const Frame *frame) {
    lua_createtable(L, 0, (int)frame->count);
    for (size_t j = 0; j < frame->count; j++) {
        push_list(L, frame->columns[j]);
        lua_setfield(L, -2, frame->names->items[j]);
    }
    push_string_list(L, frame->names);
    remember_written_order(L, -2, -1);
    lua_pop(L, 1);
    return 1;
}

static int totable(Call *call) {
    const void *x = arg_object(call, "x");
    if (arg_is(call, "x", "vector")) return push_list(call->L, x);
    if (arg_is(call, "x", "matrix")) return push_rows(call->L, x);
    /* Making tables may run the user's finalisers, which could change the frame. */
    const Frame *frame = frame_snapshot(call->task, x);
    return frame ? push_columns(call->L, frame) : 0;
}

static int vector_kind(Call *call) {
    static const char *const kinds[] = {
        [COLUMN_NUMBER] = "number", [COLUMN_BOOLEAN] = "boolean", [COLUMN_FACTOR] = "text"};
    const Column *x = arg_object(call, "x");
    lua_pushstring(call->L, kinds[x->kind]);
    return 1;
}

void open_sequences(lua_State *L) {
    static const Function functions[] = {
        {"vector", "..., **", .body = make_vector},
        {"seq", "from: number?, to: number?, by: number?, *, length: count?", .body = seq},
        {"rep", "x: vector|boolean, times: numbers = 1, *, each: count = 1, length: count?",
         .body = rep},
        {"totable", "x: vector|matrix|frame", .body = totable},
        {0}};
    static const Function core[] = {{"vector_kind", "x: vector", .body = vector_kind}, {0}};
    define_functions(L, functions);
    define_core_functions(L, core);
    push_builtin(L, "tenfold");
    lua_pushnumber(L, NAN);
    lua_setfield(L, -2, "NA");
    lua_pop(L, 1);
}
