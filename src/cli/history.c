#include "cli/history.h"

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <readline/history.h>

enum { MOST_ENTRIES = 5000 };

/* The file has a line for each statement, in which this stands for the statement's line breaks. */
#define LINE_BREAK_MARK '\036'

static char path[PATH_MAX];

static void find_path(void) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    const bool has_state = state && *state == '/';
    if (!has_state && !home) return;
    const int length = snprintf(path, sizeof path, "%s%s/tenfold/history", has_state ? state : home,
                                has_state ? "" : "/.local/state");
    if (length >= (int)sizeof path) *path = '\0';
}

/* Readline appends only to a file that exists. */
static void create_file(void) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file >= 0) close(file);
}

static void replace_all(char *text, char from, char to) {
    while ((text = strchr(text, from))) *text = to;
}

void history_load(void) {
    using_history();
    find_path();
    if (!*path) return;
    create_file();
    read_history(path);
    if (history_length > MOST_ENTRIES) history_truncate_file(path, MOST_ENTRIES);
    for (HIST_ENTRY **entry = history_list(); entry && *entry; entry++)
        replace_all((*entry)->line, LINE_BREAK_MARK, '\n');
}

static HIST_ENTRY *newest_entry(void) {
    return history_get(history_base + history_length - 1);
}

void history_record(const char *statement) {
    const HIST_ENTRY *previous = newest_entry();
    if (!statement[strspn(statement, " \t\n")]) return;
    if (previous && strcmp(previous->line, statement) == 0) return;
    add_history(statement);
    if (!*path) return;
    replace_all(newest_entry()->line, '\n', LINE_BREAK_MARK);
    append_history(1, path);
    replace_all(newest_entry()->line, LINE_BREAK_MARK, '\n');
}
