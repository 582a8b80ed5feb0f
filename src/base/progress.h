/* How long work shows that it is alive, and how it is stopped. */
#pragma once

#include "base/task.h"

/* Safe in a signal handler. The request stands until it is cleared. */
void interrupt_request(void);
void interrupt_clear(void);
bool interrupt_requested(void);

/* False once the task has failed or the user has interrupted, which fails it. Any loop that can
 * run for a tenth of a second polls this. */
bool keep_going(Task *task);

/* Reports the fraction done, from any thread, as often as is convenient. Work inside a resample is
 * quiet, so only the outermost job shows. */
void progress_report(const Task *task, const char *label, double fraction);
/* The user's call has ended: the display gets a NULL label. */
void progress_finish(void);

/* Called by one thread at a time. */
typedef void ProgressDisplay(const char *label, double fraction);
void progress_set_display(ProgressDisplay *display);

/* Seconds on a clock that is never set back. */
double wall_seconds(void);
