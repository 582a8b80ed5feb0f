#include "base/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_COLUMNS = 80, DEFAULT_LINES = 24 };

bool terminal_is_capable(int descriptor) {
    const char *kind = getenv("TERM");
    return kind && strcmp(kind, "dumb") != 0 && isatty(descriptor);
}

bool terminal_takes_colour(int descriptor) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is_capable(descriptor);
}

Dimensions terminal_dimensions(int descriptor) {
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col && size.ws_row)
        return (Dimensions){size.ws_col, size.ws_row};
    return (Dimensions){DEFAULT_COLUMNS, DEFAULT_LINES};
}
