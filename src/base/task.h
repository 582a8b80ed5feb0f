/* A task is one piece of work on one thread: its failure, its warnings and its memory.
 *
 * A function that can fail takes the task first, and returns false or NULL after calling fail().
 * Whatever it allocates belongs to the task and goes when the task ends, so no path needs clean-up
 * code. There are two kinds of memory:
 *
 *   - Arena memory (NEW): cheap, never freed singly. task_rewind() drops all since task_mark().
 *   - Objects (object_new): counted references. The task holds the first; whoever keeps one for
 *     longer calls retain() and release(), or has an arena hold() it.
 *
 * To keep a whole structure, build it between keep_begin() and keep_end(). */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/compiler.h"
#include "base/sizes.h"

enum { MESSAGE_SIZE = 640 };

typedef enum {
    FAILURE_NONE,
    FAILURE_INPUT,
    FAILURE_MEMORY,
    FAILURE_INTERRUPT,
    FAILURE_CALLBACK, /* the user's function raised an error, which the binding has kept */
} Failure;

typedef struct Arena {
    struct Chunk *chunk;
    size_t used; /* bytes of the newest chunk */
    struct Held *held;
} Arena;

typedef struct Warning {
    struct Warning *next;
    char text[MESSAGE_SIZE];
} Warning;

typedef struct Task {
    Arena *arena; /* where NEW allocates: the scratch arena, or one being kept */
    Arena scratch;
    Failure failure;
    bool quiet;    /* inside a resample: no warnings and no progress */
    size_t thread; /* see thread_index() */
    Warning *warnings;
    char message[MESSAGE_SIZE];
} Task;

void task_begin(Task *task);
void task_end(Task *task);

/* Each returns false. The first failure stands, and later ones are ignored. A message is one line
 * that names the cause; the binding adds the user's file, line and function. */
bool fail(Task *task, const char *format, ...) PRINTF_LIKE(2, 3);
bool fail_as(Task *task, Failure failure, const char *format, ...) PRINTF_LIKE(3, 4);
/* Puts the place of an input failure in front of its message: "in fold 3: ...". */
bool fail_within(Task *task, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool failed(const Task *task) {
    return task->failure != FAILURE_NONE;
}

/* Queues a warning for the user, once for each text. */
void warning(Task *task, const char *format, ...) PRINTF_LIKE(2, 3);

/* Arena memory, aligned for vector code. NULL only after a failure, so several allocations can
 * share one test of failed(). */
void *allocate(Task *task, size_t count, size_t size);
void *allocate_zeros(Task *task, size_t count, size_t size);
void *allocate_copy(Task *task, const void *items, size_t count, size_t size);
#define NEW(task, type, count) ((type *)allocate(task, count, sizeof(type)))
#define NEW_ZEROS(task, type, count) ((type *)allocate_zeros(task, count, sizeof(type)))
#define NEW_COPY(task, type, items, count) ((type *)allocate_copy(task, items, count, sizeof(type)))

Arena task_mark(const Task *task);
void task_rewind(Task *task, Arena mark);

/* An uninitialised object. `finalize`, if any, releases what it refers to. It may run at any later
 * failure, so fill the object in first. */
void *object_new(Task *task, size_t count, size_t size, void (*finalize)(void *object));
/* Both accept NULL. */
void *retain(const void *object);
void release(const void *object);
bool is_shared(const void *object);
/* Copy on write: makes *values, a retained object of `count` numbers, the caller's alone. */
bool unshare_numbers(Task *task, double **values, size_t count);
/* Keeps the object alive for as long as the task's current arena. Accepts NULL. */
bool hold(Task *task, const void *object);

/* Returns a zeroed object of `size` bytes that owns all that the task allocates or holds until
 * keep_end(). Pairs nest. */
void *keep_begin(Task *task, size_t size);
void keep_end(Task *task, void *kept);
