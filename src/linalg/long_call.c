#include "linalg/long_call.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/progress.h"

/* About a fifth of a second. */
static const double LONG_FLOPS = 4e9;
enum { POLL_NANOSECONDS = 20000000, SECOND = 1000000000, FAILED = -1 };

/* An object, which the caller and the thread both hold. */
typedef struct Copy {
    LongCall call;
    int status;
} Copy;

static atomic_size_t running;

/* OpenBLAS frees its buffers at exit, which a call that is still running would not survive. */
static void leave_at_once_if_running(int status, void *unused) {
    (void)unused;
    if (!running) return;
    fflush(NULL);
    _exit(status);
}

static void watch_exit(void) {
    on_exit(leave_at_once_if_running, NULL);
}

static void *run(void *object) {
    Copy *copy = object;
    copy->status = copy->call.routine(copy->call.operands);
    release(copy);
    running--;
    return NULL;
}

static bool make_operands(Task *task, LongCall *call, bool copies) {
    for (Dense *a = call->operands; a < call->operands + call->count; a++)
        if (!a->data || copies)
            *a = a->data ? dense_copy(task, *a) : dense_new(task, a->rows, a->columns);
    return !failed(task);
}

/* Signals are left to the other threads. */
static bool start(pthread_t *thread, Copy *copy) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_exit);
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    running++;
    const bool started = pthread_create(thread, NULL, run, retain(copy)) == 0;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return started;
}

static bool wait_for(Task *task, pthread_t thread) {
    while (keep_going(task)) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + POLL_NANOSECONDS) / SECOND;
        until.tv_nsec = (until.tv_nsec + POLL_NANOSECONDS) % SECOND;
        if (pthread_timedjoin_np(thread, NULL, &until) == 0) return true;
    }
    pthread_detach(thread);
    return false;
}

static int call_on_copies(Task *task, const LongCall *call) {
    Copy *copy = keep_begin(task, sizeof *copy);
    if (!copy) return FAILED;
    copy->call = *call;
    make_operands(task, &copy->call, true);
    keep_end(task, copy);
    if (!keep_going(task)) return FAILED;
    pthread_t thread;
    if (!start(&thread, copy))
        run(copy);
    else if (!wait_for(task, thread))
        return FAILED;
    for (size_t i = 0; i < call->count; i++)
        if (call->operands[i].data) dense_assign(call->operands[i], copy->call.operands[i]);
    return copy->status;
}

int make_long_call(Task *task, LongCall call) {
    const Arena mark = task_mark(task);
    const int status = call.flops > LONG_FLOPS             ? call_on_copies(task, &call)
                       : make_operands(task, &call, false) ? call.routine(call.operands)
                                                           : FAILED;
    task_rewind(task, mark);
    return status;
}
