/* A task's memory: arenas, and the counted objects that they hold. */
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/task.h"

/* Under AddressSanitizer each allocation gets a chunk of its own, so that overruns show. */
#if defined(__SANITIZE_ADDRESS__) || defined(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
enum { FIRST_CHUNK = 0, LARGEST_CHUNK = 0 };
#else
enum { FIRST_CHUNK = 960, LARGEST_CHUNK = 256 << 10 };
#endif
enum { VECTOR_ALIGNMENT = 32 };

typedef struct Chunk {
    struct Chunk *previous;
    size_t capacity;
    alignas(max_align_t) char bytes[];
} Chunk;

typedef struct Held {
    struct Held *previous;
    const void *object;
} Held;

/* Stands just before each object. */
typedef struct Header {
    alignas(max_align_t) atomic_size_t references;
    size_t bytes;
    void (*finalize)(void *object);
    struct Keeper *keeper;
} Header;

typedef struct Keeper {
    Arena arena;
    Arena *outer;
} Keeper;

static void *acquire(Task *task, size_t header, size_t bytes) {
    void *block = bytes < SIZE_MAX / 2 ? memory_acquire(header + bytes) : NULL;
    if (block) return block;
    if (bytes >= 100000000 && bytes < SIZE_MAX / 2)
        fail_as(task, FAILURE_MEMORY, "not enough memory for %.1f GB more", (double)bytes / 1e9);
    fail_as(task, FAILURE_MEMORY, "not enough memory");
    return NULL;
}

static bool add_chunk(Task *task, size_t bytes) {
    Arena *arena = task->arena;
    const size_t doubled = arena->chunk ? 2 * arena->chunk->capacity : FIRST_CHUNK;
    const size_t capacity = max_size(bytes, min_size(doubled, LARGEST_CHUNK));
    Chunk *chunk = acquire(task, sizeof *chunk, capacity);
    if (!chunk) return false;
    *chunk = (Chunk){.previous = arena->chunk, .capacity = capacity};
    arena->chunk = chunk;
    arena->used = 0;
    return true;
}

static size_t padding(const Arena *arena, size_t alignment) {
    return -((uintptr_t)arena->chunk->bytes + arena->used) & (alignment - 1);
}

void *allocate(Task *task, size_t count, size_t size) {
    Arena *arena = task->arena;
    const size_t bytes = min_size(saturating_product(count, size), SIZE_MAX / 2);
    const bool for_vectors = LARGEST_CHUNK > 0 && bytes >= VECTOR_ALIGNMENT;
    const size_t alignment = for_vectors ? VECTOR_ALIGNMENT : alignof(max_align_t);
    const bool fits =
        arena->chunk && arena->used + padding(arena, alignment) + bytes <= arena->chunk->capacity;
    if (!fits && !add_chunk(task, bytes + alignment - alignof(max_align_t))) return NULL;
    const size_t start = arena->used + padding(arena, alignment);
    arena->used = start + bytes;
    return arena->chunk->bytes + start;
}

void *allocate_zeros(Task *task, size_t count, size_t size) {
    void *block = allocate(task, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *allocate_copy(Task *task, const void *items, size_t count, size_t size) {
    void *block = allocate(task, count, size);
    return block && count ? memcpy(block, items, count * size) : block;
}

static void rewind_arena(Arena *arena, Arena mark) {
    for (; arena->held != mark.held; arena->held = arena->held->previous)
        release(arena->held->object);
    while (arena->chunk != mark.chunk) {
        Chunk *newest = arena->chunk;
        arena->chunk = newest->previous;
        memory_release(newest, sizeof *newest + newest->capacity);
    }
    arena->used = mark.used;
}

Arena task_mark(const Task *task) {
    return *task->arena;
}

void task_rewind(Task *task, Arena mark) {
    rewind_arena(task->arena, mark);
}

static Header *header_of(const void *object) {
    return (Header *)object - 1;
}

void *retain(const void *object) {
    if (object) atomic_fetch_add_explicit(&header_of(object)->references, 1, memory_order_relaxed);
    return (void *)object;
}

void release(const void *object) {
    if (!object) return;
    Header *header = header_of(object);
    if (atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) > 1) return;
    if (header->finalize) header->finalize(header + 1);
    if (header->keeper) rewind_arena(&header->keeper->arena, (Arena){0});
    memory_release(header, sizeof *header + header->bytes);
}

bool is_shared(const void *object) {
    return atomic_load(&header_of(object)->references) > 1;
}

bool hold(Task *task, const void *object) {
    if (!object) return true;
    Held *held = NEW(task, Held, 1);
    if (!held) return false;
    *held = (Held){.previous = task->arena->held, .object = retain(object)};
    task->arena->held = held;
    return true;
}

void *object_new(Task *task, size_t count, size_t size, void (*finalize)(void *object)) {
    const size_t bytes = saturating_product(count, size);
    Header *header = acquire(task, sizeof *header, bytes);
    if (!header) return NULL;
    *header = (Header){.bytes = bytes, .finalize = finalize};
    if (hold(task, header + 1)) return header + 1;
    memory_release(header, sizeof *header + bytes);
    return NULL;
}

bool unshare_numbers(Task *task, double **values, size_t count) {
    if (!is_shared(*values)) return true;
    const Arena mark = task_mark(task);
    double *copy = retain(object_new(task, count, sizeof *copy, NULL));
    task_rewind(task, mark);
    if (!copy) return false;
    memcpy(copy, *values, count * sizeof *copy);
    release(*values);
    *values = copy;
    return true;
}

void *keep_begin(Task *task, size_t size) {
    const size_t offset = round_up(size, alignof(Keeper));
    char *kept = object_new(task, 1, offset + sizeof(Keeper), NULL);
    if (!kept) return NULL;
    Keeper *keeper = (Keeper *)(kept + offset);
    *keeper = (Keeper){.outer = task->arena};
    header_of(kept)->keeper = keeper;
    task->arena = &keeper->arena;
    return memset(kept, 0, size);
}

void keep_end(Task *task, void *kept) {
    task->arena = header_of(kept)->keeper->outer;
}
