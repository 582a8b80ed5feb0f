#include "cli/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output_file.h"
#include "base/progress.h"
#include "bind/builtin.h"
#include "bind/call.h"
#include "cli/console.h"
#include "syntax/lexer.h"

/* Both streams go to one file, which keeps their order and also catches child processes. */
static struct {
    const char *page;
    int capture, real_output, real_errors;
    off_t taken;
    char error[1 << 14]; /* empty unless the script has failed */
} report;

static bool may_replace(Task *task, const char *page, const char *script) {
    struct stat old, source;
    const bool is_named = strcmp(script, "-") != 0;
    if (is_named ? stat(script, &source) || access(script, R_OK) : fstat(STDIN_FILENO, &source))
        return fail(task, "cannot open %s: %s", script, strerror(errno));
    const bool is_script = !stat(page, &old) && S_ISREG(old.st_mode) &&
                           old.st_dev == source.st_dev && old.st_ino == source.st_ino;
    const char *extension = strrchr(page, '.');
    if (is_script || (extension && strcasecmp(extension, ".lua") == 0))
        return fail(task,
                    "'%s' is a script, and the report would replace it; the page comes "
                    "first: --report out.html script.lua",
                    page);
    /* A trial, so that a wrong path is known before a long run. */
    return output_open(task, page);
}

static void keep_error(const char *message) {
    snprintf(report.error, sizeof report.error, "%s", *message ? message : "error");
}

static bool start_capture(Task *task) {
    report.capture = memfd_create("report", MFD_CLOEXEC);
    report.real_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    report.real_errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (report.capture < 0 || report.real_output < 0 || report.real_errors < 0)
        return fail(task, "cannot capture the output: %s", strerror(errno));
    dup2(report.capture, STDOUT_FILENO);
    dup2(report.capture, STDERR_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    progress_set_display(NULL);
    divert_errors(keep_error);
    return true;
}

static void stop_capture(void) {
    fflush(stdout);
    dup2(report.real_output, STDOUT_FILENO);
    dup2(report.real_errors, STDERR_FILENO);
    divert_errors(NULL);
}

static void push_new_output(lua_State *L) {
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    fflush(stdout);
    for (ssize_t count; (count = pread(report.capture, luaL_prepbuffsize(&text, BUFSIZ), BUFSIZ,
                                       report.taken)) > 0;
         report.taken += count)
        luaL_addsize(&text, (size_t)count);
    luaL_pushresult(&text);
}

void report_statement(lua_State *L, Span before, Span statement) {
    push_builtin_field(L, "report.page", "add");
    push_new_output(L);
    push_span(L, before);
    push_span(L, statement);
    lua_call(L, 3, 0);
}

static const char *token_style(const Lexer *lexer) {
    if (lexer->kind == TOKEN_NUMBER || lexer->kind == TOKEN_CONSTANT) return "constant";
    if (lexer->kind == TOKEN_STRING) return "string";
    if (lexer->kind >= TOKEN_AND) return "keyword";
    return lexer->kind == TOKEN_NAME && starts_arguments(lexer_peek(lexer)) ? "call" : "plain";
}

/* each_token(text, fn) calls fn(style, first, last). Between tokens lie blanks and comments. */
static int each_token(lua_State *L) {
    const Span text = to_span(L, 1);
    for (Lexer lexer = lexer_start(text); lexer.kind != TOKEN_NONE; lexer_next(&lexer)) {
        lua_pushvalue(L, 2);
        lua_pushstring(L, token_style(&lexer));
        lua_pushinteger(L, lexer.token.start - text.start + 1);
        lua_pushinteger(L, lexer.token.end - text.start);
        lua_call(L, 3, 0);
    }
    return 0;
}

/* os.exit, which must not lose the page. */
static int exit_with_report(lua_State *L) {
    const int status = lua_isboolean(L, 1) ? !lua_toboolean(L, 1) : (int)luaL_optinteger(L, 1, 0);
    exit(report_end(L, true) ? status : EXIT_FAILURE);
}

bool report_begin(lua_State *L, const char *page, const char *script) {
    static const luaL_Reg host[] = {{"each_token", each_token}, {"exit", exit_with_report}, {0}};
    push_builtin_field(L, "report.page", "begin");
    luaL_newlib(L, host);
    lua_pushstring(L, script);
    lua_pushliteral(L, TENFOLD_VERSION);
    lua_call(L, 3, 0);

    Task task;
    task_begin(&task);
    report.page = page;
    if (!may_replace(&task, page, script) || !start_capture(&task))
        print_error("tenfold: ", task.message);
    task_end(&task);
    return !failed(&task);
}

bool report_end(lua_State *L, bool script_succeeded) {
    stop_capture();
    push_builtin_field(L, "report.page", "write");
    lua_pushstring(L, report.page);
    push_new_output(L);
    lua_pushstring(L, script_succeeded ? NULL : report.error);
    const bool written = check_status(L, lua_pcall(L, 3, 0, 0));
    if (!script_succeeded) print_error("", report.error);
    return written && script_succeeded;
}
