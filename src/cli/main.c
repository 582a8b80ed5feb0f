#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/random.h"
#include "bind/builtin.h"
#include "bind/library.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/marking.h"
#include "cli/marking_worker.h"
#include "cli/options.h"
#include "cli/prompt.h"
#include "cli/report.h"
#include "cli/run.h"

/* As `lua` does: the script is arg[0], or the program is if there is none. */
static void set_arg(lua_State *L, const CommandLine *command) {
    const int origin = command->script < command->word_count ? command->script : 0;
    lua_newtable(L);
    for (int i = 0; i < command->word_count; i++) {
        lua_pushstring(L, command->words[i]);
        lua_rawseti(L, -2, i - origin);
    }
    lua_setglobal(L, "arg");
}

static void seed_generators(lua_State *L, int32_t seed) {
    random_seed(main_stream(), seed, SAMPLER_REJECTION);
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, seed);
    lua_call(L, 1, 0);
    lua_pop(L, 1);
}

static void prepare(lua_State *L, const CommandLine *command) {
    lua_gc(L, LUA_GCSTOP);
    if (command->threads) set_thread_count(command->threads);
    open_library(L);
    track_coroutines(L);
    set_arg(L, command);
    if (command->seeded) seed_generators(L, command->seed);
    lua_gc(L, LUA_GCRESTART);
}

static bool read_named_source(lua_State *L, const char *name, Source *source) {
    return check_status(L, read_source(L, strcmp(name, "-") == 0 ? NULL : name, source));
}

static bool run_file(lua_State *L, const CommandLine *command, Observer *observer) {
    const bool is_named = command->script < command->word_count;
    Source source = {0};
    if (!read_named_source(L, is_named ? command->words[command->script] : "-", &source))
        return false;
    const int arguments = is_named ? command->word_count - command->script - 1 : 0;
    luaL_checkstack(L, arguments + LUA_MINSTACK, "too many arguments");
    for (int i = 1; i <= arguments; i++) lua_pushstring(L, command->words[command->script + i]);
    return run_script(L, source, arguments, observer);
}

static bool run(lua_State *L, const CommandLine *command) {
    Observer *observer = command->echo ? echo_statement : NULL;
    const bool has_script = command->script < command->word_count;
    const bool is_bare = !has_script && !command->statement_count;
    const bool interactive = command->interactive || (is_bare && isatty(STDIN_FILENO));
    for (size_t i = 0; i < command->statement_count; i++) {
        const Source source = {.text = span_of(command->statements[i]), .name = "=(command line)"};
        if (!run_script(L, source, 0, observer)) return false;
    }
    if ((has_script || (is_bare && !interactive)) && !run_file(L, command, observer)) return false;
    if (interactive) run_prompt(L);
    return true;
}

static bool write_report(lua_State *L, const CommandLine *command) {
    return report_begin(L, command->operand, command->words[command->script]) &&
           report_end(L, run_file(L, command, report_statement));
}

static bool print_translation(lua_State *L, const char *name) {
    Source source = {0};
    if (!read_named_source(L, name, &source) || !check_status(L, push_translation(L, &source)))
        return false;
    fwrite(lua_tostring(L, -1), 1, lua_rawlen(L, -1), stdout);
    return true;
}

static bool write_man_pages(lua_State *L, const char *folder) {
    push_builtin_field(L, "help.man", "write");
    lua_pushstring(L, folder);
    lua_pushliteral(L, TENFOLD_VERSION);
    return call_user_code(L, 2, 0);
}

static bool act(lua_State *L, const CommandLine *command) {
    switch (command->action) {
    case ACTION_HELP:
        print_usage();
        return true;
    case ACTION_VERSION:
        puts("Tenfold " TENFOLD_VERSION " (" LUA_RELEASE ")");
        return true;
    case ACTION_TRANSLATE:
        return print_translation(L, command->operand);
    case ACTION_MAN:
        return write_man_pages(L, command->operand);
    case ACTION_REPORT:
        return write_report(L, command);
    case ACTION_CHECK:
        return command->marking.is_worker ? mark_one_answer(L, command) : mark_answers(L, command);
    default:
        return run(L, command);
    }
}

static int protected_main(lua_State *L) {
    const CommandLine *command = lua_touserdata(L, 1);
    prepare(L, command);
    lua_pushboolean(L, act(L, command));
    return 1;
}

static int run_in_lua(CommandLine *command) {
    lua_State *L = luaL_newstate();
    if (!L) {
        print_error("tenfold: ", "not enough memory");
        return EXIT_FAILURE;
    }
    lua_pushcfunction(L, protected_main);
    lua_pushlightuserdata(L, command);
    const bool succeeded = check_status(L, lua_pcall(L, 1, 1, 0)) && lua_toboolean(L, -1);
    lua_close(L);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    Task task;
    CommandLine command;
    int status = EXIT_USAGE;
    console_start();
    task_begin(&task);
    if (parse_command_line(&task, argc, argv, &command))
        status = run_in_lua(&command);
    else
        fprintf(stderr, "tenfold: %s; see tenfold --help\n", task.message);
    task_end(&task);
    return status;
}
