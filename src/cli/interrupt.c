#include "cli/interrupt.h"

#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>

#include "base/progress.h"
#include "bind/messages.h"

enum { MOST_UNHEEDED = 3 };

static lua_State *volatile running;
static volatile sig_atomic_t presses;
static struct sigaction outside;
static lua_CFunction lua_own_resume;

/* A suspended coroutine may still have the hook long after the interrupt. */
static void stop_if_interrupted(lua_State *L, lua_Debug *event) {
    (void)event;
    if (interrupt_requested()) raise_error(L, "interrupted");
    lua_sethook(L, NULL, 0, 0);
}

/* lua_sethook() is made to be called from a signal handler. */
static void set_hook(lua_State *L) {
    lua_sethook(L, stop_if_interrupted, LUA_MASKCOUNT, 1); // NOLINT(bugprone-signal-handler)
}

static void on_interrupt(int signal_number) {
    if (outside.sa_handler == SIG_DFL && ++presses == MOST_UNHEEDED) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    interrupt_request();
    set_hook(running);
}

void interrupts_begin(lua_State *L) {
    running = L;
    presses = 0;
    sigaction(SIGINT, NULL, &outside);
    /* A job in the background goes on ignoring it. Without SA_RESTART, io.read() is stopped too. */
    if (outside.sa_handler != SIG_IGN)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt}, NULL);
}

void interrupts_end(lua_State *L) {
    sigaction(SIGINT, &outside, NULL);
    interrupt_clear();
    if (lua_gethook(L) == stop_if_interrupted) lua_sethook(L, NULL, 0, 0);
}

static void switch_to(lua_State *L) {
    running = L;
    if (interrupt_requested()) set_hook(L);
}

static int resume(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTHREAD);
    switch_to(lua_tothread(L, 1));
    const int results = lua_own_resume(L);
    switch_to(L);
    return results;
}

/* As with Lua's coroutine.wrap, a coroutine that failed is closed and its error passed on. */
static int pass_error_on(lua_State *L, lua_State *coroutine) {
    int status = lua_status(coroutine);
    if (status != LUA_OK && status != LUA_YIELD) {
        lua_xmove(L, coroutine, 1);
        switch_to(coroutine);
        status = lua_resetthread(coroutine);
        switch_to(L);
        lua_xmove(coroutine, L, 1);
    }
    if (status == LUA_ERRMEM || lua_type(L, -1) != LUA_TSTRING) return lua_error(L);
    luaL_where(L, 1);
    lua_insert(L, -2);
    lua_concat(L, 2);
    return lua_error(L);
}

static int call_wrapped(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    const int results = resume(L);
    return lua_toboolean(L, -results) ? results - 1 : pass_error_on(L, lua_tothread(L, 1));
}

static int wrap(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_State *coroutine = lua_newthread(L);
    lua_pushvalue(L, 1);
    lua_xmove(L, coroutine, 1);
    lua_pushcclosure(L, call_wrapped, 1);
    return 1;
}

void track_coroutines(lua_State *L) {
    lua_getglobal(L, LUA_COLIBNAME);
    lua_getfield(L, -1, "resume");
    lua_own_resume = lua_tocfunction(L, -1);
    lua_pop(L, 1);
    luaL_setfuncs(L, (const luaL_Reg[]){{"resume", resume}, {"wrap", wrap}, {0}}, 0);
    lua_pop(L, 1);
}
