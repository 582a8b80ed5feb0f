#include "cli/marking_worker.h"

#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/progress.h"
#include "bind/builtin.h"
#include "bind/call.h"
#include "bind/runtime.h"
#include "cli/limits.h"
#include "cli/run.h"

enum { DEFAULT_SECONDS = 10, DEFAULT_MEGABYTES = 1024, DEFAULT_SEED = 1 };

static Marking marking;
static FILE *records;

/* What an answer may read. */

static bool is_table_within(const char *real_path, const char *folder) {
    char real_folder[PATH_MAX];
    if (!realpath(folder, real_folder)) return false;
    const size_t length = strlen(real_folder) - (real_folder[1] == '\0');
    if (strncmp(real_path, real_folder, length) != 0 || real_path[length] != '/') return false;
    return !strstr(real_path + length, "/.") && !strcasestr(strrchr(real_path, '/'), ".lua");
}

static bool is_being_marked(const struct stat *file) {
    struct stat other;
    for (size_t i = 0; i < marking.file_count; i++)
        if (!stat(marking.files[i], &other) && other.st_dev == file->st_dev &&
            other.st_ino == file->st_ino)
            return true;
    return false;
}

/* may_read(path). The files of /proc, which would show this process's memory, have no size. */
static int may_read(lua_State *L) {
    char path[PATH_MAX], checks[PATH_MAX];
    struct stat file;
    snprintf(checks, sizeof checks, "%s", marking.files[0]);
    const bool is_data = realpath(luaL_checkstring(L, 1), path) && !stat(path, &file) &&
                         S_ISREG(file.st_mode) && file.st_size > 0 && !is_being_marked(&file);
    lua_pushboolean(L, is_data && (marking.data ? is_table_within(path, marking.data)
                                                : is_table_within(path, ".") ||
                                                      is_table_within(path, dirname(checks))));
    return 1;
}

/* Running code. */

/* load_script(path, step) returns the function, or nil and a message. step() is called before each
 * top-level statement, and after the last unless that is a `return`. */
static int load_script(lua_State *L) {
    Source source = {.allowed = "t", .mode = TRANSLATE_STEPS};
    lua_settop(L, 2);
    set_step_function(L);
    int status = read_source(L, luaL_checkstring(L, 1), &source);
    if (status == LUA_OK) status = load_source(L, &source);
    if (status != LUA_OK) {
        lua_pushnil(L);
        lua_insert(L, -2);
        return 2;
    }
    push_span(L, source.text);
    lua_pushliteral(L, "\ndo end");
    lua_concat(L, 2);
    source.text = to_span(L, -1);
    if (load_source(L, &source) != LUA_OK) lua_pop(L, 2);
    return 1;
}

/* attempt(fn) calls it under the limits. It returns true and the result; or false, a message, and
 * whether time ran out. */
static int attempt(lua_State *L) {
    lua_pushcfunction(L, explain_error);
    lua_pushvalue(L, 1);
    restart_clock(L);
    const int status = lua_pcall(L, 0, 1, -2);
    const bool timed_out = interrupt_requested();
    restart_clock(L);
    lua_pushboolean(L, status == LUA_OK);
    lua_insert(L, -2);
    lua_pushboolean(L, timed_out);
    return 3;
}

/* allow_memory(share), of the limit. */
static int allow_memory(lua_State *L) {
    limit_memory(luaL_checknumber(L, 1) * marking.megabytes);
    return 0;
}

/* set_globals(table): where formulas and expressions in strings find their names. */
static int set_globals(lua_State *L) {
    lua_settop(L, 1);
    lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    return 0;
}

/* send(record). It and the output are flushed, since the process may be killed at any time. */
static int send(lua_State *L) {
    size_t size;
    const char *record = luaL_checklstring(L, 1, &size);
    fwrite(record, 1, size, records);
    fflush(NULL);
    return 0;
}

static void push_host(lua_State *L, const CommandLine *command) {
    static const luaL_Reg functions[] = {{"may_read", may_read},
                                         {"load_script", load_script},
                                         {"attempt", attempt},
                                         {"allow_memory", allow_memory},
                                         {"set_globals", set_globals},
                                         {"send", send},
                                         {0}};
    luaL_newlib(L, functions);
    lua_pushinteger(L, command->seeded ? command->seed : DEFAULT_SEED);
    lua_setfield(L, -2, "seed");
    lua_pushnumber(L, marking.seconds);
    lua_setfield(L, -2, "seconds");
}

bool mark_one_answer(lua_State *L, const CommandLine *command) {
    marking = command->marking;
    if (marking.seconds == 0) marking.seconds = DEFAULT_SECONDS;
    if (marking.megabytes == 0) marking.megabytes = DEFAULT_MEGABYTES;
    records = fdopen(RECORDS_DESCRIPTOR, "wb");
    if (!records) return false;
    /* Idle threads spin, which would count against the time. */
    if (!command->threads) set_thread_count(1);
    /* A job in the background inherits an order to ignore the signal that stops slow code. */
    signal(SIGINT, SIG_DFL);
    limits_start(L, marking.seconds);

    push_builtin_field(L, "marking.worker", "run");
    push_host(L, command);
    lua_pushstring(L, marking.files[0]);
    lua_pushstring(L, marking.answer ? marking.files[marking.answer] : NULL);
    lua_call(L, 3, 0);
    /* Closing the state would run the answer's finalisers. */
    fflush(NULL);
    _exit(EXIT_SUCCESS);
}
