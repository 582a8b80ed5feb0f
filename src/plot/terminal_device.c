/* Drawing in character cells. Cell (i, j) covers x from i to i + 1, and y from j to j + 1. */
#include <string.h>
#include <utf8proc.h>

#include "base/text_width.h"
#include "plot/cells.h"
#include "plot/devices.h"
#include "plot/layout.h"

enum { DASH_PERIOD = 3, WIDE_BAR = 4 };

static const Metrics cell_metrics = {.line = 1,
                                     .gap = {1, 0},
                                     .tick_spacing = {8, 2.5},
                                     .tick = 0.4,
                                     .axis = 1,
                                     .pixels = 1,
                                     .most_dots = 1000,
                                     .cells = true};

typedef struct Terminal {
    Canvas canvas;
    Screen screen;
} Terminal;

/* NULL off the screen. */
static Cell *cell_at(Canvas *canvas, Point at) {
    const Screen *screen = &((Terminal *)canvas)->screen;
    if (!(at.x >= 0 && at.x < canvas->width && at.y >= 0 && at.y < canvas->height)) return NULL;
    return &screen->cells[(size_t)at.y * screen->columns + (size_t)at.x];
}

/* Later marks cover earlier ones, except that nothing covers text, and a dashed rule covers
 * nothing. Dots join the dots that are there, and links the links. */
static void put(Canvas *canvas, Point at, CellKind kind, unsigned value, Colour colour) {
    Cell *cell = cell_at(canvas, at);
    if (!cell || cell->kind == CELL_TEXT || (kind == CELL_DASH && cell->kind > CELL_DASH)) return;
    if (cell->kind == kind && (kind == CELL_DOTS || kind == CELL_LINKS)) value |= cell->value;
    if (cell->kind == kind && kind == CELL_BAR && cell->value > value) return;
    *cell = (Cell){kind, value, .colour = colour};
}

static double measure_cells(Canvas *canvas, const char *text, Font font) {
    (void)canvas, (void)font;
    return (double)display_width(text, strlen(text));
}

static void put_text(Canvas *canvas, Point at, const char *text, Font font) {
    at.x = round(at.x - measure_cells(canvas, text, font) * font.align / ALIGN_END);
    Cell *latest = NULL;
    while (*text) {
        const size_t size = (size_t)utf8proc_utf8class[(uint8_t)*text];
        const size_t width = display_width(text, size);
        for (size_t part = 0; part < width; part++, at.x++) {
            Cell *cell = cell_at(canvas, at);
            if (cell) *cell = (Cell){CELL_TEXT, .colour = font.colour, .bold = font.bold};
            if (part == 0) latest = cell;
        }
        if (latest && strlen(latest->text) + size < sizeof latest->text)
            strncat(latest->text, text, size);
        text += size;
    }
}

/* From the middle of one cell to the middle of another. A stub within one cell, such as a tick,
 * reaches the side that it points to. */
static void put_rule(Canvas *canvas, Point from, Point to, Pen pen) {
    const bool across = from.y == to.y, backwards = across ? to.x < from.x : to.y < from.y;
    const unsigned ahead =
        across ? (backwards ? LINK_LEFT : LINK_RIGHT) : (backwards ? LINK_UP : LINK_DOWN);
    const unsigned behind = (ahead << 2 | ahead >> 2) & 15;
    const size_t steps = (size_t)fabs(floor(to.x) - floor(from.x) + floor(to.y) - floor(from.y));
    for (size_t i = 0; i <= steps; i++) {
        const double moved = backwards ? -(double)i : (double)i;
        const unsigned sides = (i > 0 ? behind : 0) | (i < steps || !steps ? ahead : 0);
        put(canvas, (Point){from.x + (across ? moved : 0), from.y + (across ? 0 : moved)},
            pen.dashed ? CELL_DASH : CELL_LINKS, sides, pen.colour);
    }
}

/* `travelled` counts dots along the whole line, to keep its dashes even. */
static void put_curve(Canvas *canvas, Point from, Point to, Pen pen, double *travelled) {
    const Screen *screen = &((Terminal *)canvas)->screen;
    const bool in_symbols = (pen.keyed && !screen->coloured) || (screen->ascii && !pen.dashed);
    const double length = fmax(fabs(to.x - from.x) * DOT_COLUMNS, fabs(to.y - from.y) * DOT_ROWS);
    const size_t steps = (size_t)ceil(length) + !length;
    for (size_t i = 0; i <= steps; i++) {
        const double share = (double)i / (double)steps;
        const Point at = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
        if (pen.dashed && fmod(*travelled + share * length, DASH_PERIOD) >= 1) continue;
        const unsigned column = (unsigned)fmin((at.x - floor(at.x)) * DOT_COLUMNS, DOT_COLUMNS - 1);
        const unsigned row = (unsigned)fmin((at.y - floor(at.y)) * DOT_ROWS, DOT_ROWS - 1);
        if (in_symbols)
            put(canvas, at, CELL_STROKE, pen.shape, pen.colour);
        else
            put(canvas, at, CELL_DOTS, 1U << (column + DOT_COLUMNS * row), pen.colour);
    }
    *travelled += length;
}

static void put_line(Canvas *canvas, const Point *points, size_t count, Pen pen) {
    double travelled = 0;
    for (size_t i = 1; i < count; i++) {
        const Point from = points[i - 1], to = points[i];
        if (pen.ruled && (from.x == to.x || from.y == to.y))
            put_rule(canvas, from, to, pen);
        else
            put_curve(canvas, from, to, pen, &travelled);
    }
}

static void put_bar(Canvas *canvas, Box box, Pen pen) {
    const double first = round(box.left), width = fmax(round(box.right) - first, 1);
    /* A wide bar can spare a column, to part it from the next. */
    const size_t columns = (size_t)width - (width >= WIDE_BAR);
    const size_t rows = (size_t)(ceil(box.bottom) - floor(box.top));
    for (size_t j = 0; j < rows; j++) {
        const double y = floor(box.top) + (double)j;
        const unsigned eighths = (unsigned)clamp(round((y + 1 - box.top) * EIGHTHS), 1, EIGHTHS);
        for (size_t i = 0; i < columns; i++)
            put(canvas, (Point){first + (double)i, y}, CELL_BAR, eighths, pen.colour);
    }
}

static void put_dots(Canvas *canvas, const Point *centres, size_t count, Pen pen) {
    for (size_t i = 0; i < count; i++) put(canvas, centres[i], CELL_POINT, pen.shape, pen.colour);
}

static void put_raster(Canvas *canvas, Raster raster, Colour colour) {
    for (size_t j = 0; j < raster.rows; j++)
        for (size_t i = 0; i < raster.columns; i++) {
            const unsigned ink = raster.ink[j * raster.columns + i];
            const Point at = {raster.box.left + (double)i, raster.box.top + (double)j};
            if (ink)
                put(canvas, at, CELL_SHADE, (ink - PALEST_INK) * SHADE_COUNT / (256 - PALEST_INK),
                    colour);
        }
}

static const Device terminal_device = {measure_cells, put_text, put_line,  NULL,
                                       put_bar,       put_dots, put_raster};

bool write_cells(Task *task, const Figure *figure, Page page, FILE *stream) {
    const size_t columns = (size_t)page.width, rows = (size_t)page.height;
    Terminal terminal = {
        {task, &terminal_device, cell_metrics, (double)columns, (double)rows},
        {NEW_ZEROS(task, Cell, columns * rows), columns, rows, page.ascii, page.coloured}};
    terminal.canvas.metrics.ascii = page.ascii;
    if (failed(task) || !draw_figure(&terminal.canvas, figure)) return false;
    write_screen(&terminal.screen, stream);
    return true;
}
