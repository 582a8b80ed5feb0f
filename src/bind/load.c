#include "bind/load.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "bind/builtin.h"
#include "bind/call.h"

static int compile(lua_State *L, const Source *source, Span text) {
    return luaL_loadbufferx(L, text.start, span_length(text), source->name, source->allowed);
}

/* Pushes "name:", as Lua shortens the chunk's name in its messages. */
static const char *push_chunk_prefix(lua_State *L, const Source *source) {
    lua_Debug chunk;
    if (luaL_loadbuffer(L, "", 0, source->name) != LUA_OK) lua_error(L);
    lua_getinfo(L, ">S", &chunk);
    return lua_pushfstring(L, "%s:", chunk.short_src);
}

/* Returns the plain Lua, or nil if that is the text itself; or false and a message. */
static int translate_body(Call *call) {
    const Source *source = lua_touserdata(call->L, 1);
    Task *task = call->task;
    const Span text = translate_source(task, source->text, source->mode);
    if (task->failure == FAILURE_INPUT) {
        task->failure = FAILURE_NONE;
        lua_pushboolean(call->L, false);
        lua_pushstring(call->L, task->message);
        return 2;
    }
    if (failed(task) || text.start == source->text.start) return 0;
    push_span(call->L, text);
    return 1;
}

static int push_changed_text(lua_State *L, const Source *source) {
    static const Function translator = {.body = translate_body};
    push_function(L, &translator);
    lua_pushlightuserdata(L, (void *)source);
    lua_call(L, 1, 2);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        return LUA_OK;
    }
    push_chunk_prefix(L, source);
    lua_replace(L, -3);
    lua_concat(L, 2);
    return LUA_ERRSYNTAX;
}

/* Extends Lua's message, on top of the stack, if its line shows a habit from another language. */
static void add_hint(lua_State *L, const Source *source) {
    const char *message = lua_tostring(L, -1), *prefix = push_chunk_prefix(L, source);
    const size_t length = strlen(prefix);
    const size_t line = strncmp(message, prefix, length) ? 0 : strtoul(message + length, NULL, 10);
    lua_pop(L, 1);
    if (!line) return;
    push_builtin_field(L, "hints", "for_syntax");
    lua_pushstring(L, message + length);
    push_span(L, line_text(source->text, line));
    lua_call(L, 2, 1);
    lua_concat(L, 2);
}

/* Lua's parser goes first where it can, so that plain Lua pays nothing for the front end. */
static bool loads_unchanged(lua_State *L, const Source *source, int *status) {
    const bool is_binary = *source->text.start == *LUA_SIGNATURE;
    if (!is_binary && (source->mode != TRANSLATE_CHUNK || may_hold_formula(source->text)))
        return false;
    *status = compile(L, source, source->text);
    if (is_binary || *status != LUA_ERRSYNTAX) return true;
    lua_pop(L, 1);
    return false;
}

int load_source(lua_State *L, const Source *source) {
    int status;
    if (loads_unchanged(L, source, &status)) return status;
    status = push_changed_text(L, source);
    if (status != LUA_OK) return status;
    status = compile(L, source, lua_isnil(L, -1) ? source->text : to_span(L, -1));
    lua_remove(L, -2);
    if (status == LUA_ERRSYNTAX) add_hint(L, source);
    return status;
}

int push_translation(lua_State *L, const Source *source) {
    Source text = *source;
    text.allowed = "t";
    const int status = load_source(L, &text);
    if (status != LUA_OK) return status;
    lua_pop(L, 1);
    push_changed_text(L, source);
    if (!lua_isnil(L, -1)) return LUA_OK;
    lua_pop(L, 1);
    push_span(L, source->text);
    return LUA_OK;
}

static int read_stream(lua_State *L) {
    enum { BLOCK = 1 << 16 };
    FILE *file = lua_touserdata(L, 1);
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    for (size_t count = BLOCK; count == BLOCK;) {
        count = fread(luaL_prepbuffsize(&buffer, BLOCK), 1, BLOCK, file);
        luaL_addsize(&buffer, count);
    }
    luaL_pushresult(&buffer);
    return 1;
}

static int refuse_file(lua_State *L, const char *verb, const char *path, int cause) {
    lua_pushfstring(L, "cannot %s %s: %s", verb, path ? path : "stdin", strerror(cause));
    return LUA_ERRFILE;
}

static int push_contents(lua_State *L, const char *path) {
    FILE *file = path ? fopen(path, "rb") : stdin;
    if (!file) return refuse_file(L, "open", path, errno);
    lua_pushcfunction(L, read_stream);
    lua_pushlightuserdata(L, file);
    const int status = lua_pcall(L, 1, 1, 0), cause = ferror(file) ? errno : 0;
    if (path) fclose(file);
    if (!cause) return status;
    lua_pop(L, 1);
    return refuse_file(L, "read", path, cause);
}

/* The line break stays, to keep the lines' numbers, unless a binary chunk follows. */
static Span without_preamble(Span text) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(text.start, byte_order_mark, strlen(byte_order_mark)) == 0)
        text.start += strlen(byte_order_mark);
    if (*text.start != '#') return text;
    const char *end = memchr(text.start, '\n', span_length(text));
    text.start = end ? end + (end[1] == *LUA_SIGNATURE) : text.end;
    return text;
}

int read_source(lua_State *L, const char *path, Source *source) {
    const int status = push_contents(L, path);
    if (status != LUA_OK) return status;
    source->text = without_preamble(to_span(L, -1));
    source->name = lua_pushfstring(L, path ? "@%s" : "=stdin", path);
    lua_createtable(L, 2, 0);
    lua_insert(L, -3);
    lua_rawseti(L, -3, 2);
    lua_rawseti(L, -2, 1);
    return LUA_OK;
}
