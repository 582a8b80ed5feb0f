#include "cli/marking.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/names.h"
#include "base/progress.h"
#include "bind/builtin.h"
#include "bind/call.h"
#include "cli/marking_worker.h"
#include "cli/run.h"

enum { OUTPUT, RECORDS, CHANNELS };
enum { READING, WRITING };
enum { MOST_OUTPUT = 1 << 14, MOST_RECORDS = 1 << 26 };

/* A pipe from a worker, and the start of what came through it. */
typedef struct Channel {
    int ends[2];
    char *text;
    size_t room, total;
} Channel;

/* The same command line, for one answer. */
static char **worker_words(Task *task, const CommandLine *command, size_t answer) {
    char **words = NEW_ZEROS(task, char *, (size_t)command->word_count + 2);
    if (!words) return NULL;
    words[0] = command->words[0];
    words[1] = text_format(task, WORKER_OPTION "=%zu", answer);
    for (int i = 1; i < command->word_count; i++) words[i + 1] = command->words[i];
    return words;
}

/* Returns 0 or an errno. The program starts afresh, since OpenMP does not survive a fork. */
static int spawn(pid_t *worker, char **words, const Channel *channels) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, channels[OUTPUT].ends[WRITING], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, channels[OUTPUT].ends[WRITING], STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, channels[RECORDS].ends[WRITING], RECORDS_DESCRIPTOR);
    const int error = posix_spawn(worker, "/proc/self/exe", &files, NULL, words, environ);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* False at the end of the stream. */
static bool take_some(Channel *channel) {
    char block[1 << 16];
    const ssize_t count = read(channel->ends[READING], block, sizeof block);
    if (count <= 0) return false;
    const size_t kept = min_size(channel->total, channel->room);
    memcpy(channel->text + kept, block, min_size((size_t)count, channel->room - kept));
    channel->total += (size_t)count;
    return true;
}

static void take_all(Channel *channels) {
    struct pollfd waiting[CHANNELS];
    for (int i = 0; i < CHANNELS; i++)
        waiting[i] = (struct pollfd){channels[i].ends[READING], POLLIN};
    while ((waiting[OUTPUT].fd >= 0 || waiting[RECORDS].fd >= 0) && poll(waiting, CHANNELS, -1) > 0)
        for (int i = 0; i < CHANNELS; i++)
            if (waiting[i].revents && !take_some(&channels[i])) waiting[i].fd = -1;
}

static bool run_to_end(Task *task, char **words, Channel *channels, int *status) {
    pid_t worker = 0;
    const bool piped =
        !pipe2(channels[OUTPUT].ends, O_CLOEXEC) && !pipe2(channels[RECORDS].ends, O_CLOEXEC);
    const int error = piped ? spawn(&worker, words, channels) : errno;
    for (int i = 0; i < CHANNELS; i++) close(channels[i].ends[WRITING]);
    if (!error) take_all(channels);
    for (int i = 0; i < CHANNELS; i++) close(channels[i].ends[READING]);
    if (error) return fail(task, "cannot start a process: %s", strerror(error));
    waitpid(worker, status, 0);
    return true;
}

/* Why a worker was cut short; NULL if it was not. */
static const char *fate(Task *task, int status) {
    if (WIFEXITED(status)) return WEXITSTATUS(status) ? "the process failed" : NULL;
    if (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGALRM) return "ran out of time";
    return text_format(task, "the process died (%s)", strsignal(WTERMSIG(status)));
}

/* run(answer) returns the worker's output, its records, its fate, and the whole output's size. */
static int run_worker(Call *call) {
    Task *task = call->task;
    const CommandLine *command = call->function->data;
    const size_t answer = (size_t)luaL_checkinteger(call->L, 1);
    char **words = worker_words(task, command, answer);
    Channel channels[CHANNELS] = {{{-1, -1}, NEW(task, char, MOST_OUTPUT), MOST_OUTPUT},
                                  {{-1, -1}, NEW(task, char, MOST_RECORDS), MOST_RECORDS}};
    int status = 0;
    if (failed(task) || !run_to_end(task, words, channels, &status)) return 0;
    for (int i = 0; i < CHANNELS; i++)
        lua_pushlstring(call->L, channels[i].text, min_size(channels[i].total, channels[i].room));
    lua_pushstring(call->L, fate(task, status));
    lua_pushinteger(call->L, (lua_Integer)channels[OUTPUT].total);
    progress_report(task, "marking", (double)answer / (double)(command->marking.file_count - 1));
    return 4;
}

static int mark_all(Call *call) {
    lua_State *L = call->L;
    const CommandLine *command = call->function->data;
    const Marking *marking = &command->marking;
    const Function runner = {.body = run_worker, .data = command};
    push_builtin_field(L, "marking.marks", "collect");
    push_function(L, &runner);
    lua_newtable(L);
    for (size_t i = 1; i < marking->file_count; i++) {
        lua_pushstring(L, marking->files[i]);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
    lua_pushstring(L, marking->files[0]);
    lua_call(L, 3, 1);
    return 1;
}

bool mark_answers(lua_State *L, const CommandLine *command) {
    const Marking *marking = &command->marking;
    Source checks = {.allowed = "t"};
    if (!check_status(L, read_source(L, marking->files[0], &checks)) ||
        !check_status(L, load_source(L, &checks)))
        return false;

    const Function marker = {.body = mark_all, .data = command};
    push_function(L, &marker);
    lua_call(L, 0, 1);
    push_builtin_field(L, "marking.formats", marking->format ? marking->format : "text");
    lua_pushvalue(L, -2);
    lua_call(L, 1, 1);
    fwrite(lua_tostring(L, -1), 1, lua_rawlen(L, -1), stdout);
    lua_getfield(L, -2, "passed");
    return lua_toboolean(L, -1);
}
