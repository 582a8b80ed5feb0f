/* How Lua calls us. Every function is declared once, and runs inside a task of its own. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "base/signature.h"

typedef struct Call Call;

typedef struct Function {
    const char *name;
    /* See base/signature.h. NULL leaves the stack as it is, unchecked: for metamethods. */
    const char *signature;
    /* Returns the number of results. If the task has failed by then, its message is raised, with
     * the user's file and line. A Lua error may also be raised at any point: nothing leaks. */
    int (*body)(Call *call);
    /* In place of a body: a module of lib/ ("plot.recipes") whose field `name` is called with one
     * table of the checked arguments, by name, with any `...` in its list part. */
    const char *module;
    const void *data; /* for a body that serves several functions */
} Function;

struct Call {
    lua_State *L;
    Task *task;
    const Function *function;
    Arguments arguments;
    int rest_slot, rest_count; /* the arguments that `...` took */
    int named_slot;            /* the table of named arguments, or 0 */
    Call *outer;
};

/* Declarations must outlive the state. Lists end with {0}. */
void push_function(lua_State *L, const Function *function);
/* Public functions: globals, and fields of require "tenfold". */
void define_functions(lua_State *L, const Function *functions);
/* Fields of require "core", which only lib/ can reach. */
void define_core_functions(lua_State *L, const Function *functions);

/* The declaration of the value, or NULL if it is not a function of ours. */
const Function *to_function(lua_State *L, int slot);

/* Runs a function that has no signature on the present stack: the slow path of a metamethod. */
int run_function(lua_State *L, const Function *function);

/* The innermost call that is running, or NULL. */
Call *current_call(void);

/* Runs Lua's collector in the middle of that call, as values that are out of reach may hold the
 * memory that it lacks. */
void reclaim_garbage(void);

/* How a kernel calls back into Lua, on the main thread. `body` runs in a protected frame, with an
 * empty stack; it finds the user's function through a Reference (bind/reference.h). A Lua error
 * fails the task, and is raised again, unchanged, when the call ends. */
typedef bool Callback(lua_State *L, Task *task, void *context);
bool call_back(Task *task, Callback *body, void *context);

/* The checked arguments. One that has no value reads as 0, false or NULL. */

static inline const Argument *arg(const Call *call, const char *name) {
    return argument(&call->arguments, name);
}

static inline bool arg_given(const Call *call, const char *name) {
    return arg(call, name)->given;
}

static inline bool arg_is(const Call *call, const char *name, const char *alternative) {
    return argument_is(&call->arguments, name, alternative);
}

static inline bool arg_boolean(const Call *call, const char *name) {
    return arg(call, name)->number != 0;
}

static inline double arg_number(const Call *call, const char *name) {
    return arg(call, name)->number;
}

static inline size_t arg_count(const Call *call, const char *name) {
    return (size_t)arg(call, name)->number;
}

static inline const char *arg_text(const Call *call, const char *name) {
    return arg(call, name)->text;
}

static inline void *arg_object(const Call *call, const char *name) {
    return arg(call, name)->object;
}

static inline int arg_slot(const Call *call, const char *name) {
    return arg(call, name)->slot;
}
