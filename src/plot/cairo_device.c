/* PNG and PDF. */
#include <cairo-pdf.h>

#include "plot/devices.h"
#include "plot/layout.h"
#include "plot/picture.h"

static cairo_t *inked(Canvas *canvas, Colour colour, double opacity) {
    cairo_t *cairo = ((Picture *)canvas)->cairo;
    cairo_set_source_rgba(cairo, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                          (colour & 0xff) / 255.0, opacity);
    return cairo;
}

static void trace_path(cairo_t *cairo, const Point *points, size_t count) {
    cairo_new_path(cairo);
    for (size_t i = 0; i < count; i++) cairo_line_to(cairo, points[i].x, points[i].y);
}

static void stroke(cairo_t *cairo, double width, bool dashed, bool ruled) {
    cairo_set_line_width(cairo, width);
    cairo_set_dash(cairo, (const double[]){DASH, DASH_GAP}, dashed ? 2 : 0, 0);
    cairo_set_line_join(cairo, ruled ? CAIRO_LINE_JOIN_MITER : CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(cairo);
}

static void paint_text(Canvas *canvas, Point at, const char *text, Font font) {
    cairo_t *cairo = inked(canvas, font.colour, 1);
    const double width = picture_select_font(cairo, text, font);
    cairo_save(cairo);
    cairo_translate(cairo, at.x, at.y);
    cairo_rotate(cairo, -font.angle * M_PI / 180);
    cairo_move_to(cairo, -width * font.align / ALIGN_END, BASELINE * font.size);
    cairo_show_text(cairo, text);
    cairo_restore(cairo);
}

static void paint_line(Canvas *canvas, const Point *points, size_t count, Pen pen) {
    cairo_t *cairo = inked(canvas, pen.colour, pen.opacity);
    trace_path(cairo, points, count);
    stroke(cairo, pen.size, pen.dashed, pen.ruled);
}

static void paint_area(Canvas *canvas, const Point *corners, size_t count, Pen pen) {
    cairo_t *cairo = inked(canvas, pen.colour, pen.opacity);
    trace_path(cairo, corners, count);
    cairo_fill(cairo);
}

static void paint_dots(Canvas *canvas, const Point *centres, size_t count, Pen pen) {
    cairo_t *cairo = inked(canvas, pen.colour, pen.opacity);
    for (size_t i = 0; i < count; i++) {
        Point corners[4];
        const size_t corner_count = shape_corners(pen.shape, centres[i], pen.size, corners);
        trace_path(cairo, corners, corner_count);
        if (!corner_count) cairo_arc(cairo, centres[i].x, centres[i].y, pen.size, 0, 2 * M_PI);
        if (pen.shape == SHAPE_RING)
            stroke(cairo, RING_WIDTH, false, false);
        else
            cairo_fill(cairo);
    }
}

static void paint_raster(Canvas *canvas, Raster raster, Colour colour) {
    cairo_t *cairo = ((Picture *)canvas)->cairo;
    cairo_surface_t *surface = raster_surface(raster, colour);
    const Box box = raster.box;
    cairo_save(cairo);
    cairo_translate(cairo, box.left, box.top);
    cairo_scale(cairo, (box.right - box.left) / (double)raster.columns,
                (box.bottom - box.top) / (double)raster.rows);
    cairo_set_source_surface(cairo, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(cairo);
    cairo_restore(cairo);
    cairo_surface_destroy(surface);
}

static const Device cairo_device = {picture_measure, paint_text, paint_line,  paint_area,
                                    picture_bar,     paint_dots, paint_raster};

static cairo_status_t write_bytes(void *stream, const unsigned char *bytes, unsigned size) {
    return fwrite(bytes, 1, size, stream) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

bool write_png(Task *task, const Figure *figure, Page page, FILE *stream) {
    const double pixels = picture_metrics.pixels;
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)lround(page.width * pixels), (int)lround(page.height * pixels));
    Picture picture = picture_begin(task, &cairo_device, surface, page.width, page.height);
    cairo_scale(picture.cairo, pixels, pixels);
    cairo_paint(inked(&picture.canvas, WHITE, 1));
    if (check_cairo(task, cairo_status(picture.cairo)) && draw_figure(&picture.canvas, figure))
        check_cairo(task, cairo_surface_write_to_png_stream(surface, write_bytes, stream));
    return picture_end(&picture);
}

bool write_pdf(Task *task, const Figure *figure, Page page, FILE *stream) {
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(write_bytes, stream, page.width, page.height);
    Picture picture = picture_begin(task, &cairo_device, surface, page.width, page.height);
    if (check_cairo(task, cairo_status(picture.cairo)) && draw_figure(&picture.canvas, figure)) {
        cairo_surface_finish(surface);
        check_cairo(task, cairo_surface_status(surface));
    }
    return picture_end(&picture);
}
