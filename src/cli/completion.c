#include "cli/completion.h"

#include <stdio.h>
#include <string.h>

#include <readline/readline.h>

#include "bind/builtin.h"

static lua_State *state;
static const char *earlier_lines = "";

/* Leaves the word that ends at the cursor, and its completions; nil for those of a file name. */
static int ask_lua(lua_State *L) {
    push_builtin(L, "prompt.complete");
    lua_pushstring(L, earlier_lines);
    lua_pushlstring(L, rl_line_buffer, (size_t)rl_point);
    lua_concat(L, 2);
    lua_pushstring(L, rl_line_buffer + rl_point);
    lua_call(L, 2, 2);
    return 2;
}

/* Readline frees what this returns. */
static char *next_match(const char *word, int index) {
    (void)word;
    char *match =
        lua_rawgeti(state, -1, index + 1) == LUA_TSTRING ? strdup(lua_tostring(state, -1)) : NULL;
    lua_pop(state, 1);
    return match;
}

/* Readline finds the word by its own rules, so this gives it a rule that finds Lua's: the word
 * starts after the character that stands before it. */
static char *word_breaks(void) {
    static char before_word[2];
    const size_t length = lua_rawlen(state, -2), point = (size_t)rl_point;
    *before_word = length < point ? rl_line_buffer[point - length - 1] : '\n';
    return before_word;
}

static char **find_matches(const char *word, int start, int end) {
    (void)start, (void)end;
    rl_attempted_completion_over = lua_istable(state, -1);
    rl_completion_append_character = '\0';
    return rl_attempted_completion_over ? rl_completion_matches(word, next_match) : NULL;
}

/* At the start of a line, Tab indents. */
static int on_tab(int count, int key) {
    if (strspn(rl_line_buffer, " \t") >= (size_t)rl_point) return rl_insert(count, key);
    const int top = lua_gettop(state);
    lua_pushcfunction(state, ask_lua);
    if (lua_pcall(state, 0, 2, 0) == LUA_OK) rl_complete_internal('!');
    lua_settop(state, top);
    return 0;
}

void completion_start(lua_State *L) {
    state = L;
    rl_completion_word_break_hook = word_breaks;
    rl_attempted_completion_function = find_matches;
    rl_basic_quote_characters = "";
    rl_bind_key('\t', on_tab);
}

void completion_continues(const char *pending) {
    earlier_lines = pending;
}
