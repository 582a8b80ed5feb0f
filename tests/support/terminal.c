/* Usage: terminal PROGRAM [KEYS AWAITED]...
 *
 * Runs the program on a pseudo-terminal. For each pair, types the keys and then waits until the
 * awaited text appears in new output. Copies all output to stdout. Ends with the program's status,
 * or with STUCK if something awaited never came. */
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STUCK = 99, PATIENCE_SECONDS = 60, SIGNALLED = 128 };

static char screen[1 << 20];
static size_t shown, matched;
static pid_t child;

static void give_up(int signal_number) {
    (void)signal_number;
    kill(child, SIGKILL);
    _exit(STUCK);
}

static bool read_more(int terminal) {
    const ssize_t count = read(terminal, screen + shown, sizeof screen - shown - 1);
    if (count <= 0 || write(STDOUT_FILENO, screen + shown, (size_t)count) != count) return false;
    shown += (size_t)count;
    return true;
}

static bool await(int terminal, const char *text) {
    const char *found;
    while (!(found = strstr(screen + matched, text)))
        if (!read_more(terminal)) return false;
    matched = (size_t)(found - screen) + strlen(text);
    return true;
}

int main(int argc, char **argv) {
    int terminal, status;
    child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 200});
    if (child == 0) {
        signal(SIGINT, SIG_DFL); /* a shell ignores it for a job in the background */
        execl(argv[1], argv[1], (char *)NULL);
    }
    if (child <= 0) return STUCK;
    signal(SIGALRM, give_up);
    alarm(PATIENCE_SECONDS);
    for (int i = 2; i + 1 < argc; i += 2)
        if (write(terminal, argv[i], strlen(argv[i])) < 0 || !await(terminal, argv[i + 1]))
            give_up(0);
    while (read_more(terminal)) continue;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}
