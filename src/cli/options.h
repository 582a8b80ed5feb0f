/* The command line. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/task.h"

enum { EXIT_USAGE = 2 };

/* How --check starts the process for one answer. */
#define WORKER_OPTION "--marking-worker"

typedef enum {
    ACTION_RUN,
    ACTION_HELP,
    ACTION_VERSION,
    ACTION_TRANSLATE,
    ACTION_MAN,
    ACTION_REPORT,
    ACTION_CHECK,
} Action;

/* What goes with --check. */
typedef struct Marking {
    const char **files; /* the checks, then the answers */
    size_t file_count;
    const char *format, *data; /* NULL unless given */
    double seconds, megabytes; /* 0 unless given */
    bool is_worker;
    size_t answer; /* a worker's, among the files; 0 for none */
} Marking;

typedef struct CommandLine {
    char **words;
    int word_count;
    int script; /* which word names the script; word_count if there is none */

    Action action;
    const char *operand;     /* of the action */
    const char **statements; /* those of -e */
    size_t statement_count;
    bool interactive, echo, seeded;
    int32_t seed;
    size_t threads; /* 0 unless given */
    Marking marking;
} CommandLine;

bool parse_command_line(Task *task, int word_count, char **words, CommandLine *command);
void print_usage(void);
