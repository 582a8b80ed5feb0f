#include "base/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/sizes.h"

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, REUSED_BLOCK = 32 << 20 };

static atomic_size_t in_use;
static size_t limit = SIZE_MAX / 4;
static _Thread_local void (*reclaimer)(void);

void memory_start(void) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    if (pages > 0) limit = (size_t)pages * (size_t)sysconf(_SC_PAGESIZE);
#ifdef M_MMAP_THRESHOLD
    /* Fresh pages cost more than the arithmetic done on them, so freed ones are kept for reuse. */
    mallopt(M_MMAP_THRESHOLD, REUSED_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * REUSED_BLOCK);
#endif
}

size_t memory_cap(void) {
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) || getrlimit(RLIMIT_DATA, &data)) return SIZE_MAX;
    return min_size(all.rlim_cur, data.rlim_cur);
}

void memory_set_limit(size_t bytes) {
    limit = bytes;
}

static void advise_huge_pages(char *block, size_t bytes) {
    const size_t before = (uintptr_t)block % PAGE;
    madvise(block - before, bytes + before, MADV_HUGEPAGE);
}

void memory_set_reclaimer(void (*reclaim)(void)) {
    reclaimer = reclaim;
}

static void *allocate_within_limit(size_t bytes) {
    return bytes > limit || memory_in_use() + bytes > limit ? NULL : malloc(bytes);
}

void *memory_acquire(size_t bytes) {
    char *block = allocate_within_limit(bytes);
    if (!block && reclaimer) {
        reclaimer();
        block = allocate_within_limit(bytes);
    }
    if (!block) return NULL;
    if (bytes >= HUGE_PAGE) advise_huge_pages(block, bytes);
    atomic_fetch_add_explicit(&in_use, bytes, memory_order_relaxed);
    return block;
}

void memory_release(void *block, size_t bytes) {
    atomic_fetch_sub_explicit(&in_use, bytes, memory_order_relaxed);
    free(block);
}

size_t memory_in_use(void) {
    return atomic_load_explicit(&in_use, memory_order_relaxed);
}
