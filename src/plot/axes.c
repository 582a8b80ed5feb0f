#include "plot/axes.h"

#include "plot/ticks.h"

#define SLANT 40.0 /* degrees, for category names that do not fit side by side */

enum { SHORTEST_NAME = 5, X_AXIS_LINES = 2 };

static const Pen axis_pen = {INK, .size = 0.6, .opacity = 1, .ruled = true};
static const Pen grid_pen = {GRID_GREY, .size = 0.5, .opacity = 1};

/* The labelled places along one axis: its ticks, or every `stride`th category. */
typedef struct Ruler {
    const Scale *scale;
    Ticks ticks;
    size_t count, stride;
    double room; /* for the text of one label */
    bool slanted;
} Ruler;

static bool is_categorical(const Ruler *ruler) {
    return ruler->scale->categories.count > 0;
}

static const char *ruler_label(const Ruler *ruler, size_t i) {
    return is_categorical(ruler) ? ruler->scale->categories.items[i] : ruler->ticks.items[i].label;
}

/* NaN for a category that the axis's limits leave out. */
static double ruler_place(const Ruler *ruler, size_t i) {
    const Scale *scale = ruler->scale;
    const double position = is_categorical(ruler) ? (double)i + 1 : ruler->ticks.items[i].position;
    const bool within =
        position >= fmin(scale->first, scale->last) && position <= fmax(scale->first, scale->last);
    return within ? scale_place(scale, position) : NAN;
}

static double widest_label(Canvas *canvas, const Ruler *ruler) {
    double widest = 0;
    for (size_t i = 0; i < ruler->count; i += ruler->stride)
        widest = fmax(widest, text_extent(canvas, ruler_label(ruler, i), small_font));
    return widest;
}

static double category_spacing(const Scale *scale) {
    return fabs((scale->end - scale->start) / (scale->last - scale->first));
}

/* Keeps as many categories as can each have `needed` room. */
static void thin_out(Ruler *ruler, double needed) {
    ruler->stride = (size_t)clamp(ceil(needed / category_spacing(ruler->scale) - 0.01), 1,
                                  (double)ruler->count);
}

static void make_ruler(Canvas *canvas, const Scale *scale, bool horizontal, Ruler *ruler) {
    *ruler = (Ruler){scale, .count = scale->categories.count, .stride = 1, .room = INFINITY};
    if (is_categorical(ruler)) {
        thin_out(ruler, canvas->metrics.line * (canvas->metrics.cells ? 1 : 0.85));
        return;
    }
    choose_ticks(canvas, scale, horizontal, &ruler->ticks);
    ruler->count = ruler->ticks.count;
}

/* Names that would collide are slanted in a picture, and shortened in the terminal. Returns the
 * height that the labels take. */
static double fit_names_below(Canvas *canvas, Ruler *ruler, double most_height) {
    const Metrics *metrics = &canvas->metrics;
    if (!is_categorical(ruler)) return metrics->line;
    const double widest = widest_label(canvas, ruler), spacing = category_spacing(ruler->scale);
    if (metrics->cells) {
        thin_out(ruler, fmin(widest, SHORTEST_NAME) + metrics->gap.x);
        ruler->room = floor(spacing * (double)ruler->stride) - metrics->gap.x;
    }
    if (metrics->cells || widest + metrics->gap.x <= spacing) return metrics->line;
    const double rise = sin(SLANT * M_PI / 180);
    thin_out(ruler, small_font.size / rise);
    ruler->slanted = true;
    ruler->room = fmin(widest, most_height / rise);
    return ruler->room * rise + metrics->line / 2;
}

/* How far the first slanted name reaches to the left of the axis. */
static double slanted_overhang(Canvas *canvas, const Ruler *ruler) {
    if (!ruler->slanted) return 0;
    const double length = fmin(text_extent(canvas, ruler_label(ruler, 0), small_font), ruler->room);
    return length * cos(SLANT * M_PI / 180) - category_spacing(ruler->scale) / 4;
}

/* A label at the edge moves inwards, unless it would then touch the previous one, in *taken. */
static void draw_x_label(Canvas *canvas, const Ruler *ruler, size_t i, Point at, Box box,
                         Box *taken) {
    Font font = aligned(small_font, ALIGN_MIDDLE);
    const char *label = ruler_label(ruler, i);
    double room = ruler->room;
    if (ruler->slanted) {
        font.align = ALIGN_END;
        font.angle = SLANT;
        room = fmin(room, (at.x - box.left) / cos(SLANT * M_PI / 180));
    } else {
        const double half = fmin(room, text_extent(canvas, label, font)) / 2;
        at.x = clamp(at.x, box.left + half, box.right - half);
        const double reach = half + canvas->metrics.gap.x / 2 - 0.01;
        const Box own = {at.x - reach, box.top, at.x + reach, box.bottom};
        if (boxes_overlap(own, *taken)) return;
        *taken = own;
    }
    draw_text(canvas, at, label, font, room);
}

/* `corner` is where the two axis lines meet. */
static void draw_x_axis(Canvas *canvas, const Ruler *ruler, Box area, Point corner, Box box) {
    const Metrics *metrics = &canvas->metrics;
    const double label_y = corner.y + (metrics->cells ? 1 : metrics->tick + metrics->line * 0.6);
    Box taken = {0};
    for (size_t i = 0; i < ruler->count; i += ruler->stride) {
        const double x = ruler_place(ruler, i);
        if (isnan(x)) continue;
        if (!metrics->cells && !is_categorical(ruler))
            draw_segment(canvas, (Point){x, area.top}, (Point){x, area.bottom}, grid_pen);
        draw_segment(canvas, (Point){x, corner.y}, (Point){x, corner.y + metrics->tick}, axis_pen);
        draw_x_label(canvas, ruler, i, (Point){x, label_y}, box, &taken);
    }
}

static void draw_y_axis(Canvas *canvas, const Ruler *ruler, Box area, Point corner) {
    const Metrics *metrics = &canvas->metrics;
    const double label_x = corner.x - (metrics->cells ? 1.5 : metrics->tick + metrics->gap.x / 2);
    for (size_t i = 0; i < ruler->count; i += ruler->stride) {
        const double y = ruler_place(ruler, i);
        if (isnan(y)) continue;
        if (!metrics->cells)
            draw_segment(canvas, (Point){area.left, y}, (Point){area.right, y}, grid_pen);
        draw_segment(canvas, (Point){corner.x, y}, (Point){corner.x - metrics->tick, y}, axis_pen);
        draw_text(canvas, (Point){label_x, y}, ruler_label(ruler, i),
                  aligned(small_font, ALIGN_END), ruler->room);
    }
}

/* Centres the name on `at`, or as near as it can while staying in the box. */
static void draw_name(Canvas *canvas, const char *name, Point at, bool turned, Box box) {
    if (!name) return;
    const double room = turned ? box.bottom - box.top : box.right - box.left;
    Font font = font_to_fit(canvas, name, axis_font, room);
    const double half = fmin(text_extent(canvas, name, font), room) / 2;
    font.angle = turned ? 90 : 0;
    if (turned)
        at.y = clamp(at.y, box.top + half, box.bottom - half);
    else
        at.x = clamp(at.x, box.left + half, box.right - half);
    draw_text(canvas, at, name, font, room);
}

/* The y axis's name is turned beside it in a picture, and stands above it in the terminal. */
static void draw_axis_names(Canvas *canvas, const Panel *panel, Box area, Box box) {
    const double inset = canvas->metrics.line / 2;
    const Point centre = box_centre(area);
    draw_name(canvas, panel->x.label, (Point){centre.x, box.bottom - inset}, false, box);
    if (canvas->metrics.cells)
        draw_name(canvas, panel->y.label, (Point){box.left, box.top + inset}, false, box);
    else
        draw_name(canvas, panel->y.label, (Point){box.left + inset, centre.y}, true, box);
}

/* What remains of the box once the axes' names have their room. */
static Box inside_names(const Metrics *metrics, const Panel *panel, Box box) {
    if (panel->x.label) box.bottom -= metrics->line + metrics->gap.y;
    if (panel->y.label && metrics->cells) box.top += metrics->line;
    if (panel->y.label && !metrics->cells) box.left += metrics->line + metrics->gap.x;
    box.top += metrics->gap.y;
    box.right -= metrics->gap.x;
    return box;
}

/* In the terminal, categories look evenly spaced only if they have a line each. */
static Box one_line_each(const Metrics *metrics, const Panel *panel, const Scene *scene, Box box) {
    const Box inner = inside_names(metrics, panel, box);
    const double lines = ceil(fabs(scene->y.last - scene->y.first)) + X_AXIS_LINES;
    box.bottom -= fmax(inner.bottom - inner.top - lines, 0);
    return box;
}

static void place_scene(const Metrics *metrics, Scene *scene, Box frame, double left_room,
                        double right_room) {
    /* A place exactly on the edge of the terminal's last cell would fall into the next. */
    const double inset = metrics->axis / 1000;
    scene->area = (Box){frame.left + left_room + inset, frame.top + inset,
                        frame.right - right_room - inset, frame.bottom - inset};
    scene->x.start = scene->area.left;
    scene->x.end = scene->area.right;
    scene->y.start = scene->area.bottom;
    scene->y.end = scene->area.top;
}

bool draw_axes(Canvas *canvas, const Panel *panel, Scene *scene, Box box, double left_room,
               double right_room) {
    const Metrics *metrics = &canvas->metrics;
    if (metrics->cells && scene->y.categories.count)
        box = one_line_each(metrics, panel, scene, box);
    const Box inner = inside_names(metrics, panel, box);
    const double beside = metrics->cells ? 2 : metrics->tick + metrics->gap.x / 2;
    const double below = metrics->cells ? 1 : metrics->tick + metrics->line * 0.1;
    Box frame = inner;
    Ruler x, y;
    double label_height = metrics->line, overhang = 0;
    /* Each axis's labels shorten the other axis, so the first pass is an estimate. */
    for (int pass = 0; pass < 2; pass++) {
        frame.bottom = inner.bottom - label_height - below;
        place_scene(metrics, scene, frame, left_room, right_room);
        make_ruler(canvas, &scene->y, false, &y);
        y.room = fmin(widest_label(canvas, &y), floor((inner.right - inner.left) * 0.45));
        frame.left = fmax(inner.left + y.room + beside, box.left + overhang);
        place_scene(metrics, scene, frame, left_room, right_room);
        if (scene->area.right - scene->area.left < 4 * metrics->gap.x ||
            frame.bottom - frame.top < metrics->line)
            return false;
        make_ruler(canvas, &scene->x, true, &x);
        label_height = fit_names_below(canvas, &x, (inner.bottom - inner.top) / 3);
        overhang = slanted_overhang(canvas, &x);
    }
    const Point corner = {frame.left - metrics->axis / 2, frame.bottom + metrics->axis / 2};
    draw_x_axis(canvas, &x, scene->area, corner, box);
    draw_y_axis(canvas, &y, scene->area, corner);
    const Point lines[] = {{corner.x, scene->area.top}, corner, {scene->area.right, corner.y}};
    canvas->device->line(canvas, lines, COUNT_OF(lines), axis_pen);
    draw_axis_names(canvas, panel, scene->area, box);
    return true;
}
