/* What the printers in lib/ need to know about text and the terminal. */
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text_width.h"
#include "bind/convert.h"
#include "bind/library.h"

enum { DEFAULT_COLUMNS = 80, DEFAULT_LINES = 24 };

static int text_width(Call *call) {
    size_t length;
    const char *text = luaL_checklstring(call->L, 1, &length);
    return push_number(call->L, (double)display_width(text, length));
}

/* Columns and lines; those of a standard terminal when the output goes elsewhere. */
static int terminal_size(Call *call) {
    struct winsize size;
    const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row;
    lua_pushinteger(call->L, known ? size.ws_col : DEFAULT_COLUMNS);
    lua_pushinteger(call->L, known ? size.ws_row : DEFAULT_LINES);
    return 2;
}

static int uses_colour(Call *call) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    lua_pushboolean(call->L, isatty(STDOUT_FILENO) && !(refusal && *refusal) && terminal &&
                                 strcmp(terminal, "dumb") != 0);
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
