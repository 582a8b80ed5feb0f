#include "base/room.h"

#include <string.h>

void *make_room(Task *task, void *items, size_t count, size_t more, size_t *capacity, size_t size) {
    if (count + more <= *capacity) return items;
    const size_t wanted = 2 * (count + more);
    void *larger = allocate(task, wanted, size);
    if (!larger) return NULL;
    *capacity = wanted;
    return count ? memcpy(larger, items, count * size) : larger;
}
