#include "plot/picture.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

/* Cairo and Fontconfig load fonts on first use, and keep them until told otherwise. */
static void release_fonts(void) {
    cairo_debug_reset_static_data();
    FcFini();
}

Picture picture_begin(Task *task, const Device *device, cairo_surface_t *surface, double width,
                      double height) {
    static bool fonts_in_use;
    if (!fonts_in_use) fonts_in_use = atexit(release_fonts) == 0;
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);

    /* Without hinting, text has the same width at every resolution. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    return (Picture){{task, device, picture_metrics, width, height}, cairo};
}

bool check_cairo(Task *task, cairo_status_t status) {
    if (status == CAIRO_STATUS_SUCCESS) return !failed(task);
    if (status == CAIRO_STATUS_NO_MEMORY) return fail_as(task, FAILURE_MEMORY, "not enough memory");
    return fail(task, "cannot draw the plot: %s", cairo_status_to_string(status));
}

bool picture_end(Picture *picture) {
    const cairo_status_t status = cairo_status(picture->cairo);
    cairo_destroy(picture->cairo);
    return check_cairo(picture->canvas.task, status);
}

double picture_select_font(cairo_t *cairo, const char *text, Font font) {
    cairo_select_font_face(cairo, FONT_FAMILY, CAIRO_FONT_SLANT_NORMAL,
                           font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, font.size);
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

double picture_measure(Canvas *canvas, const char *text, Font font) {
    return picture_select_font(((Picture *)canvas)->cairo, text, font);
}

void picture_bar(Canvas *canvas, Box box, Pen pen) {
    const double gap = fmin(0.35, (box.right - box.left) / 10);
    fill_box(canvas, (Box){box.left + gap, box.top, box.right - gap, box.bottom}, pen);
}

/* Cairo's pixels have their colour already multiplied by their opacity. */
static uint32_t premultiplied(Colour colour, uint32_t opacity) {
    uint32_t pixel = opacity << 24;
    for (int shift = 0; shift < 24; shift += 8)
        pixel |= (colour >> shift & 0xff) * opacity / 0xff << shift;
    return pixel;
}

cairo_surface_t *raster_surface(Raster raster, Colour colour) {
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)raster.columns, (int)raster.rows);
    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS) return surface;
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(surface);
    const size_t stride = (size_t)cairo_image_surface_get_stride(surface) / sizeof *pixels;
    for (size_t row = 0; row < raster.rows; row++)
        for (size_t column = 0; column < raster.columns; column++)
            pixels[row * stride + column] =
                premultiplied(colour, raster.ink[row * raster.columns + column]);
    cairo_surface_mark_dirty(surface);
    return surface;
}
