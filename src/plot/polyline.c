#include "plot/polyline.h"

#include "base/progress.h"

/* The time to stroke a path grows faster than its length, so long ones go in pieces. */
enum { LONGEST_PIECE = 512 };

/* Of each run of points within one column of pixels, keeps the first, last, highest and lowest,
 * which ink the same pixels as all of them. Returns how many remain. */
static size_t thin_points(Point *points, size_t count, double pixels) {
    size_t kept = 0;
    for (size_t start = 0, end; start < count; start = end) {
        const double column = floor(points[start].x * pixels);
        size_t top = start, bottom = start;
        for (end = start + 1; end < count && point_is_finite(points[start]) &&
                              isfinite(points[end].y) && floor(points[end].x * pixels) == column;
             end++) {
            if (points[end].y < points[top].y) top = end;
            if (points[end].y > points[bottom].y) bottom = end;
        }
        for (size_t i = start; i < end; i++)
            if (i == start || i == top || i == bottom || i == end - 1) points[kept++] = points[i];
    }
    return kept;
}

static void draw_lone_points(Canvas *canvas, Box area, const Point *points, size_t count, Pen pen) {
    pen.shape = SHAPE_DISC;
    for (size_t i = 0; i < count; i++)
        if (box_holds(area, points[i]) && !(i > 0 && point_is_finite(points[i - 1])) &&
            !(i + 1 < count && point_is_finite(points[i + 1])))
            canvas->device->dots(canvas, &points[i], 1, pen);
}

void draw_polyline(Canvas *canvas, Box area, Point *points, size_t count, Pen pen) {
    count = thin_points(points, count, 2 * canvas->metrics.pixels);
    Point piece[LONGEST_PIECE];
    size_t length = 0;
    for (size_t i = 1; i < count; i++) {
        Point from = points[i - 1], to = points[i];
        if (!clip_segment(area, &from, &to)) continue;
        if (length == LONGEST_PIECE || (length && !box_holds(area, points[i - 1]))) {
            canvas->device->line(canvas, piece, length, pen);
            if (!keep_going(canvas->task)) return;
            length = 0;
        }
        if (!length) piece[length++] = from;
        piece[length++] = to;
        if (i + 1 < count && !point_is_finite(points[i + 1])) {
            canvas->device->line(canvas, piece, length, pen);
            length = 0;
        }
    }
    if (length) canvas->device->line(canvas, piece, length, pen);
    draw_lone_points(canvas, area, points, count, pen);
}
