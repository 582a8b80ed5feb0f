/* The loop itself. What a line means, and how a value is shown, is for lib/prompt to say. */
#include "cli/prompt.h"

#include <lauxlib.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "bind/builtin.h"
#include "bind/runtime.h"
#include "cli/console.h"
#include "cli/line_editor.h"
#include "cli/run.h"

/* The stack of a turn. QUEUE holds the pasted lines that have not run yet, or nil. */
enum { QUEUE = 1, STATEMENT };

typedef enum { TURN_DONE, TURN_FAILED, TURN_UNFINISHED, TURN_LAST } Outcome;

static int load_top(lua_State *L, TranslationMode mode) {
    const Source source = {to_span(L, -1), "=stdin", "t", mode};
    const int status = load_source(L, &source);
    lua_remove(L, -2);
    return status;
}

static bool is_unfinished(lua_State *L, int status) {
    static const char ending[] = "<eof>";
    if (status != LUA_ERRSYNTAX) return false;
    const Span message = to_span(L, -1);
    return span_length(message) >= strlen(ending) &&
           strcmp(message.end - strlen(ending), ending) == 0;
}

/* Loads the text on top of the stack as an expression if it is one, and else as statements. An
 * expression that is only unfinished, such as "1 +", counts as one. */
static int load_input(lua_State *L) {
    lua_pushliteral(L, "return ");
    lua_pushvalue(L, -2);
    lua_concat(L, 2);
    const int status = load_top(L, TRANSLATE_CHUNK);
    if (status == LUA_OK || is_unfinished(L, status)) return status;
    lua_pushvalue(L, -2);
    const int statement_status = load_top(L, TRANSLATE_SCRIPT);
    if (statement_status == LUA_OK || is_unfinished(L, statement_status)) return statement_status;
    push_builtin_field(L, "prompt.input", "likelier_error");
    lua_insert(L, -3);
    lua_call(L, 2, 1);
    return statement_status;
}

static int evaluate_and_print(lua_State *L) {
    lua_call(L, 0, LUA_MULTRET);
    luaL_checkstack(L, LUA_MINSTACK, "too many results to print");
    if (lua_gettop(L) == 0 || is_silent(L, 1)) return 0;
    push_builtin_field(L, "prompt.display", "format");
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    print_value(L, 1);
    return 0;
}

/* Calls that function of lib/prompt/input.lua on the text. */
static const char *consult(lua_State *L, const char *function, int text) {
    push_builtin_field(L, "prompt.input", function);
    lua_pushvalue(L, text);
    lua_call(L, 1, 1);
    return lua_tostring(L, -1);
}

/* Some memory is kept from the user's code, so that if that takes all the rest, the prompt can
 * still read the line that frees it. */
static bool call_with_reserve(lua_State *L) {
    size_t bytes = 1 << 20;
    void *reserve = NULL;
    while (bytes && !(reserve = memory_acquire(bytes))) bytes /= 2;
    const bool succeeded = call_user_code(L, 1, 0);
    memory_release(reserve, bytes);
    return succeeded;
}

static Outcome run_statement(lua_State *L, bool is_final) {
    const char *refusal = consult(L, "refusal", STATEMENT);
    int status = LUA_ERRSYNTAX;
    if (!refusal) {
        consult(L, "code", STATEMENT);
        status = load_input(L);
        if (!is_final && is_unfinished(L, status)) return TURN_UNFINISHED;
    }
    editor_remember(lua_tostring(L, STATEMENT));
    if (!check_status(L, status)) return TURN_FAILED;
    lua_pushcfunction(L, evaluate_and_print);
    lua_insert(L, -2);
    if (!call_with_reserve(L)) return TURN_FAILED;
    fflush(stdout);
    const char *note = consult(L, "note", STATEMENT);
    if (note) fprintf(stderr, "%s\n", note);
    return TURN_DONE;
}

/* Moves the first line of the queue, or all of it, to the end of the statement. */
static void take_queued_line(lua_State *L, bool continues) {
    consult(L, "must_run_whole", QUEUE);
    const bool takes_all = !continues && lua_toboolean(L, -1);
    const Span queue = to_span(L, QUEUE), line = takes_all ? queue : line_text(queue, 1);
    const Span rest = {takes_all ? queue.end : line_text(queue, 2).start, queue.end};
    lua_settop(L, STATEMENT);
    lua_pushstring(L, continues ? "\n" : "");
    push_span(L, line);
    lua_concat(L, 3);
    if (span_length(rest))
        push_span(L, rest);
    else
        lua_pushnil(L);
    lua_replace(L, QUEUE);
}

/* Reads and runs one statement. */
static Outcome take_turn(lua_State *L) {
    lua_settop(L, QUEUE);
    lua_pushliteral(L, "");
    for (bool continues = false;; continues = true) {
        if (lua_isnil(L, QUEUE)) {
            const Input input =
                editor_read(L, continues ? ">> " : "> ", lua_tostring(L, STATEMENT));
            if (input == INPUT_CANCELLED) return TURN_FAILED;
            if (input == INPUT_ENDED) return continues ? run_statement(L, true) : TURN_LAST;
            lua_replace(L, QUEUE);
        }
        take_queued_line(L, continues);
        const Outcome outcome = run_statement(L, false);
        if (outcome != TURN_UNFINISHED) return outcome;
    }
}

/* A failure drops the rest of a paste, which was written on the assumption of success. */
static int take_turns(lua_State *L) {
    lua_pushnil(L);
    for (Outcome outcome; (outcome = take_turn(L)) != TURN_LAST;) {
        if (outcome == TURN_DONE || lua_isnil(L, QUEUE)) continue;
        fputs("note: the rest of the pasted text was not run\n", stderr);
        lua_pushnil(L);
        lua_replace(L, QUEUE);
    }
    return 0;
}

void run_prompt(lua_State *L) {
    if (isatty(STDIN_FILENO))
        puts("Tenfold " TENFOLD_VERSION ". Type help() for the manual, or Ctrl-D to leave.");
    editor_start(L);
    do lua_pushcfunction(L, take_turns);
    while (!check_status(L, lua_pcall(L, 0, 0, 0)));
}
