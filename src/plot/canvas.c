#include "plot/canvas.h"

#include <string.h>
#include <utf8proc.h>

enum { MOST_CHARACTERS = 240, LONGEST_CHARACTER = 4, REPLACEMENT_CHARACTER = 0xfffd };

const Metrics picture_metrics = {.line = 12,
                                 .gap = {5, 4},
                                 .tick_spacing = {42, 27},
                                 .tick = 3.5,
                                 .pixels = 200.0 / 72,
                                 .most_dots = 10000};

const Font small_font = {INK, .size = 9}, axis_font = {INK, .size = 10, .align = ALIGN_MIDDLE},
           title_font = {INK, .size = 11, .bold = true};

typedef struct Printable {
    char text[MOST_CHARACTERS * LONGEST_CHARACTER + sizeof "..."];
    size_t ends[MOST_CHARACTERS + 1]; /* of the first 0, 1, 2... characters */
    size_t count;
} Printable;

/* Controls would command a terminal, reorder the text around them, or be refused by XML. */
static int32_t printable_character(int32_t point, bool ascii) {
    const utf8proc_category_t category = utf8proc_category(point);
    if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF) return ' ';
    if (ascii && point > '~') return '?';
    const bool is_character = (point & 0xfffe) != 0xfffe && (point < 0xfdd0 || point > 0xfdef);
    return is_character ? point : REPLACEMENT_CHARACTER;
}

static void make_printable(const Canvas *canvas, const char *text, Printable *out) {
    size_t length = out->ends[0] = out->count = 0;
    while (*text && out->count < MOST_CHARACTERS) {
        int32_t point;
        const ptrdiff_t size = utf8proc_iterate(
            (const uint8_t *)text, (ptrdiff_t)strnlen(text, LONGEST_CHARACTER), &point);
        text += size > 0 ? size : 1;
        point =
            printable_character(size > 0 ? point : REPLACEMENT_CHARACTER, canvas->metrics.ascii);
        length += (size_t)utf8proc_encode_char(point, (uint8_t *)out->text + length);
        out->ends[++out->count] = length;
    }
    out->text[length] = '\0';
}

double text_extent(Canvas *canvas, const char *text, Font font) {
    Printable printable;
    make_printable(canvas, text, &printable);
    return canvas->device->measure(canvas, printable.text, font);
}

void draw_text(Canvas *canvas, Point at, const char *text, Font font, double room) {
    Printable shown;
    make_printable(canvas, text, &shown);
    while (canvas->device->measure(canvas, shown.text, font) > room + 1e-6) {
        if (shown.count <= 1) return;
        strcpy(shown.text + shown.ends[--shown.count], canvas->metrics.ascii ? "~" : "…");
    }
    if (shown.count) canvas->device->text(canvas, at, shown.text, font);
}

Font font_to_fit(Canvas *canvas, const char *text, Font font, double room) {
    const double smallest = font.size * 0.8;
    while (font.size > smallest && text_extent(canvas, text, font) > room) font.size -= 0.5;
    return font;
}

void draw_segment(Canvas *canvas, Point from, Point to, Pen pen) {
    canvas->device->line(canvas, (const Point[]){from, to}, 2, pen);
}

void fill_box(Canvas *canvas, Box box, Pen pen) {
    Point outline[5];
    box_outline(box, outline);
    canvas->device->area(canvas, outline, 4, pen);
}
