#include "plot/labels.h"

#include <stdlib.h>

enum { MOST_END_LABELS = 64, MOST_INNER_LABELS = 1024, MOST_TRIES = 4096, SPOTS_ON_LINE = 16 };

typedef struct EndLabel {
    const Mark *mark;
    Point end; /* of the line */
    double y;  /* of the text */
} EndLabel;

static double leader_length(const Metrics *metrics) {
    return metrics->cells ? 2 : 3 * metrics->gap.x;
}

static double axis_clearance(const Metrics *metrics, LabelPlace side) {
    return side == LABEL_AT_LEFT ? metrics->gap.x : 0;
}

static double label_height(const Metrics *metrics) {
    return metrics->cells ? 1 : small_font.size + 1;
}

static bool is_labelled(const Trace *trace, LabelPlace place) {
    return trace->mark->kind == MARK_LINES && trace->mark->label &&
           trace->mark->label_place == place;
}

double end_label_room(Canvas *canvas, const Scene *scene, LabelPlace side, double most) {
    double widest = 0;
    for (size_t i = 0, count = 0; i < scene->count && count < MOST_END_LABELS; i++) {
        if (!is_labelled(&scene->traces[i], side)) continue;
        widest = fmax(widest, text_extent(canvas, scene->traces[i].mark->label, small_font));
        count++;
    }
    const double margins = leader_length(&canvas->metrics) + axis_clearance(&canvas->metrics, side);
    return widest ? fmin(widest + margins, floor(most)) : 0;
}

/* The visible point that is furthest to that side. */
static bool find_end(const Scene *scene, const Trace *trace, LabelPlace side, Point *end) {
    bool found = false;
    for (size_t i = 0; i < trace->count; i++) {
        const Point point = scene_place(scene, trace->x[i], trace->y[i]);
        if (!box_holds(scene->area, point)) continue;
        if (!found || (side == LABEL_AT_LEFT ? point.x < end->x : point.x >= end->x)) *end = point;
        found = true;
    }
    return found;
}

static int compare_ends(const void *a, const void *b) {
    const EndLabel *first = a, *second = b;
    if (first->end.y != second->end.y) return first->end.y < second->end.y ? -1 : 1;
    return first->mark < second->mark ? -1 : 1;
}

/* Moves sorted labels the least, in squares, that leaves them `height` apart between top and
 * bottom. With i·height taken from label i this is isotonic regression: pool adjacent violators. */
static void spread(EndLabel *labels, size_t count, double height, double top, double bottom) {
    double mean[MOST_END_LABELS], size[MOST_END_LABELS];
    size_t pools = 0;
    for (size_t i = 0; i < count; i++) {
        mean[pools] = labels[i].end.y - (double)i * height;
        size[pools++] = 1;
        for (; pools > 1 && mean[pools - 2] > mean[pools - 1]; pools--) {
            const size_t a = pools - 2, b = pools - 1;
            mean[a] = (mean[a] * size[a] + mean[b] * size[b]) / (size[a] + size[b]);
            size[a] += size[b];
        }
    }
    for (size_t pool = 0, i = 0; pool < pools; pool++) {
        const double first = clamp(mean[pool], top, bottom - (double)(count - 1) * height);
        for (size_t member = 0; member < (size_t)size[pool]; member++, i++)
            labels[i].y = first + (double)i * height;
    }
}

static void draw_end_label(Canvas *canvas, Box area, const EndLabel *label, LabelPlace side,
                           double room) {
    const Metrics *metrics = &canvas->metrics;
    const double outwards = side == LABEL_AT_LEFT ? -1 : 1, leader = leader_length(metrics);
    const double edge = side == LABEL_AT_LEFT ? area.left : area.right;
    const double clearance = metrics->cells ? 0.5 : metrics->gap.x / 2;
    const Point path[] = {label->end,
                          {edge, label->end.y},
                          {edge + outwards * (leader - clearance - metrics->axis / 2), label->y}};
    const Pen pen = {label->mark->colour, .size = 0.4, .opacity = 0.8, .dashed = metrics->cells};
    canvas->device->line(canvas, path, COUNT_OF(path), pen);
    Font font = aligned(small_font, side == LABEL_AT_LEFT ? ALIGN_END : ALIGN_START);
    font.colour = label->mark->colour;
    draw_text(canvas, (Point){edge + outwards * leader, label->y}, label->mark->label, font,
              room - leader - axis_clearance(metrics, side));
}

void draw_end_labels(Canvas *canvas, const Scene *scene, LabelPlace side, double room) {
    const Box area = scene->area;
    const double height = label_height(&canvas->metrics);
    /* Leaders are hard to follow in the terminal, so labels must stay close to their lines. */
    const double share = canvas->metrics.cells ? 0.65 : 1;
    const size_t most =
        min_size(MOST_END_LABELS, (size_t)(share * (area.bottom - area.top) / height));
    EndLabel labels[MOST_END_LABELS];
    size_t count = 0;
    for (size_t i = 0; i < scene->count && count < most; i++) {
        const Trace *trace = &scene->traces[i];
        labels[count].mark = trace->mark;
        count += is_labelled(trace, side) && find_end(scene, trace, side, &labels[count].end);
    }
    qsort(labels, count, sizeof *labels, compare_ends);
    spread(labels, count, height, area.top + height / 2, area.bottom - height / 2);
    for (size_t i = 0; i < count; i++) draw_end_label(canvas, area, &labels[i], side, room);
}

/* The boxes that labels have taken within an area. */
typedef struct Crowd {
    Canvas *canvas;
    Box area;
    Box taken[MOST_INNER_LABELS];
    size_t count;
} Crowd;

/* Draws the text centred there, unless it would leave the area or touch another. */
static bool try_label(Crowd *crowd, Point centre, const char *text, double width, Colour colour) {
    Canvas *canvas = crowd->canvas;
    const double half_width = (width + canvas->metrics.gap.x) / 2;
    const double half_height = label_height(&canvas->metrics) / 2;
    if (canvas->metrics.cells) centre.y = floor(centre.y) + half_height;
    const Box box = {centre.x - half_width, centre.y - half_height, centre.x + half_width,
                     centre.y + half_height};
    if (crowd->count == MOST_INNER_LABELS ||
        !box_holds(crowd->area, (Point){box.left, box.top + half_height / 2}) ||
        !box_holds(crowd->area, (Point){box.right, box.bottom - half_height / 2}))
        return false;
    for (size_t i = 0; i < crowd->count; i++)
        if (boxes_overlap(box, crowd->taken[i])) return false;
    crowd->taken[crowd->count++] = box;
    if (!canvas->metrics.cells) fill_box(canvas, box, (Pen){WHITE, .opacity = 0.75});
    Font font = aligned(small_font, ALIGN_MIDDLE);
    font.colour = colour;
    draw_text(canvas, centre, text, font, INFINITY);
    return true;
}

/* Each point keeps a little room, so that no label hides one that is itself labelled. */
static void reserve_points(Crowd *crowd, const Scene *scene, const Trace *trace) {
    const double reach = crowd->canvas->metrics.cells ? 0.01 : 2;
    for (size_t i = 0; i < trace->count && crowd->count < MOST_INNER_LABELS / 2; i++) {
        const Point at = scene_place(scene, trace->x[i], trace->y[i]);
        crowd->taken[crowd->count++] =
            (Box){at.x - reach, at.y - reach, at.x + reach, at.y + reach};
    }
}

static void draw_text_mark(Crowd *crowd, const Scene *scene, const Trace *trace) {
    static const Point directions[] = {{1, 0},  {-1, 0}, {0, -1},  {0, 1},
                                       {1, -1}, {1, 1},  {-1, -1}, {-1, 1}};
    const Metrics *metrics = &crowd->canvas->metrics;
    reserve_points(crowd, scene, trace);
    for (size_t i = 0; i < min_size(trace->count, MOST_TRIES); i++) {
        const char *text = column_text(trace->mark->text, i);
        const Point at = scene_place(scene, trace->x[i], trace->y[i]);
        if (!text || !*text || !box_holds(scene->area, at)) continue;
        const double width = text_extent(crowd->canvas, text, small_font);
        for (size_t k = 0; k < COUNT_OF(directions); k++) {
            const Point centre = {
                at.x + directions[k].x * (width / 2 + metrics->gap.x + metrics->axis / 2),
                at.y + directions[k].y * label_height(metrics) * (metrics->cells ? 1 : 0.8)};
            if (try_label(crowd, centre, text, width, trace->mark->colour)) break;
        }
    }
}

static void draw_label_on_line(Crowd *crowd, const Scene *scene, const Trace *trace) {
    const Mark *mark = trace->mark;
    const double width = text_extent(crowd->canvas, mark->label, small_font);
    for (size_t spot = 0; trace->count && spot < SPOTS_ON_LINE; spot++) {
        /* Long strides visit every spot, beginning away from the ends. */
        const size_t i = (5 * (spot + 1)) % SPOTS_ON_LINE * trace->count / SPOTS_ON_LINE;
        if (try_label(crowd, scene_place(scene, trace->x[i], trace->y[i]), mark->label, width,
                      mark->colour))
            return;
    }
}

void draw_inner_labels(Canvas *canvas, const Scene *scene) {
    Crowd *crowd = NEW(canvas->task, Crowd, 1);
    if (!crowd) return;
    crowd->canvas = canvas;
    crowd->area = scene->area;
    crowd->count = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const Trace *trace = &scene->traces[i];
        if (trace->mark->kind == MARK_TEXT) draw_text_mark(crowd, scene, trace);
        if (is_labelled(trace, LABEL_ON_LINE)) draw_label_on_line(crowd, scene, trace);
    }
}
