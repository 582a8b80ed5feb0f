/* A screen of character cells, and how it becomes text for a terminal. */
#pragma once

#include <stdio.h>

#include "plot/figure.h"

/* A Braille character is a grid of dots. */
enum { DOT_COLUMNS = 2, DOT_ROWS = 4, SHADE_COUNT = 5, EIGHTHS = 8 };
enum { LINK_UP = 1, LINK_RIGHT = 2, LINK_DOWN = 4, LINK_LEFT = 8 };

/* What a cell shows, and what its `value` means. */
typedef enum {
    CELL_EMPTY,
    CELL_DASH,   /* a dashed rule: its links */
    CELL_LINKS,  /* box drawing: the sides that its lines reach */
    CELL_DOTS,   /* bit (column + 2·row) for each dot */
    CELL_POINT,  /* a Shape */
    CELL_STROKE, /* part of a line that is drawn in symbols: a Shape */
    CELL_BAR,    /* how many eighths are filled, from the bottom */
    CELL_SHADE,  /* below SHADE_COUNT */
    CELL_TEXT,   /* none; the text is empty under the second half of a wide character */
} CellKind;

typedef struct Cell {
    CellKind kind;
    unsigned value;
    Colour colour;
    bool bold;
    char text[19]; /* a character, with any accents that combine with it */
} Cell;

typedef struct Screen {
    Cell *cells; /* by rows */
    size_t columns, rows;
    bool ascii, coloured;
} Screen;

/* Leaves out trailing spaces, trailing blank lines, and the last line end. */
void write_screen(const Screen *screen, FILE *stream);
