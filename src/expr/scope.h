/* What expressions compute with, and how they reach the user's variables and functions. */
#pragma once

#include "frame/frame.h"

/* The pointers are objects (base/task.h). A value with none of them is absent. */
typedef struct Value {
    const Column *column;
    const Frame *block; /* in its place: several columns, as from a matrix or poly() */
    const void *handle; /* the scope's own form of a value that came from it */
    bool per_row;
} Value;

typedef enum {
    FOUND_NOTHING,
    FOUND_SCALAR,
    FOUND_DATA,          /* a vector, list or matrix, or something else with only a handle */
    FOUND_USER_FUNCTION, /* written by the user, so that it hides a built-in one of its name */
    FOUND_OTHER_FUNCTION,
} FoundKind;

typedef struct Found {
    FoundKind kind;
    Value value;
    const char *own_name; /* of one of our public functions, whatever the user has called it */
} Found;

/* A step from a variable to one of its fields or elements. */
typedef struct Key {
    const char *text; /* NULL for a number */
    double number;
} Key;

typedef struct Invocation {
    const void *function; /* a handle */
    size_t count;
    const Value *arguments;
    const char *const *labels; /* NULL for an argument given by position */
} Invocation;

/* An object. Only the main thread may call its functions. */
typedef struct Scope Scope;
struct Scope {
    /* Looks up the variable path[0], and then each further key in turn. */
    bool (*find)(Task *task, const Scope *scope, const Key *path, size_t count, Found *found);
    bool (*call)(Task *task, const Invocation *invocation, Found *result);
};

static inline size_t value_length(Value value) {
    return value.column ? value.column->length : value.block ? value.block->rows : 0;
}

static inline size_t value_width(Value value) {
    return value.block ? value.block->count : value.column != NULL;
}

static inline const Column *value_column(Value value, size_t j) {
    return value.block ? value.block->columns[j] : value.column;
}
