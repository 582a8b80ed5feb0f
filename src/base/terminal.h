/* What is at the other end of a file descriptor. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether it is a terminal that understands escape sequences. */
bool terminal_is_capable(int descriptor);
/* And whether the user has not refused colour, with NO_COLOR. */
bool terminal_takes_colour(int descriptor);

typedef struct Dimensions {
    size_t columns, lines;
} Dimensions;

/* Those of a standard terminal when the output goes elsewhere. */
Dimensions terminal_dimensions(int descriptor);
