#include "cli/console.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/terminal.h"

static ErrorReceiver *error_receiver;

void divert_errors(ErrorReceiver *receiver) {
    error_receiver = receiver;
}

void print_error(const char *prefix, const char *message) {
    if (error_receiver) {
        error_receiver(message);
        return;
    }
    const bool coloured = terminal_takes_colour(STDERR_FILENO);
    fflush(stdout);
    fprintf(stderr, coloured ? "\033[31m%s%s\033[0m\n" : "%s%s\n", prefix, message);
}

/* A write to any other closed pipe just fails, which its caller reports. */
static void on_closed_pipe(int signal_number) {
    (void)signal_number;
    const int saved = errno;
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) > 0) _exit(EXIT_FAILURE);
    errno = saved;
}

static void check_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return;
    print_error("tenfold: ", "could not write all of the output (is the disk full?)");
    fflush(NULL);
    _exit(EXIT_FAILURE);
}

static void draw_bar(const char *label, double fraction, double seconds) {
    static const char full[] = "==============================";
    enum { BAR_WIDTH = sizeof full - 1 };
    char line[160];
    fraction = fraction > 1 ? 1 : fraction > 0 ? fraction : 0;
    snprintf(line, sizeof line, "%.40s [%-*.*s] %3d%%  %.0f s", label, BAR_WIDTH,
             (int)(fraction * BAR_WIDTH), full, (int)(fraction * 100), seconds);
    fprintf(stderr, "\r%.*s\033[K\r", (int)terminal_dimensions(STDERR_FILENO).columns - 1, line);
}

static void show_progress(const char *label, double fraction) {
    static const double delay = 1, interval = 0.1;
    static double started, drawn; /* 0 until then */
    if (!label) {
        if (drawn > 0) fputs("\r\033[K", stderr);
        started = drawn = 0;
        return;
    }
    const double now = wall_seconds();
    if (started == 0) started = now;
    if (now - started < delay || now - drawn < interval) return;
    drawn = now;
    draw_bar(label, fraction, now - started);
}

void console_start(void) {
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_closed_pipe, .sa_flags = SA_RESTART},
              NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a file past its limit is an error, like a full disk */
    atexit(check_output);
    if (terminal_is_capable(STDERR_FILENO)) progress_set_display(show_progress);
}
