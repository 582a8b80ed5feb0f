#include "base/progress.h"

#include <stdatomic.h>
#include <time.h>

static atomic_bool interrupted;
static atomic_flag display_busy = ATOMIC_FLAG_INIT;
static ProgressDisplay *current_display;

void interrupt_request(void) {
    interrupted = true;
}

void interrupt_clear(void) {
    interrupted = false;
}

bool interrupt_requested(void) {
    return atomic_load_explicit(&interrupted, memory_order_relaxed);
}

bool keep_going(Task *task) {
    if (interrupt_requested()) return fail_as(task, FAILURE_INTERRUPT, "interrupted");
    return !failed(task);
}

static void show(const char *label, double fraction) {
    if (!current_display || atomic_flag_test_and_set(&display_busy)) return;
    current_display(label, fraction);
    atomic_flag_clear(&display_busy);
}

void progress_report(const Task *task, const char *label, double fraction) {
    if (!task->quiet) show(label, fraction);
}

void progress_finish(void) {
    show(NULL, 1);
}

void progress_set_display(ProgressDisplay *display) {
    current_display = display;
}

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
