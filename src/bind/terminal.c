/* What the printers in lib/ need to know about text and the terminal. */
#include <unistd.h>

#include "base/terminal.h"
#include "base/text_width.h"
#include "bind/convert.h"
#include "bind/library.h"

static int text_width(Call *call) {
    size_t length;
    const char *text = luaL_checklstring(call->L, 1, &length);
    return push_number(call->L, (double)display_width(text, length));
}

static int terminal_size(Call *call) {
    const Dimensions size = terminal_dimensions(STDOUT_FILENO);
    lua_pushinteger(call->L, (lua_Integer)size.columns);
    lua_pushinteger(call->L, (lua_Integer)size.lines);
    return 2;
}

static int uses_colour(Call *call) {
    lua_pushboolean(call->L, terminal_takes_colour(STDOUT_FILENO));
    return 1;
}

static int suggestion(Call *call) {
    const Names *names = to_names(call->task, call->L, 2);
    const char *name = luaL_checkstring(call->L, 1);
    lua_pushstring(call->L,
                   names ? did_you_mean(call->task, name, names->items, names->count) : "");
    return 1;
}

void open_terminal(lua_State *L) {
    static const Function functions[] = {{"display_width", .body = text_width},
                                         {"terminal_size", .body = terminal_size},
                                         {"uses_colour", .body = uses_colour},
                                         {"did_you_mean", .body = suggestion},
                                         {0}};
    define_core_functions(L, functions);
}
