/* rbind, cbind and merge. */
#include "bind/convert.h"
#include "bind/frame.h"
#include "bind/library.h"
#include "bind/matrix_operators.h"
#include "bind/messages.h"
#include "bind/written_order.h"
#include "expr/join.h"
#include "expr/stack.h"

/* The arguments, positional and then named, copied to consecutive slots of the stack. */
typedef struct Pieces {
    int first;
    size_t count;
    const Names *names; /* of the last ones */
} Pieces;

static bool gather_pieces(Call *call, Pieces *pieces) {
    lua_State *L = call->L;
    const Names *names = other_names(call);
    if (!names) return false;
    *pieces = (Pieces){lua_gettop(L) + 1, (size_t)call->rest_count + names->count, names};
    luaL_checkstack(L, (int)pieces->count + LUA_MINSTACK, "too many arguments");
    for (int i = 0; i < call->rest_count; i++) lua_pushvalue(L, call->rest_slot + i);
    for (size_t i = 0; i < names->count; i++) lua_getfield(L, call->named_slot, names->items[i]);
    return pieces->count || fail(call->task, "there is nothing to combine");
}

/* NULL for a positional one. */
static const char *piece_name(const Pieces *pieces, size_t k) {
    const size_t positional = pieces->count - pieces->names->count;
    return k < positional ? NULL : pieces->names->items[k - positional];
}

static bool is_text(lua_State *L, int slot) {
    const Column *column = to_object(L, slot, &vector_class);
    if (!lua_istable(L, slot))
        return column ? column->levels != NULL : lua_type(L, slot) == LUA_TSTRING;
    const bool starts_with_text = lua_rawgeti(L, slot, 1) == LUA_TSTRING;
    lua_pop(L, 1);
    return starts_with_text;
}

static bool makes_frame(lua_State *L, const Pieces *pieces, Stacking stacking) {
    for (int slot = pieces->first; slot < pieces->first + (int)pieces->count; slot++)
        if (to_object(L, slot, &frame_class) || (stacking == SIDEWAYS && is_text(L, slot)))
            return true;
    return false;
}

/* A vector becomes one row or one column, under its argument's name. */
static const Matrix *piece_matrix(Call *call, const Pieces *pieces, size_t k, Stacking stacking) {
    Task *task = call->task;
    const int slot = pieces->first + (int)k;
    const Matrix *x = to_operand(call, slot);
    if (!x) fail_within(task, "argument %zu", k + 1);
    if (!x || to_object(call->L, slot, &matrix_class)) return x;
    const char *name = piece_name(pieces, k);
    Names *names = name ? names_new(task, &name, 1) : NULL;
    if (stacking == SIDEWAYS)
        return matrix_snapshot(task, &(Matrix){x->rows, 1, x->values, x->row_names, names});
    return matrix_snapshot(task, &(Matrix){1, x->rows, x->values, names, x->row_names});
}

static size_t breadth_of(const Matrix *x, Stacking stacking) {
    return stacking == SIDEWAYS ? x->rows : x->columns;
}

/* Stretches lone numbers to the breadth of the first other piece, which the rest must share. */
static bool fit_breadths(Call *call, const Pieces *pieces, const Matrix **parts,
                         Stacking stacking) {
    const bool sideways = stacking == SIDEWAYS;
    size_t model = 0;
    while (model + 1 < pieces->count &&
           lua_type(call->L, pieces->first + (int)model) == LUA_TNUMBER)
        model++;
    const size_t breadth = breadth_of(parts[model], stacking);
    for (size_t k = 0; k < pieces->count && !failed(call->task); k++) {
        const Matrix *x = parts[k];
        if (lua_type(call->L, pieces->first + (int)k) == LUA_TNUMBER)
            parts[k] = matrix_named(matrix_filled(call->task, x->values[0], sideways ? breadth : 1,
                                                  sideways ? 1 : breadth),
                                    x->row_names, x->column_names);
        else if (breadth_of(x, stacking) != breadth)
            fail(call->task, "argument %zu has %zu %s, but argument %zu has %zu", k + 1,
                 breadth_of(x, stacking), sideways ? "rows" : "columns", model + 1, breadth);
    }
    return !failed(call->task);
}

static int push_stacked_matrices(Call *call, const Pieces *pieces, Stacking stacking) {
    const Matrix **parts = NEW(call->task, const Matrix *, pieces->count);
    for (size_t k = 0; k < pieces->count && !failed(call->task); k++)
        parts[k] = piece_matrix(call, pieces, k, stacking);
    if (failed(call->task) || !fit_breadths(call, pieces, parts, stacking)) return 0;
    return push_matrix(call->L, stack_matrices(call->task, parts, pieces->count, stacking));
}

/* Named arguments are further rows. A frame with no columns adds nothing, so can start a loop. */
static int push_stacked_frames(Call *call, const Pieces *pieces) {
    Task *task = call->task;
    const size_t given = (size_t)call->rest_count;
    const Frame **parts = NEW(task, const Frame *, given + 1), *frame = NULL;
    size_t count = 0;
    for (size_t k = 0; parts && k < given + (pieces->names->count > 0); k++) {
        const int slot = pieces->first + (int)k;
        frame = k < given ? to_object(call->L, slot, &frame_class) : frame_of_named_arguments(call);
        if (!frame)
            return fail(
                task,
                "argument %zu is %s, but only frames and named values can be added to a frame",
                k + 1, describe_value(task, call->L, slot));
        if (frame->count) parts[count++] = frame;
    }
    if (!frame) return 0;
    return push_frame(call->L,
                      count ? stack_frames(task, parts, count) : frame_snapshot(task, frame));
}

static int bind_rows(Call *call) {
    Pieces pieces;
    if (!gather_pieces(call, &pieces)) return 0;
    if (makes_frame(call->L, &pieces, DOWNWARDS)) return push_stacked_frames(call, &pieces);
    return push_stacked_matrices(call, &pieces, DOWNWARDS);
}

static int bind_columns(Call *call) {
    Pieces pieces;
    if (!gather_pieces(call, &pieces)) return 0;
    if (makes_frame(call->L, &pieces, SIDEWAYS))
        return push_frame(call->L, frame_of_arguments(call));
    return push_stacked_matrices(call, &pieces, SIDEWAYS);
}

static const Names *shared_names(Task *task, const Frame *x, const Frame *y) {
    const char **items = NEW(task, const char *, x->count);
    size_t count = 0;
    for (size_t j = 0; items && j < x->count; j++)
        if (frame_find(y, x->names->items[j])) items[count++] = x->names->items[j];
    return items ? names_new(task, items, count) : NULL;
}

static int merge(Call *call) {
    Task *task = call->task;
    const bool all = arg_is(call, "all", "boolean") && arg_boolean(call, "all");
    JoinSide x = {arg_object(call, "x"), arg_object(call, "by"), all || arg_is(call, "all", "x")};
    JoinSide y = {arg_object(call, "y"), arg_object(call, "by_y"), all || arg_is(call, "all", "y")};
    if (y.keys && (!x.keys || x.keys->count != y.keys->count))
        return fail(task, "'by_y' needs a 'by' with as many names");
    if (!x.keys && !(x.keys = shared_names(task, x.frame, y.frame))) return 0;
    if (!y.keys) y.keys = x.keys;
    if (x.keys->count == 0)
        return fail(task,
                    "there is no column to match the frames by (name one with by= and by_y=)");
    return push_frame(call->L, join_frames(task, x, y));
}

void open_combining(lua_State *L) {
    static const Function functions[] = {
        {"rbind", "..., **", .body = bind_rows},
        {"cbind", "..., **", .body = bind_columns},
        {"merge",
         "x: frame, y: frame, by: strings?, *, by_y: strings?, all: boolean|'x'|'y' = false",
         .body = merge},
        {0}};
    define_functions(L, functions);
}
