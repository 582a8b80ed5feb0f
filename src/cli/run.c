#include "cli/run.h"

#include <lauxlib.h>
#include <stdio.h>
#include <unistd.h>

#include "base/progress.h"
#include "bind/builtin.h"
#include "bind/runtime.h"
#include "cli/console.h"
#include "cli/interrupt.h"

bool check_status(lua_State *L, int status) {
    if (status == LUA_OK) return true;
    const char *message = lua_tostring(L, -1);
    print_error(status == LUA_ERRFILE || status == LUA_ERRMEM ? "tenfold: " : "",
                message ? message : "unknown error");
    lua_pop(L, 1);
    return false;
}

int explain_error(lua_State *L) {
    if (interrupt_requested() && lua_isstring(L, 1)) return 1;
    push_builtin_field(L, "errors", "explain");
    lua_pushvalue(L, 1);
    if (lua_pcall(L, 1, 1, 0) != LUA_OK) lua_settop(L, 1);
    return 1;
}

bool call_user_code(lua_State *L, int arguments, int results) {
    const int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, explain_error);
    lua_insert(L, handler);
    interrupts_begin(L);
    const int status = lua_pcall(L, arguments, results, handler);
    if (interrupt_requested() && isatty(STDERR_FILENO)) fputc('\n', stderr); /* after the ^C */
    interrupts_end(L);
    lua_remove(L, handler);
    return check_status(L, status);
}

static void echo_lines(Span text, const char *first_mark, const char *later_mark) {
    for (const char *mark = first_mark; text.start < text.end; mark = later_mark) {
        const Span line = line_text(text, 1);
        printf("%s%.*s\n", span_length(line) ? mark : "", span_width(line), line.start);
        text.start = line_text(text, 2).start;
    }
}

static Span without_last_blanks(Span text) {
    while (text.start < text.end && strchr(" \t", text.end[-1])) text.end--;
    return text;
}

void echo_statement(lua_State *L, Span before, Span statement) {
    (void)L;
    before = without_last_blanks(before);
    if (is_line_break(*before.start)) before.start = line_text(before, 2).start;
    echo_lines(before, "> ", "> ");
    echo_lines(without_last_blanks(statement), "> ", "+ ");
    fflush(stdout);
}

typedef struct Steps {
    Span text;
    const char *seen;
    Observer *observer;
} Steps;

/* A statement that a `goto` runs again is observed once. */
static void observe(lua_State *L, Steps *steps, Span statement) {
    if (statement.start < steps->seen) return;
    const Span before = {steps->seen, statement.start};
    steps->seen = statement.end;
    steps->observer(L, before, statement);
}

static int reach_statement(lua_State *L) {
    Steps *steps = lua_touserdata(L, lua_upvalueindex(1));
    const size_t start = (size_t)luaL_checkinteger(L, 1), end = (size_t)luaL_checkinteger(L, 2);
    if (steps->observer && start <= end && end <= span_length(steps->text))
        observe(L, steps, (Span){steps->text.start + start, steps->text.start + end});
    return 0;
}

/* Leaves the result on the stack, since the script could keep the step function or drop it. */
static Steps *push_steps(lua_State *L, Span text, Observer *observer) {
    Steps *steps = lua_newuserdatauv(L, sizeof *steps, 0);
    *steps = (Steps){text, text.start, observer};
    lua_pushvalue(L, -1);
    lua_pushcclosure(L, reach_statement, 1);
    set_step_function(L);
    return steps;
}

bool run_script(lua_State *L, Source source, int arguments, Observer *observer) {
    const int base = lua_gettop(L) - arguments;
    source.mode = observer ? TRANSLATE_STEPS : TRANSLATE_SCRIPT;
    Steps *steps = push_steps(L, source.text, observer);
    bool succeeded = check_status(L, load_source(L, &source));
    if (succeeded) {
        lua_rotate(L, base + 1, 2);
        succeeded = call_user_code(L, arguments, 0);
    }
    if (succeeded && observer) observe(L, steps, (Span){source.text.end, source.text.end});
    steps->observer = NULL;
    lua_settop(L, base);
    return succeeded;
}
