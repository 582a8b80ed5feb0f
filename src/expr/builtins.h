/* The functions that expressions know without the scope: those that learn from data, and those
 * that any thread may run. */
#pragma once

#include "expr/scope.h"

enum { MAX_BUILTIN_PARAMETERS = 6 };

typedef struct Application {
    const struct Builtin *builtin;
    const char *name;
    /* By parameter. The settings are there only when learning. */
    Value arguments[MAX_BUILTIN_PARAMETERS];
    /* An object. NULL asks the function to learn, and to leave here whatever it will need later. */
    const void *lesson;
    const void *whole; /* when learning from a sample, the lesson of all the rows */
    bool from_sample;  /* as in Evaluation */
    bool learned_from_rows;
    Value result;
} Application;

typedef struct Builtin {
    const char *name;
    bool (*apply)(Task *task, Application *application);
    const char *parameters[MAX_BUILTIN_PARAMETERS];
    size_t required;
    size_t operands; /* the first parameters, which take rows; the others are settings */
    bool summarizes; /* its result is not per row, and is itself the lesson */
    bool takes_blocks;
} Builtin;

/* Each sets the result, and is false for the NULL of a failure. */
static inline bool give_column(Application *application, const Column *column) {
    application->result.column = column;
    return column;
}

static inline bool give_block(Application *application, const Frame *block) {
    application->result.block = block;
    return block;
}

/* By function name or unary operator; NULL if there is none. */
const Builtin *find_builtin(const char *name);
const char *suggest_builtin(Task *task, const char *name);

/* Reading settings by parameter name. A wrong one fails the task, so test failed() afterwards. */
const Column *setting(const Application *application, const char *name);
const Column *setting_numbers(Task *task, const Application *application, const char *name);
bool setting_boolean(Task *task, const Application *application, const char *name, bool preset);
size_t setting_count(Task *task, const Application *application, const char *name, size_t preset,
                     size_t most);

/* A block of uninitialised columns named "1", "2" and so on. */
Frame *numbered_block(Task *task, size_t rows, size_t count);

/* The factor with `levels` first, in their order, and then any others that it has. */
const Column *with_levels_first(Task *task, const Column *factor, const Names *levels);

/* The functions that have files of their own. */
bool apply_factor(Task *task, Application *application);
bool apply_relevel(Task *task, Application *application);
bool apply_cut(Task *task, Application *application);
bool apply_scale(Task *task, Application *application);
bool apply_poly(Task *task, Application *application);
bool apply_bs(Task *task, Application *application);
bool apply_ns(Task *task, Application *application);
