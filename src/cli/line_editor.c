#include "cli/line_editor.h"

#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <readline/readline.h>

#include "cli/completion.h"
#include "cli/history.h"

static bool on_terminal;
static volatile sig_atomic_t cancelled;

/* Readline's callback has no context. */
static struct {
    bool done;
    char *text; /* from malloc; NULL at the end of the input */
} line;

static void on_cancel(int signal_number) {
    (void)signal_number;
    cancelled = true;
}

void editor_start(lua_State *L) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_cancel}, NULL);
    on_terminal = isatty(STDIN_FILENO);
    if (!on_terminal) return;
    setlocale(LC_CTYPE, "");
    rl_readline_name = "tenfold";
    rl_persistent_signal_handlers = 1;
    rl_change_environment = 0;
    completion_start(L);
    history_load();
    rl_initialize();
}

static void take_line(char *text) {
    line.text = text;
    line.done = true;
    rl_callback_handler_remove();
}

/* Readline only notes a signal, perhaps on another thread, and acts on it when asked. So the wait
 * for a key is cut short now and then. Its handling of Ctrl-C ends in on_cancel(). */
static void edit_line(const char *prompt) {
    enum { WAIT_MILLISECONDS = 100 };
    rl_reset_screen_size();
    rl_callback_handler_install(prompt, take_line);
    while (!line.done && !cancelled) {
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        const bool has_key = poll(&input, 1, WAIT_MILLISECONDS) > 0;
        rl_check_signals();
        if (has_key && !cancelled) rl_callback_read_char();
    }
    if (line.done) return;
    rl_callback_sigcleanup();
    rl_callback_handler_remove();
}

static void read_plain_line(const char *prompt) {
    size_t capacity = 0;
    fputs(prompt, stdout);
    fflush(stdout);
    const ssize_t length = getline(&line.text, &capacity, stdin);
    line.done = length > 0;
    if (line.done) {
        line.text[length - (line.text[length - 1] == '\n')] = '\0';
    } else {
        free(line.text);
        line.text = NULL;
    }
}

Input editor_read(lua_State *L, const char *prompt, const char *pending) {
    free(line.text);
    line.text = NULL;
    line.done = false;
    cancelled = false;
    clearerr(stdin);
    completion_continues(pending);
    (on_terminal ? edit_line : read_plain_line)(prompt);
    if (line.text) {
        lua_pushstring(L, line.text);
        return INPUT_LINE;
    }
    putchar('\n');
    return cancelled ? INPUT_CANCELLED : INPUT_ENDED;
}

void editor_remember(const char *statement) {
    if (on_terminal) history_record(statement);
}
