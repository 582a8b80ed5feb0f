#include "plot/marks.h"

#include "base/progress.h"
#include "plot/density.h"
#include "plot/polyline.h"

enum { RULE_PIECES = 200, CELLS_PER_BAR = 3, POLL_INTERVAL = 4096 };

#define CAP 2.0 /* half the width of an error bar's cap */

static bool is_keyed_line(const Mark *mark) {
    return mark->kind == MARK_LINES && mark->label && mark->label_place == LABEL_IN_LEGEND;
}

static size_t count_marks(const Scene *scene, bool (*test)(const Mark *mark), size_t enough) {
    size_t count = 0;
    for (size_t i = 0; i < scene->count && count < enough; i++)
        count += test(scene->traces[i].mark);
    return count;
}

static size_t count_points(const Scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->count; i++)
        if (scene->traces[i].mark->kind == MARK_POINTS) count += scene->traces[i].count;
    return count;
}

/* The more points there are, the smaller and paler each is, so that crowding shows. */
static Pen pen_for(const Scene *scene, const Mark *mark, size_t points) {
    Pen pen = {mark->colour, .size = 0.8, .opacity = 1, .shape = mark->shape,
               .dashed = mark->dashed};
    const double crowding = clamp(log10((double)points + 1) / 2 - 1, 0, 1);
    if (mark->kind == MARK_POINTS && mark->shape == SHAPE_RING) {
        pen.size = 4.5;
    } else if (mark->kind == MARK_POINTS) {
        pen.size = 2.2 - 1.2 * crowding;
        pen.opacity = 0.85 - 0.55 * crowding;
    } else if (mark->kind == MARK_LINES) {
        pen.size = mark->label_place == LABEL_IN_LEGEND ? 1.5 : 1.2;
        pen.keyed = is_keyed_line(mark) && count_marks(scene, is_keyed_line, 2) > 1;
    } else if (mark->kind == MARK_BAND) {
        pen.opacity = 0.2;
    } else if (mark->kind == MARK_BARS) {
        pen.opacity = 0.7;
    } else {
        pen.ruled = mark->slope == 0;
    }
    return pen;
}

static Point *places(Task *task, const Scene *scene, const double *x, const double *y,
                     size_t count) {
    Point *points = NEW(task, Point, count);
    for (size_t i = 0; points && i < count; i++) points[i] = scene_place(scene, x[i], y[i]);
    return points;
}

static void draw_points(Canvas *canvas, const Scene *scene, const Trace *trace, Pen pen) {
    if (trace->count > canvas->metrics.most_dots) {
        draw_density(canvas, scene, trace);
        return;
    }
    Point *points = places(canvas->task, scene, trace->x, trace->y, trace->count);
    size_t count = 0;
    for (size_t i = 0; points && i < trace->count; i++)
        if (box_holds(scene->area, points[i])) points[count++] = points[i];
    if (count) canvas->device->dots(canvas, points, count, pen);
}

static void draw_lines(Canvas *canvas, const Scene *scene, const Trace *trace, Pen pen) {
    Point *points = places(canvas->task, scene, trace->x, trace->y, trace->count);
    if (points) draw_polyline(canvas, scene->area, points, trace->count, pen);
}

/* The box with these opposite corners, cut to the area. False if nothing is left. */
static bool visible_box(Box area, Point a, Point b, Box *box) {
    *box = (Box){fmax(fmin(a.x, b.x), area.left), fmax(fmin(a.y, b.y), area.top),
                 fmin(fmax(a.x, b.x), area.right), fmin(fmax(a.y, b.y), area.bottom)};
    return point_is_finite(a) && point_is_finite(b) && box->left <= box->right &&
           box->top <= box->bottom;
}

static void draw_bar(Canvas *canvas, const Scene *scene, const Trace *trace, size_t i, Pen pen) {
    const double base = scene->y.log ? fmin(scene->y.first, scene->y.last) : 0;
    const double left = trace->x[i] - trace->mark->breadth / 2;
    const double right = trace->x2 ? trace->x2[i] : left + trace->mark->breadth;
    Box box;
    if (visible_box(scene->area, scene_place(scene, left, base),
                    scene_place(scene, right, trace->y[i]), &box) &&
        box.top < box.bottom)
        canvas->device->bar(canvas, box, pen);
}

static void draw_outlined_box(Canvas *canvas, Box box, Pen pen) {
    Pen fill = pen;
    fill.opacity = 0.25;
    if (!canvas->metrics.cells) fill_box(canvas, box, fill);
    /* A box with no height, such as a median, is a bold line. */
    if (box.top == box.bottom) pen.size *= 2;
    Point outline[5];
    box_outline(box, outline);
    canvas->device->line(canvas, outline, box.top == box.bottom ? 2 : 5, pen);
}

static void draw_box(Canvas *canvas, const Scene *scene, const Trace *trace, size_t i, Pen pen) {
    const double half = trace->mark->breadth / 2;
    Box box;
    if (visible_box(scene->area, scene_place(scene, trace->x[i] - half, trace->y[i]),
                    scene_place(scene, trace->x[i] + half, trace->y2[i]), &box))
        draw_outlined_box(canvas, box, pen);
}

static void draw_within(Canvas *canvas, Box area, Point from, Point to, Pen pen) {
    if (clip_segment(area, &from, &to)) draw_segment(canvas, from, to, pen);
}

static void draw_link(Canvas *canvas, const Scene *scene, const Trace *trace, size_t i, Pen pen) {
    draw_within(canvas, scene->area, scene_place(scene, trace->x[i], trace->y[i]),
                scene_place(scene, trace->x2[i], trace->y2[i]), pen);
}

/* Crowded bars lose their caps; in the terminal, where they would merge, only some are drawn. */
static void draw_error_bar(Canvas *canvas, const Scene *scene, const Trace *trace, size_t i,
                           Pen pen) {
    const bool upright = trace->x[i] == trace->x2[i] && trace->y[i] != trace->y2[i];
    const double room = (scene->area.right - scene->area.left) / (double)trace->count;
    if (canvas->metrics.cells && upright && i % (size_t)ceil(CELLS_PER_BAR / room) != 0) return;
    draw_link(canvas, scene, trace, i, pen);
    const Point ends[] = {scene_place(scene, trace->x[i], trace->y[i]),
                          scene_place(scene, trace->x2[i], trace->y2[i])};
    if (canvas->metrics.cells || (upright && room < 3 * CAP)) return;
    const Point cap = upright ? (Point){CAP, 0} : (Point){0, CAP};
    for (size_t end = 0; end < 2; end++)
        if (box_holds(scene->area, ends[end]) && point_is_finite(ends[!end]))
            draw_segment(canvas, (Point){ends[end].x - cap.x, ends[end].y - cap.y},
                         (Point){ends[end].x + cap.x, ends[end].y + cap.y}, pen);
}

/* In pieces, because a log axis bends it. */
static void draw_sloping_rule(Canvas *canvas, const Scene *scene, double intercept, double slope,
                              Pen pen) {
    Point points[RULE_PIECES + 1];
    const size_t pieces = scene->x.log || scene->y.log ? RULE_PIECES : 1;
    for (size_t i = 0; i <= pieces; i++) {
        const double share = (double)i / (double)pieces;
        const double x = (1 - share) * scene->x.first + share * scene->x.last;
        const double y = intercept + slope * (scene->x.log ? pow(10, x) : x);
        points[i] = scene_place(scene, x, scene->y.log ? log10(y) : y);
    }
    draw_polyline(canvas, scene->area, points, pieces + 1, pen);
}

static void draw_rule(Canvas *canvas, const Scene *scene, const Trace *trace, size_t i, Pen pen) {
    const Mark *mark = trace->mark;
    if (!trace->x && !trace->y) {
        draw_sloping_rule(canvas, scene, mark->y->values[i], mark->slope, pen);
        return;
    }
    Point from = {scene->area.left, scene->area.top}, to = {scene->area.right, scene->area.bottom};
    if (trace->x)
        from.x = to.x = scale_place(&scene->x, trace->x[i]);
    else
        from.y = to.y = scale_place(&scene->y, trace->y[i]);
    draw_within(canvas, scene->area, from, to, pen);
}

/* Fills between two edges that have no missing values. */
static void fill_between(Canvas *canvas, Box area, const Point *lower, const Point *upper,
                         size_t count, Pen pen) {
    Point *outline = NEW(canvas->task, Point, 2 * count);
    if (!outline) return;
    for (size_t i = 0; i < count; i++) {
        outline[i] = lower[i];
        outline[2 * count - 1 - i] = upper[i];
    }
    size_t corners = 2 * count;
    outline = clip_polygon(canvas->task, area, outline, &corners);
    if (outline && corners > 2) canvas->device->area(canvas, outline, corners, pen);
}

static void draw_band(Canvas *canvas, const Scene *scene, const Trace *trace, Pen pen) {
    Point *lower = places(canvas->task, scene, trace->x, trace->y, trace->count);
    Point *upper = places(canvas->task, scene, trace->x, trace->y2, trace->count);
    if (failed(canvas->task)) return;
    if (canvas->metrics.cells) {
        pen.dashed = true;
        draw_polyline(canvas, scene->area, lower, trace->count, pen);
        draw_polyline(canvas, scene->area, upper, trace->count, pen);
        return;
    }
    for (size_t start = 0, end = 0; start < trace->count; start = ++end) {
        while (end < trace->count && point_is_finite(lower[end]) && point_is_finite(upper[end]))
            end++;
        if (end > start + 1)
            fill_between(canvas, scene->area, lower + start, upper + start, end - start, pen);
    }
}

/* How each kind is drawn: whole or a row at a time. */
static const struct {
    void (*whole)(Canvas *canvas, const Scene *scene, const Trace *trace, Pen pen);
    void (*row)(Canvas *canvas, const Scene *scene, const Trace *trace, size_t i, Pen pen);
} painters[] = {
    [MARK_BAND] = {.whole = draw_band},
    [MARK_BARS] = {.row = draw_bar},
    [MARK_RULES] = {.row = draw_rule},
    [MARK_BOXES] = {.row = draw_box},
    [MARK_SEGMENTS] = {.row = draw_link},
    [MARK_ERROR_BARS] = {.row = draw_error_bar},
    [MARK_POINTS] = {.whole = draw_points},
    [MARK_LINES] = {.whole = draw_lines},
    [MARK_TEXT] = {0},
};

static void draw_trace(Canvas *canvas, const Scene *scene, const Trace *trace, Pen pen) {
    const MarkKind kind = trace->mark->kind;
    const Arena mark = task_mark(canvas->task);
    if (painters[kind].whole) painters[kind].whole(canvas, scene, trace, pen);
    for (size_t i = 0; painters[kind].row && i < trace->count; i++) {
        if (i % POLL_INTERVAL == 0 && !keep_going(canvas->task)) break;
        painters[kind].row(canvas, scene, trace, i, pen);
    }
    task_rewind(canvas->task, mark);
}

/* From the back: areas, then level and upright rules, then the rest. */
static int layer_of(const Mark *mark) {
    if (mark->kind == MARK_BAND || mark->kind == MARK_BARS) return 0;
    return mark->kind == MARK_RULES && mark->slope == 0 ? 1 : 2;
}

void draw_marks(Canvas *canvas, const Scene *scene) {
    const size_t points = count_points(scene);
    for (int layer = 0; layer <= 2; layer++)
        for (size_t i = 0; i < scene->count && keep_going(canvas->task); i++) {
            const Trace *trace = &scene->traces[i];
            if (layer_of(trace->mark) == layer)
                draw_trace(canvas, scene, trace, pen_for(scene, trace->mark, points));
        }
}

void draw_key(Canvas *canvas, const Scene *scene, const Mark *mark, Box box) {
    Pen pen = pen_for(scene, mark, 0);
    const Point centre = box_centre(box);
    if (mark->kind == MARK_POINTS) {
        canvas->device->dots(canvas, &centre, 1, pen);
    } else if (mark->kind == MARK_BARS) {
        canvas->device->bar(canvas, box, pen);
    } else if (mark->kind == MARK_BAND && !canvas->metrics.cells) {
        fill_box(canvas, box, pen);
    } else {
        pen.dashed |= mark->kind == MARK_BAND;
        draw_segment(canvas, (Point){box.left, centre.y}, (Point){box.right, centre.y}, pen);
    }
}
