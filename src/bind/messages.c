#include "bind/messages.h"

#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "bind/builtin.h"
#include "bind/call.h"
#include "bind/library.h"
#include "bind/object.h"

/* Pushes "file:line: <kind>function: text". Frames of C and of lib/ are passed over, and the
 * function named is the outermost of ours among them. */
static const char *push_message(lua_State *L, const char *kind, const char *text) {
    luaL_checkstack(L, 4, NULL);
    const char *name = NULL;
    lua_Debug frame;
    int level = 0;
    for (; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Slf", &frame);
        const Function *function = to_function(L, -1);
        lua_pop(L, 1);
        if (function && function->signature) name = function->name;
        if (*frame.what != 'C' && !is_builtin_source(frame.source)) break;
    }
    luaL_where(L, level);
    lua_pushfstring(L, "%s%s%s%s", kind, name ? name : "", name ? ": " : "", text);
    lua_concat(L, 2);
    return lua_tostring(L, -1);
}

int raise_error(lua_State *L, const char *message) {
    push_message(L, "", message);
    return lua_error(L);
}

static void show_warning(lua_State *L, const char *text) {
    fflush(stdout);
    fprintf(stderr, "%s\n", push_message(L, "warning: ", text));
    lua_pop(L, 1);
}

void show_warnings(lua_State *L, const Task *task) {
    for (const Warning *item = task->warnings; item; item = item->next) show_warning(L, item->text);
}

const char *describe_value(Task *task, lua_State *L, int slot) {
    if (lua_isnoneornil(L, slot)) return "nil";
    const char *name = class_name(L, slot);
    if (!name) name = luaL_typename(L, slot);
    const char *text = text_format(task, "%s %s", strchr("aeio", *name) ? "an" : "a", name);
    return text ? text : "";
}

static int core_fail(lua_State *L) {
    return raise_error(L, luaL_checkstring(L, 1));
}

static int core_warn(lua_State *L) {
    const Call *call = current_call();
    if (!call || !call->task->quiet) show_warning(L, luaL_checkstring(L, 1));
    return 0;
}

void open_messages(lua_State *L) {
    static const luaL_Reg functions[] = {{"fail", core_fail}, {"warn", core_warn}, {0}};
    push_builtin(L, "core");
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}
