#include "bind/object.h"

#include "base/memory.h"
#include "bind/builtin.h"
#include "bind/library.h"
#include "bind/messages.h"

typedef struct Box {
    const void *mark; /* &box_mark, which no other userdata starts with */
    const Class *class;
    void *object; /* NULL once finalised */
} Box;

static const char box_mark = 0;

enum { LEAST_GARBAGE = 8 << 20 };

static Box *to_box(lua_State *L, int slot) {
    Box *box = lua_touserdata(L, slot);
    return box && lua_rawlen(L, slot) == sizeof *box && box->mark == &box_mark ? box : NULL;
}

void *to_object(lua_State *L, int slot, const Class *class) {
    const Box *box = to_box(L, slot);
    return box && box->class == class ? box->object : NULL;
}

void *to_any_object(lua_State *L, int slot) {
    const Box *box = to_box(L, slot);
    return box ? box->object : NULL;
}

const char *class_name(lua_State *L, int slot) {
    const Box *box = to_box(L, slot);
    if (box) return box->object ? box->class->name : NULL;
    if (!lua_istable(L, slot) || !lua_getmetatable(L, slot)) return NULL;
    push_builtin_field(L, "core", "class_names");
    lua_insert(L, -2);
    lua_rawget(L, -2);
    const char *name = lua_tostring(L, -1);
    lua_pop(L, 2);
    return name;
}

static int finalize_box(lua_State *L) {
    Box *box = to_box(L, 1);
    if (!box) return 0;
    void *object = box->object;
    box->object = NULL;
    release(object);
    return 0;
}

static int box_to_string(lua_State *L) {
    const Box *box = to_box(L, 1);
    luaL_argexpected(L, box && box->object && box->class->printer, 1, "object");
    push_builtin_field(L, box->class->printer, "format");
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static void set_string(lua_State *L, const char *field, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, field);
}

static void push_metatable(lua_State *L, const Class *class) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, class) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    luaL_setfuncs(L, (const luaL_Reg[]){{"__gc", finalize_box}, {"__tostring", box_to_string}, {0}},
                  0);
    set_string(L, "__name", class->name);
    set_string(L, "__metatable", class->name);
    for (const Function *method = class->metamethods; method && method->name; method++) {
        push_function(L, method);
        lua_setfield(L, -2, method->name);
    }
    if (class->fast_metamethods) luaL_setfuncs(L, class->fast_metamethods, 0);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
}

int push_object(lua_State *L, const Class *class, const void *object) {
    if (!object) return 0;
    luaL_checkstack(L, 5, NULL);
    Box *box = lua_newuserdatauv(L, sizeof *box, 1);
    *box = (Box){.mark = &box_mark, .class = class};
    push_metatable(L, class);
    lua_setmetatable(L, -2);
    box->object = retain(object);
    return 1;
}

void collect_if_due(lua_State *L) {
    static size_t live; /* the least seen since the last collection */
    const size_t in_use = memory_in_use();
    live = min_size(live, in_use);
    if (in_use - live < max_size(LEAST_GARBAGE, live / 8)) return;
    /* A collection takes time in proportion to Lua's own heap, so a large one earns more slack. */
    if (lua_gc(L, LUA_GCISRUNNING) != 1 || (in_use - live) / 1024 < (size_t)lua_gc(L, LUA_GCCOUNT))
        return;
    lua_gc(L, LUA_GCCOLLECT);
    live = memory_in_use();
}

static int core_class_name(lua_State *L) {
    lua_pushstring(L, class_name(L, 1));
    return 1;
}

void open_objects(lua_State *L) {
    push_builtin(L, "core");
    lua_newtable(L);
    lua_setfield(L, -2, "class_names");
    lua_pushcfunction(L, core_class_name);
    lua_setfield(L, -2, "class_name");
    lua_pop(L, 1);
}

void *operand_of_class(Call *call, const Class *class) {
    void *object = to_object(call->L, 1, class);
    if (!object)
        fail(call->task, "a %s is needed, not %s", class->name,
             describe_value(call->task, call->L, 1));
    return object;
}
