/* The one source of heap memory, which counts what is out so that Lua's collector can be driven.
 * Other code uses it through arenas and objects (base/task.h). */
#pragma once

#include <stddef.h>

/* Call once at start-up. */
void memory_start(void);

/* The cap on the process's address space (ulimit -v or -d), or SIZE_MAX. */
size_t memory_cap(void);

/* The limit is at first the machine's memory. */
void memory_set_limit(size_t bytes);

/* NULL when the system refuses, or when the total would pass the limit. */
void *memory_acquire(size_t bytes);
void memory_release(void *block, size_t bytes);

size_t memory_in_use(void);

/* Before it refuses a request on the calling thread, memory_acquire() has this free what it can. */
void memory_set_reclaimer(void (*reclaim)(void));
