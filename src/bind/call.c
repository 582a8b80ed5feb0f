#include "bind/call.h"

#include "base/progress.h"
#include "bind/arguments.h"
#include "bind/builtin.h"
#include "bind/messages.h"
#include "bind/object.h"

/* A function's closure holds its declaration, and its signature once that has been parsed. */
enum { DECLARATION = 1, PARSED_SIGNATURE };

static const Class signature_class = {.name = "signature"};
static const char callback_error_key = 0;

static Call *innermost;
static bool callback_is_quiet, is_reclaiming;

Call *current_call(void) {
    return innermost;
}

void reclaim_garbage(void) {
    if (!innermost || is_reclaiming) return;
    is_reclaiming = true;
    lua_gc(innermost->L, LUA_GCCOLLECT);
    is_reclaiming = false;
}

static int call_module(Call *call) {
    lua_State *L = call->L;
    const int top = lua_gettop(L);
    push_builtin_field(L, call->function->module, call->function->name);
    push_checked_arguments(call);
    lua_call(L, 1, LUA_MULTRET);
    return lua_gettop(L) - top;
}

static int run_body(lua_State *L) {
    Call *call = innermost;
    collect_if_due(L);
    if (call->arguments.signature && !check_arguments(call)) return 0;
    const int results = call->function->body ? call->function->body(call) : call_module(call);
    show_warnings(L, call->task);
    return results;
}

static int run_call(lua_State *L, const Function *function, const Signature *signature) {
    /* A finaliser must not change what the interrupted kernel is reading. */
    if (is_reclaiming) return raise_error(L, "not enough memory");
    Task task;
    task_begin(&task);
    task.quiet = callback_is_quiet;
    Call call;
    call.L = L;
    call.task = &task;
    call.function = function;
    call.arguments.signature = signature;
    call.outer = innermost;

    lua_pushcfunction(L, run_body);
    lua_insert(L, 1);
    innermost = &call;
    const int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    innermost = call.outer;
    task_end(&task);
    if (!innermost) progress_finish();

    if (status != LUA_OK) return lua_error(L);
    if (!failed(&task)) return lua_gettop(L);
    lua_settop(L, 0);
    if (task.failure != FAILURE_CALLBACK) return raise_error(L, task.message);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &callback_error_key);
    return lua_error(L);
}

int run_function(lua_State *L, const Function *function) {
    return run_call(L, function, NULL);
}

static int parse_signature(Call *call) {
    const Function *function = lua_touserdata(call->L, 1);
    return push_object(call->L, &signature_class, signature_parse(call->task, function->signature));
}

static int dispatch(lua_State *L) {
    static const Function parser = {.body = parse_signature};
    const Function *function = lua_touserdata(L, lua_upvalueindex(DECLARATION));
    if (!function->signature) return run_call(L, function, NULL);
    if (!to_object(L, lua_upvalueindex(PARSED_SIGNATURE), &signature_class)) {
        push_function(L, &parser);
        lua_pushvalue(L, lua_upvalueindex(DECLARATION));
        lua_call(L, 1, 1);
        lua_replace(L, lua_upvalueindex(PARSED_SIGNATURE));
    }
    return run_call(L, function,
                    to_object(L, lua_upvalueindex(PARSED_SIGNATURE), &signature_class));
}

void push_function(lua_State *L, const Function *function) {
    lua_pushlightuserdata(L, (void *)function);
    lua_pushnil(L);
    lua_pushcclosure(L, dispatch, 2);
}

static void define_in(lua_State *L, const char *module, const Function *functions) {
    push_builtin(L, module);
    for (; functions->name; functions++) {
        push_function(L, functions);
        lua_setfield(L, -2, functions->name);
    }
    lua_pop(L, 1);
}

void define_functions(lua_State *L, const Function *functions) {
    define_in(L, "tenfold", functions);
}

void define_core_functions(lua_State *L, const Function *functions) {
    define_in(L, "core", functions);
}

const Function *to_function(lua_State *L, int slot) {
    if (lua_tocfunction(L, slot) != dispatch) return NULL;
    lua_getupvalue(L, slot, DECLARATION);
    const Function *function = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return function;
}

typedef struct PendingCallback {
    Task *task;
    Callback *body;
    void *context;
} PendingCallback;

static int run_callback(lua_State *L) {
    const PendingCallback *pending = lua_touserdata(L, 1);
    lua_settop(L, 0);
    /* Making room for the error now means that storing it later cannot raise another. */
    lua_pushboolean(L, false);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &callback_error_key);
    pending->body(L, pending->task, pending->context);
    return 0;
}

bool call_back(Task *task, Callback *body, void *context) {
    lua_State *L = innermost->L;
    if (!lua_checkstack(L, 3)) return fail_as(task, FAILURE_MEMORY, "not enough memory");
    PendingCallback pending = {task, body, context};
    lua_pushcfunction(L, run_callback);
    lua_pushlightuserdata(L, &pending);

    const bool was_quiet = callback_is_quiet;
    Arena *const arena = task->arena;
    callback_is_quiet = task->quiet;
    const int status = lua_pcall(L, 1, 0, 0);
    callback_is_quiet = was_quiet;
    task->arena = arena;

    if (status == LUA_OK) return !failed(task);
    if (status == LUA_ERRMEM) {
        lua_pop(L, 1);
        return fail_as(task, FAILURE_MEMORY, "not enough memory");
    }
    /* An error of nil would remove the entry. */
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_pushboolean(L, false);
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, &callback_error_key);
    return fail_as(task, FAILURE_CALLBACK, "error in a function");
}
