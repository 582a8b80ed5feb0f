/* Arrays that grow in the task's arena. */
#pragma once

#include "base/task.h"

/* The array, or a larger copy of its `count` items, with room for `more`. NULL on failure. */
void *make_room(Task *task, void *items, size_t count, size_t more, size_t *capacity, size_t size);
