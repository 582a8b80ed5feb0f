#include "base/parallel.h"

#include <omp.h>
#include <stdatomic.h>

#include "base/progress.h"

typedef struct Loop {
    Task *caller;
    size_t count;
    ParallelBody *body;
    void *context;
    atomic_size_t next;
    atomic_size_t first_failed;
} Loop;

static size_t chosen_count;

void set_thread_count(size_t count) {
    chosen_count = count;
}

size_t thread_count(void) {
    if (omp_in_parallel()) return 1;
    return min_size(chosen_count ? chosen_count : (size_t)omp_get_max_threads(), MAX_THREADS);
}

void start_threads(size_t most) {
    chosen_count = min_size(thread_count(), most);
    atomic_size_t started = 0;
#pragma omp parallel num_threads((int)chosen_count)
    started++;
    chosen_count = started;
}

size_t thread_index(const Task *task) {
    return task->thread;
}

static void pass_failure_on(Loop *loop, const Task *worker, size_t index) {
#pragma omp critical(loop_failure)
    if (index < loop->first_failed) {
        loop->first_failed = index;
        loop->caller->failure = FAILURE_NONE;
        fail_as(loop->caller, worker->failure, "%s", worker->message);
    }
}

static void work(Loop *loop, size_t thread) {
    Task worker;
    task_begin(&worker);
    worker.quiet = loop->caller->quiet;
    worker.thread = thread;
    for (size_t index; (index = loop->next++) < loop->count && index < loop->first_failed;) {
        if (!keep_going(&worker) || !loop->body(&worker, index, loop->context)) {
            pass_failure_on(loop, &worker, index);
            break;
        }
        task_rewind(&worker, (Arena){0});
    }
    task_end(&worker);
}

bool parallel_for_if(Task *task, bool threaded, size_t count, ParallelBody *body, void *context) {
    if (failed(task)) return false;
    Loop loop = {task, count, body, context, .next = 0, .first_failed = NOT_FOUND};
    if (threaded && count > 1 && thread_count() > 1) {
        /* A team of another size would make OpenMP end or start threads. */
#pragma omp parallel num_threads((int)thread_count())
        work(&loop, (size_t)omp_get_thread_num());
    } else {
        work(&loop, 0);
    }
    return !failed(task);
}

bool parallel_for(Task *task, size_t count, ParallelBody *body, void *context) {
    return parallel_for_if(task, true, count, body, context);
}
