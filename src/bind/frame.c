/* The frame class, and frame(). */
#include "bind/frame.h"

#include <string.h>

#include "bind/convert.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/written_order.h"
#include "frame/builder.h"
#include "frame/matrices.h"

/* The value for a new column. A lone number or string has one element. */
static Column *to_new_column(Task *task, lua_State *L, int slot, const char *name) {
    const Matrix *matrix = to_object(L, slot, &matrix_class);
    if (matrix && matrix->columns == 1) return matrix_column(task, matrix, 0);
    Column *column = to_column(task, L, slot);
    if (failed(task))
        fail_within(task, "column '%s'", name);
    else if (!column)
        fail(task, "column '%s' must be a vector, not %s%s", name, describe_value(task, L, slot),
             lua_isboolean(L, slot) ? LONE_BOOLEAN_HINT : "");
    return column;
}

static Frame *self(Call *call) {
    return operand_of_class(call, &frame_class);
}

static const char *to_name(lua_State *L, int slot) {
    size_t length;
    const char *name = lua_type(L, slot) == LUA_TSTRING ? lua_tolstring(L, slot, &length) : NULL;
    return name && strlen(name) == length ? name : NULL;
}

static const char *key_name(Call *call) {
    const char *name = to_name(call->L, 2);
    if (!name)
        fail(call->task,
             "a frame is indexed by a column's name, not by %s (see rows, columns and subset)%s",
             describe_value(call->task, call->L, 2),
             lua_isboolean(call->L, 2) ? LONE_BOOLEAN_HINT : "");
    return name;
}

static int refuse_index(Call *call) {
    const Frame *frame = self(call);
    const char *name = frame ? key_name(call) : NULL;
    if (name) frame_require(call->task, frame, name);
    return 0;
}

/* The frame's user value keeps its views by name, so that d.x[i] in a loop allocates nothing. */
static int get_column(lua_State *L) {
    static const Function refusal = {.body = refuse_index};
    const Frame *frame = to_object(L, 1, &frame_class);
    const char *name = to_name(L, 2);
    const Column *column = frame && name ? frame_find(frame, name) : NULL;
    if (!column) return run_function(L, &refusal);
    if (lua_getiuservalue(L, 1, 1) != LUA_TTABLE) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, 1, 1);
    }
    lua_pushvalue(L, 2);
    lua_rawget(L, -2);
    if (to_object(L, -1, &vector_class) == column) return 1;
    push_vector(L, column);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
    return 1;
}

static int set_column(Call *call) {
    lua_State *L = call->L;
    Task *task = call->task;
    Frame *frame = self(call);
    const char *name = frame ? key_name(call) : NULL;
    if (!name) return 0;
    Column *column = NULL;
    if (lua_isnoneornil(L, 3))
        frame_require(task, frame, name);
    else if ((column = to_new_column(task, L, 3, name)))
        column = lua_isstring(L, 3) && (frame->count || frame->rows)
                     ? column_filled(task, column, frame->rows)
                     : unnamed_snapshot(task, column);
    if (failed(task) || !frame_set(task, frame, name, column)) return 0;
    lua_pushnil(L);
    lua_setiuservalue(L, 1, 1);
    return 0;
}

static int count_rows(Call *call) {
    const Frame *frame = self(call);
    return frame ? push_number(call->L, (double)frame->rows) : 0;
}

/* Walks a list of the names as they were at the start, so the loop may remove or add columns. */
static int next_column(lua_State *L) {
    const int names = lua_upvalueindex(1), place = lua_upvalueindex(2);
    const Frame *frame = to_object(L, 1, &frame_class);
    luaL_argexpected(L, frame && lua_istable(L, names), 1, "frame");
    for (lua_Integer j = lua_tointeger(L, place); lua_rawgeti(L, names, j) == LUA_TSTRING; j++) {
        const Column *column = frame_find(frame, lua_tostring(L, -1));
        lua_pushinteger(L, j + 1);
        lua_replace(L, place);
        if (column) return 1 + push_vector(L, column);
        lua_pop(L, 1);
    }
    return 0;
}

static int iterate_columns(Call *call) {
    const Frame *frame = self(call);
    if (!frame || !hold(call->task, frame->names)) return 0;
    push_string_list(call->L, frame->names);
    lua_pushinteger(call->L, 1);
    lua_pushcclosure(call->L, next_column, 2);
    lua_pushvalue(call->L, 1);
    return 2;
}

const Class frame_class = {
    .name = "frame",
    .printer = "print.frame",
    .metamethods = (const Function[]){{"__newindex", .body = set_column},
                                      {"__len", .body = count_rows},
                                      {"__pairs", .body = iterate_columns},
                                      {0}},
    .fast_metamethods = (const luaL_Reg[]){{"__index", get_column}, {0}},
};

/* The first piece with a length sets the number of rows, and the first with names names them. */
static void fit_rows(FrameBuilder *builder, size_t rows, const Names *row_names) {
    if (builder->rows == NOT_FOUND) builder->rows = rows;
    if (!builder->row_names) builder->row_names = row_names;
}

static bool add_whole(Call *call, FrameBuilder *builder, int slot) {
    Task *task = call->task;
    const Matrix *matrix = to_object(call->L, slot, &matrix_class);
    const Frame *frame =
        matrix ? matrix_as_frame(task, matrix) : to_object(call->L, slot, &frame_class);
    if (!frame)
        return fail(task, "argument %d is %s; give each column a name, as in x={1, 2, 3}", slot,
                    describe_value(task, call->L, slot));
    if (frame->count) fit_rows(builder, frame->rows, frame->row_names);
    for (Tag tag = 0; frame->count && !builder->tags && tag < TAG_COUNT; tag++)
        if (frame->tags[tag]) builder->tags = frame->tags;
    for (size_t j = 0; j < frame->count; j++)
        builder_add(task, builder, frame->names->items[j], frame->columns[j]);
    return !failed(task);
}

static bool add_named(Call *call, FrameBuilder *builder) {
    Task *task = call->task;
    const Names *names = other_names(call);
    if (!names) return false;
    Column **columns = NEW(task, Column *, names->count);
    bool *is_lone = NEW(task, bool, names->count);
    for (size_t j = 0; j < names->count && !failed(task); j++) {
        lua_getfield(call->L, call->named_slot, names->items[j]);
        columns[j] = to_new_column(task, call->L, -1, names->items[j]);
        is_lone[j] = lua_isstring(call->L, -1);
        if (columns[j] && !is_lone[j]) fit_rows(builder, columns[j]->length, columns[j]->names);
        lua_pop(call->L, 1);
    }
    fit_rows(builder, names->count ? 1 : 0, NULL);
    for (size_t j = 0; j < names->count && !failed(task); j++)
        builder_add(task, builder, names->items[j],
                    is_lone[j] ? column_filled(task, columns[j], builder->rows) : columns[j]);
    return !failed(task);
}

Frame *frame_of_named_arguments(Call *call) {
    FrameBuilder builder = {.rows = NOT_FOUND};
    return add_named(call, &builder) ? builder_finish(call->task, &builder) : NULL;
}

Frame *frame_of_arguments(Call *call) {
    FrameBuilder builder = {.rows = NOT_FOUND};
    for (int i = 0; i < call->rest_count; i++)
        if (!add_whole(call, &builder, call->rest_slot + i)) return NULL;
    return add_named(call, &builder) ? builder_finish(call->task, &builder) : NULL;
}

static int make_frame(Call *call) {
    return push_frame(call->L, frame_of_arguments(call));
}

void open_frames(lua_State *L) {
    static const Function functions[] = {{"frame", "..., **", .body = make_frame}, {0}};
    define_functions(L, functions);
}
