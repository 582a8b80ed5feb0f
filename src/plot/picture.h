/* What the three kinds of picture share, so that they look alike. */
#pragma once

#include <cairo.h>

#include "plot/canvas.h"

#define FONT_FAMILY "Helvetica"
#define BASELINE 0.35 /* below the middle of the letters, as a share of the font's size */
#define RING_WIDTH 1.2
#define DASH 4.0
#define DASH_GAP 3.0

typedef struct Picture {
    Canvas canvas;
    cairo_t *cairo; /* in points */
} Picture;

/* Takes over the surface. Pair it with picture_end(), which reports any failure of Cairo's. */
Picture picture_begin(Task *task, const Device *device, cairo_surface_t *surface, double width,
                      double height);
bool picture_end(Picture *picture);

double picture_measure(Canvas *canvas, const char *text, Font font);
/* Sets the font, and returns the width of the text in it. */
double picture_select_font(cairo_t *cairo, const char *text, Font font);
/* In terms of the device's areas and lines. */
void picture_bar(Canvas *canvas, Box box, Pen pen);

/* The caller destroys it. */
cairo_surface_t *raster_surface(Raster raster, Colour colour);
bool check_cairo(Task *task, cairo_status_t status);
