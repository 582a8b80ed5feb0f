/* What a figure is drawn on. The unit is a printer's point in a picture, and a cell in the
 * terminal. Nothing that a device must draw lies far outside it, so devices need not clip. */
#pragma once

#include "plot/geometry.h"

typedef struct Pen {
    Colour colour;
    double size; /* in points: a line's width, or a dot's radius */
    double opacity;
    Shape shape;
    bool dashed;
    bool ruled; /* part of a frame, box or error bar: the terminal joins these up */
    bool keyed; /* to be told from other lines by the legend alone */
} Pen;

typedef enum { ALIGN_START, ALIGN_MIDDLE, ALIGN_END } Align;

typedef struct Font {
    Colour colour;
    double size; /* in points */
    bool bold;
    Align align;
    double angle; /* in degrees, anticlockwise */
} Font;

enum { PALEST_INK = 80 };

/* How strongly each pixel of a box is inked, by rows from the top: 0, or PALEST_INK to 255. */
typedef struct Raster {
    Box box;
    size_t columns, rows;
    const uint8_t *ink;
} Raster;

typedef struct Metrics {
    double line;        /* the height of a line of text */
    Point gap;          /* between things that must not touch */
    Point tick_spacing; /* the least that is comfortable */
    double tick;        /* its length */
    double axis;        /* the room that an axis line takes */
    double pixels;      /* of a raster, to each unit */
    size_t most_dots;   /* more points than this are drawn as a raster */
    bool cells;         /* text cannot be turned, and nothing can lie behind anything else */
    bool ascii;
} Metrics;

typedef struct Canvas Canvas;

typedef struct Device {
    double (*measure)(Canvas *canvas, const char *text, Font font);
    /* `at` is level with the middle of the letters. */
    void (*text)(Canvas *canvas, Point at, const char *text, Font font);
    void (*line)(Canvas *canvas, const Point *points, size_t count, Pen pen);
    /* Not for cells. */
    void (*area)(Canvas *canvas, const Point *corners, size_t count, Pen pen);
    void (*bar)(Canvas *canvas, Box box, Pen pen);
    void (*dots)(Canvas *canvas, const Point *centres, size_t count, Pen pen);
    void (*raster)(Canvas *canvas, Raster raster, Colour colour);
} Device;

/* The first member of each device's own state. */
struct Canvas {
    Task *task;
    const Device *device;
    Metrics metrics;
    double width, height;
};

extern const Metrics picture_metrics;
extern const Font small_font, axis_font, title_font;

static inline Font aligned(Font font, Align align) {
    font.align = align;
    return font;
}

/* Any bytes may be given as text. A device sees only printable UTF-8, cut short with an ellipsis
 * to fit `room`. */
double text_extent(Canvas *canvas, const char *text, Font font);
void draw_text(Canvas *canvas, Point at, const char *text, Font font, double room);
/* The font, made somewhat smaller if the text would not fit. */
Font font_to_fit(Canvas *canvas, const char *text, Font font, double room);

void draw_segment(Canvas *canvas, Point from, Point to, Pen pen);
void fill_box(Canvas *canvas, Box box, Pen pen);
