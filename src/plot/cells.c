#include "plot/cells.h"

/* Where there are two rows of symbols, the first is for Unicode and the second for ASCII. */
static const char *const links[2][16] = {
    {" ", "│", "─", "└", "│", "│", "┌", "├", "─", "┘", "─", "┴", "┐", "┤", "┬", "┼"},
    {" ", "|", "-", "+", "|", "|", "+", "+", "-", "+", "-", "+", "+", "+", "+", "+"}};
static const char *const dashes[2][2] = {{"╌", "┊"}, {"-", ":"}};
static const char *const points[2][5] = {{"•", "▴", "▪", "×", "◉"}, {"o", "^", "#", "x", "@"}};
static const char *const strokes[5] = {"*", "+", "=", "~", "@"};
static const char *const bars[2][EIGHTHS + 1] = {{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
                                                 {" ", "_", "_", "_", "#", "#", "#", "#", "#"}};
static const char *const shades[2][SHADE_COUNT] = {{"·", "░", "▒", "▓", "█"},
                                                   {".", ":", "o", "O", "#"}};

static void write_braille(unsigned dots, FILE *stream) {
    /* Unicode numbers the dots down each column, and adds the bottom row last. */
    static const unsigned bits[DOT_COLUMNS * DOT_ROWS] = {1, 8, 2, 16, 4, 32, 64, 128};
    unsigned pattern = 0;
    for (size_t i = 0; i < COUNT_OF(bits); i++) pattern |= dots >> i & 1 ? bits[i] : 0;
    fprintf(stream, "\xe2%c%c", 0xa0 | pattern >> 6, 0x80 | (pattern & 63));
}

/* The character whose ink is at about the same height as the dots. */
static char nearest_ascii(unsigned dots) {
    const bool top = dots & 0x03, middle = dots & 0x3c, bottom = dots & 0xc0;
    if (top && bottom) return '|';
    if (top) return '\'';
    return middle && !bottom ? '-' : '.';
}

static void write_symbol(const Cell *cell, bool ascii, FILE *stream) {
    const char *symbol = cell->kind == CELL_TEXT ? cell->text : " ";
    const unsigned value = cell->value;
    if (cell->kind == CELL_DASH) symbol = dashes[ascii][(value & (LINK_UP | LINK_DOWN)) != 0];
    if (cell->kind == CELL_LINKS) symbol = links[ascii][value];
    if (cell->kind == CELL_POINT) symbol = points[ascii][value];
    if (cell->kind == CELL_STROKE) symbol = strokes[value];
    if (cell->kind == CELL_BAR) symbol = bars[ascii][value];
    if (cell->kind == CELL_SHADE) symbol = shades[ascii][value];
    if (cell->kind != CELL_DOTS)
        fputs(symbol, stream);
    else if (ascii)
        fputc(nearest_ascii(value), stream);
    else
        write_braille(value, stream);
}

enum { PLAIN = 0, BOLD = 1, COLOUR_CUBE = 16, MID_GREY = 244, DARK = 0x40 };

/* PLAIN, BOLD, or one of the terminal's 256 colours. Ink is left as the terminal's own colour for
 * text, because the background may be dark. */
static unsigned style_of(const Cell *cell) {
    const unsigned red = cell->colour >> 16, green = cell->colour >> 8 & 0xff,
                   blue = cell->colour & 0xff;
    if (cell->bold) return BOLD;
    if (red == green && green == blue) return red < DARK ? PLAIN : MID_GREY;
    const unsigned channels[] = {red, green, blue};
    unsigned index = 0;
    /* The cube's levels are 0, then 95 to 255 by 40. */
    for (size_t i = 0; i < COUNT_OF(channels); i++)
        index = 6 * index + (channels[i] < 48    ? 0
                             : channels[i] < 115 ? 1
                                                 : (channels[i] - 35) / 40);
    return COLOUR_CUBE + index;
}

static void change_style(unsigned *style, unsigned wanted, FILE *stream) {
    if (wanted == *style) return;
    *style = wanted;
    if (wanted >= COLOUR_CUBE)
        fprintf(stream, "\033[0;38;5;%um", wanted);
    else
        fputs(wanted == BOLD ? "\033[0;1m" : "\033[0m", stream);
}

void write_screen(const Screen *screen, FILE *stream) {
    size_t used = screen->rows * screen->columns;
    while (used && screen->cells[used - 1].kind == CELL_EMPTY) used--;
    for (size_t row = 0; row * screen->columns < used; row++) {
        const Cell *cells = screen->cells + row * screen->columns;
        size_t length = screen->columns;
        while (length && cells[length - 1].kind == CELL_EMPTY) length--;
        unsigned style = PLAIN;
        if (row) fputc('\n', stream);
        for (size_t i = 0; i < length; i++) {
            if (screen->coloured && cells[i].kind != CELL_EMPTY)
                change_style(&style, style_of(&cells[i]), stream);
            write_symbol(&cells[i], screen->ascii, stream);
        }
        change_style(&style, PLAIN, stream);
    }
}
