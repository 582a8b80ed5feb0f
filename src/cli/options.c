#include "cli/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/names.h"
#include "base/parallel.h"

typedef struct Option {
    const char *name;
    const char *value;   /* what it takes, or NULL */
    const char *purpose; /* NULL if it is not for users */
    /* It does one of three things. */
    bool (*apply)(Task *task, CommandLine *command, const char *value);
    size_t flag; /* the offset of a bool to set */
    Action action;
} Option;

static bool read_whole(Task *task, const char *text, long least, long most, long *number) {
    char *end;
    errno = 0;
    *number = strtol(text, &end, 10);
    if (end != text && !*end && !errno && *number >= least && *number <= most) return true;
    return fail(task, "'%s' is not a whole number from %ld to %ld", text, least, most);
}

static bool add_statement(Task *task, CommandLine *command, const char *value) {
    command->statements[command->statement_count++] = value;
    return !failed(task);
}

static bool set_seed(Task *task, CommandLine *command, const char *value) {
    long seed;
    command->seeded = read_whole(task, value, -INT32_MAX, INT32_MAX, &seed);
    command->seed = (int32_t)seed;
    return command->seeded;
}

static bool set_threads(Task *task, CommandLine *command, const char *value) {
    long count;
    if (!read_whole(task, value, 1, MAX_THREADS, &count)) return false;
    command->threads = (size_t)count;
    return true;
}

static bool set_format(Task *task, CommandLine *command, const char *value) {
    command->marking.format = value;
    return !strcmp(value, "text") || !strcmp(value, "json") || !strcmp(value, "csv") ||
           fail(task, "'%s' is not text, json or csv", value);
}

static bool read_limit(Task *task, const char *text, double least, double *limit) {
    static const double most = 1e6;
    char *end;
    *limit = strtod(text, &end);
    return (!*end && *limit >= least && *limit <= most) ||
           fail(task, "'%s' is not a number from %g to %.0f", text, least, most);
}

static bool set_time_limit(Task *task, CommandLine *command, const char *value) {
    return read_limit(task, value, 0.1, &command->marking.seconds);
}

static bool set_memory_limit(Task *task, CommandLine *command, const char *value) {
    return read_limit(task, value, 16, &command->marking.megabytes);
}

static bool set_data(Task *task, CommandLine *command, const char *value) {
    command->marking.data = value;
    return access(value, R_OK) == 0 || fail(task, "cannot open %s: %s", value, strerror(errno));
}

static bool set_worker(Task *task, CommandLine *command, const char *value) {
    long answer;
    command->marking.is_worker = read_whole(task, value, 0, INT32_MAX, &answer);
    command->marking.answer = (size_t)answer;
    return command->marking.is_worker;
}

static const Option options[] = {
    {"-e", "CODE", "run the code, before any script", .apply = add_statement},
    {"-i", NULL, "open the prompt afterwards", .flag = offsetof(CommandLine, interactive)},
    {"--echo", NULL, "show each statement before its output", .flag = offsetof(CommandLine, echo)},
    {"--seed", "N", "start as after set_seed(N)", .apply = set_seed},
    {"--threads", "N", "use N threads (by default, one for each core)", .apply = set_threads},
    {"--report", "PAGE", "write the script, its output and its plots as HTML",
     .action = ACTION_REPORT},
    {"--check", NULL, "mark answers against a file of checks", .action = ACTION_CHECK},
    {"--format", "KIND", "print the marks as text, json or csv", .apply = set_format},
    {"--time-limit", "S", "allow an answer S seconds (10)", .apply = set_time_limit},
    {"--memory-limit", "MB", "allow an answer MB megabytes (1024)", .apply = set_memory_limit},
    {"--data", "FOLDER", "let answers read tables only from FOLDER", .apply = set_data},
    {WORKER_OPTION, "N", NULL, .apply = set_worker},
    {"--translate", "FILE", "print the file as plain Lua", .action = ACTION_TRANSLATE},
    {"--man", "FOLDER", "write the manual's pages into FOLDER/man1 and FOLDER/man7",
     .action = ACTION_MAN},
    {"--help", NULL, "print this summary", .action = ACTION_HELP},
    {"--version", NULL, "print the version", .action = ACTION_VERSION},
};

void print_usage(void) {
    enum { OPTION_WIDTH = 17 };
    puts("Usage: tenfold [options] [script [arguments]]\n"
         "       tenfold [options] --check checks.lua answer.lua...\n"
         "Choose regression models, and measure how well they predict.\n\n"
         "With no script and no -e, opens a prompt. The script - is standard input.\n");
    for (const Option *option = options; option < options + COUNT_OF(options); option++)
        if (option->purpose)
            printf("  %s %-*s %s\n", option->name, OPTION_WIDTH - (int)strlen(option->name),
                   option->value ? option->value : "", option->purpose);
    puts("\nFor the manual, type help() at the prompt, or run: man tenfold");
}

static const Option *find_option(Task *task, const char *name) {
    const char *names[COUNT_OF(options)];
    if (strcmp(name, "-h") == 0) name = "--help";
    if (strcmp(name, "-v") == 0) name = "--version";
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(name, names[i] = options[i].name) == 0) return &options[i];
    fail(task, "unknown option '%s'%s", name,
         name[1] == '-' ? did_you_mean(task, name, names, COUNT_OF(names)) : "");
    return NULL;
}

static bool apply_option(Task *task, CommandLine *command, const Option *option,
                         const char *value) {
    if (option->apply)
        return option->apply(task, command, value) || fail_within(task, "%s", option->name);
    if (option->flag) {
        *(bool *)((char *)command + option->flag) = true;
    } else {
        command->action = option->action;
        command->operand = value;
    }
    return true;
}

/* Takes the next word, and the one after if need be: --seed 1, --seed=1, -e CODE or -eCODE. */
static bool take_option(Task *task, CommandLine *command) {
    const char *word = command->words[command->script++];
    const bool is_long = word[1] == '-';
    const size_t length = is_long ? strcspn(word, "=") : word[1] == 'e' ? 2 : strlen(word);
    const char *name = text_format(task, "%.*s", (int)length, word);
    const Option *option = name ? find_option(task, name) : NULL;
    if (!option) return false;
    const char *value = word[length] ? word + length + is_long : NULL;
    if (value && !option->value) return fail(task, "%s takes no value", name);
    if (!value && option->value) {
        if (command->script == command->word_count)
            return fail(task, "%s needs a value: %s %s", name, name, option->value);
        value = command->words[command->script++];
    }
    return apply_option(task, command, option, value);
}

static bool options_agree(Task *task, const CommandLine *command) {
    const Marking *marking = &command->marking;
    const bool is_check = command->action == ACTION_CHECK;
    const bool is_report = command->action == ACTION_REPORT;
    if ((is_check || is_report) &&
        (command->statement_count || command->interactive || command->echo))
        return fail(task, "-e, -i and --echo do not go with --check or --report");
    if (is_report && command->script == command->word_count)
        return fail(task, "--report needs a page and a script: --report out.html script.lua");
    if (is_check && marking->file_count <= max_size(marking->answer, 1))
        return fail(task, "--check needs the checks and an answer: --check checks.lua answer.lua");
    if ((is_report || command->action == ACTION_RUN) &&
        (marking->format || marking->data || marking->seconds > 0 || marking->megabytes > 0))
        return fail(task, "--format, --time-limit, --memory-limit and --data go with --check");
    return true;
}

/* Options may stand among the files of --check, but what follows a script is the script's. */
bool parse_command_line(Task *task, int word_count, char **words, CommandLine *command) {
    *command = (CommandLine){.words = words, .word_count = word_count, .script = 1};
    command->statements = NEW(task, const char *, (size_t)word_count);
    command->marking.files = NEW(task, const char *, (size_t)word_count);
    for (bool takes_options = true; !failed(task) && command->script < word_count;) {
        const char *word = words[command->script];
        if (takes_options && strcmp(word, "--") == 0) {
            takes_options = false;
            command->script++;
        } else if (takes_options && word[0] == '-' && word[1]) {
            take_option(task, command);
        } else if (command->action == ACTION_CHECK) {
            command->marking.files[command->marking.file_count++] = words[command->script++];
        } else {
            break;
        }
    }
    return !failed(task) && options_agree(task, command);
}
