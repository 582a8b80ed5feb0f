/* The process's standard streams. */
#pragma once

/* Makes the process end with status 1 if its output is lost: at once and quietly when the reader
 * of a pipe has gone, and with a message at the end otherwise. Shows progress on a terminal. */
void console_start(void);

/* Gives print_error()'s messages to the receiver instead, until this is called with NULL. */
typedef void ErrorReceiver(const char *message);
void divert_errors(ErrorReceiver *receiver);

/* One line on stderr, after any pending output. */
void print_error(const char *prefix, const char *message);
