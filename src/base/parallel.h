/* The one place that starts threads. */
#pragma once

#include "base/task.h"

enum { MAX_THREADS = 256 };

/* By default, as many as the process may use. */
void set_thread_count(size_t count);
/* Lowers the count to `most`, and starts the threads now: OpenMP ends the process if it cannot. */
void start_threads(size_t most);
/* How many threads a parallel_for() called here would use: 1 inside another. */
size_t thread_count(void);
/* Below thread_count() as the enclosing parallel_for()'s caller saw it: an index for workspace. */
size_t thread_index(const Task *task);

/* Does item `index`. The task is the thread's own, and is rewound after each item. */
typedef bool ParallelBody(Task *task, size_t index, void *context);

/* Runs items 0 to count − 1, handing them out in order, and polls for an interrupt before each. The
 * failure reported is that of the lowest item. The outermost call owns the threads: one made inside
 * it runs serially. Results must not depend on the number of threads, so callers cut their work
 * into items by its size alone, and add up partial results in order. */
bool parallel_for(Task *task, size_t count, ParallelBody *body, void *context);

/* The same, but on the calling thread unless `threaded`: for small jobs, and calls to Lua. */
bool parallel_for_if(Task *task, bool threaded, size_t count, ParallelBody *body, void *context);
