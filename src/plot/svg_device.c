/* SVG. Cairo's own turns text into outlines, which cannot be searched, copied or read aloud, so
 * here Cairo only measures text and packs rasters.
 *
 * The markup has no ids or style sheets, so any number of plots can stand in one HTML page. Its
 * unit is a tenth of a point, so numbers are whole, and safe from the locale's decimal mark. */
#include "plot/devices.h"
#include "plot/layout.h"
#include "plot/picture.h"

typedef struct Svg {
    Picture picture;
    FILE *stream;
} Svg;

static FILE *stream_of(Canvas *canvas) {
    return ((Svg *)canvas)->stream;
}

static long units(double points) {
    return lround(10 * points);
}

static void write_ink(FILE *stream, const char *use, Colour colour, double opacity) {
    fprintf(stream, " %s=\"#%06x\"", use, (unsigned)colour);
    if (opacity < 1) fprintf(stream, " %s-opacity=\"0.%02d\"", use, (int)(100 * opacity));
}

static void write_path(FILE *stream, const Point *points, size_t count) {
    fputs("<path d=\"M", stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s%ld %ld", i ? " " : "", units(points[i].x), units(points[i].y));
    fputc('"', stream);
}

static void write_escaped(FILE *stream, const char *text) {
    for (; *text; text++) {
        const char *entity = *text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;";
        if (*text == '<' || *text == '>' || *text == '&')
            fputs(entity, stream);
        else
            fputc(*text, stream);
    }
}

static void svg_text(Canvas *canvas, Point at, const char *text, Font font) {
    static const char *const anchors[] = {"start", "middle", "end"};
    FILE *stream = stream_of(canvas);
    fprintf(stream, "<text x=\"%ld\" y=\"%ld\" font-size=\"%ld\" text-anchor=\"%s\"%s", units(at.x),
            units(at.y + BASELINE * font.size), units(font.size), anchors[font.align],
            font.bold ? " font-weight=\"bold\"" : "");
    if (font.angle != 0)
        fprintf(stream, " transform=\"rotate(%ld %ld %ld)\"", -lround(font.angle), units(at.x),
                units(at.y));
    write_ink(stream, "fill", font.colour, 1);
    fputc('>', stream);
    write_escaped(stream, text);
    fputs("</text>\n", stream);
}

static void svg_line(Canvas *canvas, const Point *points, size_t count, Pen pen) {
    FILE *stream = stream_of(canvas);
    write_path(stream, points, count);
    write_ink(stream, "stroke", pen.colour, pen.opacity);
    if (pen.dashed) fprintf(stream, " stroke-dasharray=\"%ld %ld\"", units(DASH), units(DASH_GAP));
    fprintf(stream, " stroke-width=\"%ld\"%s/>\n", units(pen.size),
            pen.ruled ? "" : " stroke-linejoin=\"round\"");
}

static void svg_area(Canvas *canvas, const Point *corners, size_t count, Pen pen) {
    FILE *stream = stream_of(canvas);
    write_path(stream, corners, count);
    write_ink(stream, "fill", pen.colour, pen.opacity);
    fputs("/>\n", stream);
}

static void svg_dots(Canvas *canvas, const Point *centres, size_t count, Pen pen) {
    FILE *stream = stream_of(canvas);
    fputs("<g", stream);
    write_ink(stream, pen.shape == SHAPE_RING ? "stroke" : "fill", pen.colour, pen.opacity);
    fprintf(stream, " stroke-width=\"%ld\">\n", units(RING_WIDTH));
    for (size_t i = 0; i < count; i++) {
        Point corners[4];
        const size_t corner_count = shape_corners(pen.shape, centres[i], pen.size, corners);
        if (corner_count)
            write_path(stream, corners, corner_count);
        else
            fprintf(stream, "<circle cx=\"%ld\" cy=\"%ld\" r=\"%ld\"", units(centres[i].x),
                    units(centres[i].y), units(pen.size));
        fputs("/>\n", stream);
    }
    fputs("</g>\n", stream);
}

/* Base 64: six bits to a character. */
typedef struct Encoder {
    FILE *stream;
    uint32_t bits;
    unsigned count; /* of the bits that are waiting */
} Encoder;

static void push_bits(Encoder *encoder, unsigned bits, unsigned count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    encoder->bits = (encoder->bits & 0xff) << count | bits;
    for (encoder->count += count; encoder->count >= 6;) {
        encoder->count -= 6;
        putc_unlocked(digits[encoder->bits >> encoder->count & 63], encoder->stream);
    }
}

static cairo_status_t encode_bytes(void *encoder, const unsigned char *bytes, unsigned size) {
    for (unsigned i = 0; i < size; i++) push_bits(encoder, bytes[i], 8);
    return CAIRO_STATUS_SUCCESS;
}

static void finish_encoding(Encoder *encoder) {
    const unsigned waiting = encoder->count;
    if (!waiting) return;
    push_bits(encoder, 0, 6 - waiting);
    fputs(waiting == 2 ? "==" : "=", encoder->stream);
}

static void svg_raster(Canvas *canvas, Raster raster, Colour colour) {
    Encoder encoder = {.stream = stream_of(canvas)};
    const Box box = raster.box;
    fprintf(encoder.stream,
            "<image x=\"%ld\" y=\"%ld\" width=\"%ld\" height=\"%ld\" preserveAspectRatio=\"none\" "
            "xlink:href=\"data:image/png;base64,",
            units(box.left), units(box.top), units(box.right - box.left),
            units(box.bottom - box.top));
    cairo_surface_t *surface = raster_surface(raster, colour);
    check_cairo(canvas->task, cairo_surface_write_to_png_stream(surface, encode_bytes, &encoder));
    cairo_surface_destroy(surface);
    finish_encoding(&encoder);
    fputs("\"/>\n", encoder.stream);
}

static const Device svg_device = {picture_measure, svg_text, svg_line,  svg_area,
                                  picture_bar,     svg_dots, svg_raster};

bool write_svg(Task *task, const Figure *figure, Page page, FILE *stream) {
    cairo_surface_t *for_measuring = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    Svg svg = {picture_begin(task, &svg_device, for_measuring, page.width, page.height), stream};
    fprintf(
        stream,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%ldpt\" height=\"%ldpt\" viewBox=\"0 0 %ld %ld\" fill=\"none\" "
        "font-family=\"" FONT_FAMILY ", Arial, sans-serif\">\n",
        lround(page.width), lround(page.height), units(page.width), units(page.height));
    Canvas *canvas = &svg.picture.canvas;
    fill_box(canvas, (Box){0, 0, page.width, page.height}, (Pen){WHITE, .opacity = 1});
    draw_figure(canvas, figure);
    fputs("</svg>\n", stream);
    return picture_end(&svg.picture);
}
