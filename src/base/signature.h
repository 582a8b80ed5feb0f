/* One declaration for each function, from which come its checks, defaults, usage and completion.
 *
 *     "x: vector, size: count?, *, replace: boolean = false, by: 'cv'|'gcv' = 'cv'"
 *
 * Parameters before `*` are given by position or by name, and those after it by name alone. `?`
 * makes one optional, and so does a default. `...` takes any further positional arguments, and ends
 * the positional parameters. `**` takes named arguments of any other name.
 *
 * A type is one or more of these, joined by `|`. The first that fits the value is used.
 *
 *     any boolean string function table     the Lua values
 *     number     not NaN                    integer    whole
 *     count      whole, 0 to MAX_LENGTH     'word'     that string
 *     vector     a Column, from a vector, a Lua list, or a lone number or string
 *     numbers    the same, of numbers or booleans
 *     strings    Names, from a string, a list of them or a text vector
 *     frame matrix formula model ...        a class (bind/object.h)
 */
#pragma once

#include "base/task.h"

enum { MAX_PARAMETERS = 28, MAX_ALTERNATIVES = 10 };

typedef struct Argument {
    const char *type; /* the alternative that fitted, without quotes; NULL when there is no value */
    bool given;       /* by the caller, not by the default */
    double number;    /* a number, or a boolean as 0 or 1 */
    const char *text; /* a string or word */
    void *object;     /* an object (base/task.h) that lasts as long as the call */
    int slot;         /* where the given value stands on Lua's stack */
} Argument;

typedef struct Alternative {
    const char *name;
    bool is_word;
} Alternative;

typedef struct Parameter {
    const char *name;
    Alternative alternatives[MAX_ALTERNATIVES];
    size_t alternative_count;
    bool optional;
    Argument preset;
} Parameter;

typedef struct Signature {
    Parameter *parameters;
    size_t count;
    size_t positional;
    bool takes_rest;        /* ... */
    bool takes_other_names; /* ** */
} Signature;

/* An object. */
Signature *signature_parse(Task *task, const char *text);
size_t signature_find(const Signature *signature, const char *name);

typedef struct Arguments {
    const Signature *signature;
    Argument values[MAX_PARAMETERS];
} Arguments;

/* A name that the signature lacks has no value. */
const Argument *argument(const Arguments *arguments, const char *name);
/* Whether the value fitted that alternative: a type such as "numbers", or a word such as "loo". */
bool argument_is(const Arguments *arguments, const char *name, const char *alternative);
