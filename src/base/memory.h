/* The one source of heap memory, which counts what is out so that Lua's collector can be driven.
 * Other code uses it through arenas and objects (base/task.h). */
#pragma once

#include <stddef.h>

/* Call once at start-up. */
void memory_start(void);

/* NULL when the system refuses, or when the total would pass the machine's memory. */
void *memory_acquire(size_t bytes);
void memory_release(void *block, size_t bytes);

size_t memory_in_use(void);
