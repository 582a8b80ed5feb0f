/* Usage: starve SETUP JOB same|new [MOST]
 * Runs the Lua code JOB again and again, with memory running out at its first allocation, then at
 * its second, until it succeeds. Each failure must be a Lua error about memory that leaks nothing,
 * and the text that JOB returns in the end must be what it returns undisturbed.
 *
 * Either the same state serves throughout, or each try has a new one, which also covers what
 * happens only on first use. MOST limits the tries, and spreads them over the allocations.
 *
 * Link it with --wrap=memory_acquire, in place of src/cli. */
#include <lauxlib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "bind/library.h"

/* Memory may stay short, or be short only for one request, such as a large one. */
typedef enum { FOR_GOOD, OURS_ONCE, SHORTAGES } Shortage;

static struct {
    bool is_on;
    Shortage kind;
    size_t first_refused;
    atomic_size_t requests;
} shortage;

static bool grants(void) {
    if (!shortage.is_on) return true;
    const size_t request = shortage.requests++;
    return shortage.kind == FOR_GOOD ? request < shortage.first_refused
                                     : request != shortage.first_refused;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_memory_acquire(size_t bytes);
void *__wrap_memory_acquire(size_t bytes);

void *__wrap_memory_acquire(size_t bytes) {
    return grants() ? __real_memory_acquire(bytes) : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* Lua asks again after a collection, so one refusal alone would not reach our code. */
static void *allocate_for_lua(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    const bool grows = !block || size > old_size;
    return grows && shortage.kind == FOR_GOOD && !grants() ? NULL : realloc(block, size);
}

static void require(bool condition, const char *what, const char *detail) {
    if (condition) return;
    fprintf(stderr, "at allocation %zu (%s): %s: %s\n", shortage.first_refused,
            shortage.kind == FOR_GOOD ? "for good" : "once", what, detail ? detail : "");
    exit(EXIT_FAILURE);
}

typedef struct Job {
    const char *setup, *code;
    bool in_new_states;
    size_t most_tries;
    const char *wanted;
} Job;

/* The job's function is left at slot 1. */
static lua_State *open_state(const Job *job) {
    lua_State *L = lua_newstate(allocate_for_lua, NULL);
    open_library(L);
    const bool is_set_up = luaL_dostring(L, job->setup) == LUA_OK;
    require(is_set_up, "the set-up failed", lua_gettop(L) ? lua_tostring(L, -1) : NULL);
    lua_settop(L, 0);
    lua_getglobal(L, "load");
    lua_pushstring(L, job->code);
    lua_call(L, 1, 2);
    require(lua_isfunction(L, 1), "the job does not load", lua_tostring(L, 2));
    return L;
}

/* Returns the job's text, or NULL if memory ran out. */
static const char *run(lua_State *L, bool is_short) {
    lua_settop(L, 1);
    lua_pushvalue(L, 1);
    shortage.requests = 0;
    shortage.is_on = is_short;
    const int status = lua_pcall(L, 0, 1, 0);
    shortage.is_on = false;
    const char *text = lua_tostring(L, -1);
    require(text, "the job gave no text", NULL);
    require(status == LUA_OK || (is_short && strstr(text, "not enough memory")), "an error", text);
    return status == LUA_OK ? text : NULL;
}

/* False once the job makes all its requests before the first refusal. */
static bool check_run(lua_State *L, const Job *job, bool is_short) {
    const char *text = run(L, is_short);
    require(!text || strcmp(text, job->wanted) == 0, "a wrong result", text);
    return shortage.requests > shortage.first_refused;
}

static bool try_in_new_state(const Job *job) {
    lua_State *L = open_state(job);
    const bool was_short = check_run(L, job, true);
    if (was_short) check_run(L, job, false);
    lua_close(L);
    return was_short;
}

/* A finaliser may release a Lua value that holds further objects. */
static size_t memory_in_reach(lua_State *L) {
    for (size_t before = SIZE_MAX; memory_in_use() < before;) {
        before = memory_in_use();
        lua_gc(L, LUA_GCCOLLECT);
    }
    return memory_in_use();
}

static bool try_refusing(lua_State *L, const Job *job, size_t request) {
    shortage.first_refused = request;
    return job->in_new_states ? try_in_new_state(job) : check_run(L, job, true);
}

static void starve(lua_State *L, const Job *job) {
    try_refusing(L, job, SIZE_MAX);
    const size_t requests = shortage.requests, at_rest = memory_in_reach(L);
    const size_t step = 1 + requests / job->most_tries;
    for (size_t request = 0; try_refusing(L, job, request); request += step)
        require(memory_in_use() <= at_rest || memory_in_reach(L) <= at_rest, "a leak", NULL);
    printf("%zu allocations\n", requests);
}

int main(int argc, char **argv) {
    require(argc >= 4, "usage", "starve SETUP JOB same|new [MOST]");
    set_thread_count(1); /* so that the requests come in one order */
    Job job = {argv[1], argv[2], strcmp(argv[3], "new") == 0,
               argc > 4 ? strtoul(argv[4], NULL, 10) : SIZE_MAX};
    lua_State *L = open_state(&job);
    job.wanted = run(L, false);
    luaL_ref(L, LUA_REGISTRYINDEX);
    for (shortage.kind = 0; shortage.kind < SHORTAGES; shortage.kind++) starve(L, &job);
    lua_close(L);
    require(memory_in_use() == 0, "a leak", "at the end");
    return EXIT_SUCCESS;
}
