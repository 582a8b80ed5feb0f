/* Failures and warnings. The task's memory is in arena.c. */
#include "base/task.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

void task_begin(Task *task) {
    task->scratch = (Arena){0};
    task->arena = &task->scratch;
    task->failure = FAILURE_NONE;
    task->quiet = false;
    task->thread = 0;
    task->warnings = NULL;
    task->message[0] = '\0';
}

void task_end(Task *task) {
    task->arena = &task->scratch;
    task_rewind(task, (Arena){0});
    while (task->warnings) {
        Warning *first = task->warnings;
        task->warnings = first->next;
        memory_release(first, sizeof *first);
    }
}

static bool record_failure(Task *task, Failure failure, const char *format, va_list values) {
    if (failed(task)) return false;
    task->failure = failure;
    vsnprintf(task->message, sizeof task->message, format, values);
    return false;
}

bool fail(Task *task, const char *format, ...) {
    va_list values;
    va_start(values, format);
    record_failure(task, FAILURE_INPUT, format, values);
    va_end(values);
    return false;
}

bool fail_as(Task *task, Failure failure, const char *format, ...) {
    va_list values;
    va_start(values, format);
    record_failure(task, failure, format, values);
    va_end(values);
    return false;
}

bool fail_within(Task *task, const char *format, ...) {
    if (task->failure != FAILURE_INPUT) return false;
    char place[MESSAGE_SIZE], cause[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(place, sizeof place, format, values);
    va_end(values);
    memcpy(cause, task->message, sizeof cause);
    task->failure = FAILURE_NONE;
    return fail(task, "%s: %s", place, cause);
}

void warning(Task *task, const char *format, ...) {
    if (task->quiet) return;
    Warning fresh = {0};
    va_list values;
    va_start(values, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, values);
    va_end(values);

    Warning **end = &task->warnings;
    for (; *end; end = &(*end)->next)
        if (strcmp((*end)->text, fresh.text) == 0) return;
    *end = memory_acquire(sizeof fresh);
    if (*end)
        **end = fresh;
    else
        fail_as(task, FAILURE_MEMORY, "not enough memory");
}
