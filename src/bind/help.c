/* help(), and what lib/ needs to show the manual and to complete a call. */
#include <string.h>

#include "base/embedded.h"
#include "base/markdown.h"
#include "bind/convert.h"
#include "bind/library.h"

static int markdown(Call *call) {
    const MarkdownOutput output = arg_is(call, "output", "html")  ? MARKDOWN_HTML
                                  : arg_is(call, "output", "man") ? MARKDOWN_MAN
                                                                  : MARKDOWN_TERMINAL;
    lua_pushstring(call->L, render_markdown(call->task, arg_text(call, "text"), output));
    return 1;
}

/* A table from each path under man/ to its text. */
static int manual_files(Call *call) {
    lua_newtable(call->L);
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (strncmp(file->path, "man/", strlen("man/")) != 0) continue;
        lua_pushlstring(call->L, file->text, file->size);
        lua_setfield(call->L, -2, file->path);
    }
    return 1;
}

/* The name and signature of a function of ours; nothing for any other value. */
static int declaration(Call *call) {
    const Function *function = to_function(call->L, 1);
    if (!function || !function->signature) return 0;
    lua_pushstring(call->L, function->name);
    lua_pushstring(call->L, function->signature);
    return 2;
}

void open_help(lua_State *L) {
    static const Function public[] = {{"help", "topic: any?", .module = "help.topics"}, {0}};
    static const Function private[] = {
        {"markdown", "text: string, output: 'terminal'|'html'|'man'", .body = markdown},
        {"manual_files", .body = manual_files},
        {"declaration", .body = declaration},
        {0}};
    define_functions(L, public);
    define_core_functions(L, private);
}
