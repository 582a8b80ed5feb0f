/* Loading code in Tenfold's syntax. Like Lua's own loaders, each of these pushes one value, which
 * is a message unless the status is LUA_OK. They may also raise a memory error. */
#pragma once

#include <lua.h>

#include "syntax/translate.h"

typedef struct Source {
    Span text;           /* followed by a zero byte */
    const char *name;    /* as for lua_load() */
    const char *allowed; /* its `mode`: "b", "t", or NULL for both */
    TranslationMode mode;
} Source;

/* Pushes the compiled function. */
int load_source(lua_State *L, const Source *source);

/* Pushes the plain Lua, once Lua has accepted it. */
int push_translation(lua_State *L, const Source *source);

/* Reads a file, or stdin for NULL, into the text and name of `source`, which last as long as the
 * pushed value. A byte-order mark and a first line that starts with # are left out. */
int read_source(lua_State *L, const char *path, Source *source);

static inline Span to_span(lua_State *L, int slot) {
    size_t length;
    const char *text = lua_tolstring(L, slot, &length);
    return (Span){text, text + length};
}

static inline void push_span(lua_State *L, Span span) {
    lua_pushlstring(L, span.start, span_length(span));
}
