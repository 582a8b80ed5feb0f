/* How much room text takes on a terminal. */
#pragma once

#include <stddef.h>

/* In cells. A byte that is not UTF-8 takes one. */
size_t display_width(const char *text, size_t length);
