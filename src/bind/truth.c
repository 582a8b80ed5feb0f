#include "bind/truth.h"

#include "base/progress.h"
#include "bind/messages.h"
#include "frame/builder.h"

static const Frame *read_points(Call *call, int slot, const char *name) {
    Task *task = call->task;
    const Frame *frame = to_object(call->L, slot, &frame_class);
    if (frame) return frame_snapshot(task, frame);
    const Column *column = to_column(task, call->L, slot);
    if (!column || column->kind != COLUMN_NUMBER) {
        fail(task, "'%s' must give numbers or a frame, not %s", name,
             column ? "text or booleans" : describe_value(task, call->L, slot));
        return NULL;
    }
    FrameBuilder builder = {.rows = column->length};
    builder_add(task, &builder, "x", column);
    return builder_finish(task, &builder);
}

static bool check_points(Task *task, const Frame *x, const char *name, const World *like) {
    if (x->rows == 0) return fail(task, "'%s' has no points", name);
    if (!like && frame_find(x, "y"))
        return fail(task, "'%s' has a column 'y', which is the name of the simulated response",
                    name);
    for (size_t j = 0; like && j < like->x->count; j++)
        if (!frame_find(x, like->x->names->items[j]))
            return fail(task, "'%s' has no column '%s'", name, like->x->names->items[j]);
    for (size_t j = 0; j < x->count; j++)
        for (size_t i = 0; i < x->rows; i++)
            if (!isfinite(x->columns[j]->values[i]))
                return fail(task, "point %zu of '%s' is missing or infinite", i + 1, name);
    return true;
}

/* False, without failing, if the function cannot take all the points at once, as one that uses `if`
 * or math.sin cannot. */
static bool truth_at_once(Call *call, const World *world, double *truth) {
    lua_State *L = call->L;
    lua_pushvalue(L, arg_slot(call, "truth"));
    const int pushed = world->is_vector
                           ? push_vector(L, column_snapshot(call->task, frame_find(world->x, "x")))
                           : push_frame(L, frame_snapshot(call->task, world->x));
    if (!pushed || lua_pcall(L, 1, 1, 0) != LUA_OK) return false;
    const Column *column = to_column(call->task, L, -1);
    if (!column || column->kind == COLUMN_FACTOR || column->length != world->x->rows) return false;
    for (size_t i = 0; i < column->length; i++)
        if (!isfinite(truth[i] = column->values[i])) return false;
    return true;
}

static void push_point(lua_State *L, const World *world, size_t row) {
    if (world->is_vector) {
        lua_pushnumber(L, frame_find(world->x, "x")->values[row]);
        return;
    }
    lua_newtable(L);
    for (size_t j = 0; j < world->x->count; j++) {
        push_element(L, world->x->columns[j], row);
        lua_setfield(L, -2, world->x->names->items[j]);
    }
}

static bool truth_by_point(Call *call, const World *world, const char *name, double *truth) {
    lua_State *L = call->L;
    for (size_t i = 0; i < world->x->rows && keep_going(call->task); i++) {
        lua_pushvalue(L, arg_slot(call, "truth"));
        push_point(L, world, i);
        lua_call(L, 1, 1);
        const bool is_number = unwrap_element(L) == LUA_TNUMBER;
        if (!is_number || !isfinite(truth[i] = lua_tonumber(L, -1)))
            return fail(call->task,
                        "'truth' must give a finite number, but at point %zu of '%s' it gave %s",
                        i + 1, name,
                        !is_number        ? describe_value(call->task, L, -1)
                        : isnan(truth[i]) ? "NA"
                                          : "infinity");
        lua_pop(L, 1);
    }
    return !failed(call->task);
}

bool read_world(Call *call, int slot, const char *name, const World *like, World *world) {
    const int top = lua_gettop(call->L);
    world->is_vector = like ? like->is_vector : !to_object(call->L, slot, &frame_class);
    world->x = read_points(call, slot, name);
    if (!world->x || !check_points(call->task, world->x, name, like)) return false;
    double *truth = NEW(call->task, double, world->x->rows);
    world->truth = truth;
    const bool ok =
        truth && (truth_at_once(call, world, truth) || truth_by_point(call, world, name, truth));
    lua_settop(call->L, top);
    return ok;
}
