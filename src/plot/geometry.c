#include "plot/geometry.h"

enum { LEFT, TOP, RIGHT, BOTTOM, SIDES };

bool boxes_overlap(Box a, Box b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

void box_outline(Box box, Point outline[5]) {
    outline[0] = outline[4] = (Point){box.left, box.top};
    outline[1] = (Point){box.right, box.top};
    outline[2] = (Point){box.right, box.bottom};
    outline[3] = (Point){box.left, box.bottom};
}

/* How far the point is inside one side of the box. */
static double depth(Box box, int side, Point point) {
    const double depths[] = {point.x - box.left, point.y - box.top, box.right - point.x,
                             box.bottom - point.y};
    return depths[side];
}

/* Where the side cuts a segment. Measuring from the inner end keeps the precision when the other
 * is very far away. */
static Point crossing(Box box, int side, Point inner, Point outer) {
    const double inside = depth(box, side, inner);
    const double share = inside / (inside - depth(box, side, outer));
    Point point = {inner.x + share * (outer.x - inner.x), inner.y + share * (outer.y - inner.y)};
    if (side == LEFT || side == RIGHT)
        point.x = side == LEFT ? box.left : box.right;
    else
        point.y = side == TOP ? box.top : box.bottom;
    return point;
}

bool clip_segment(Box box, Point *from, Point *to) {
    if (!point_is_finite(*from) || !point_is_finite(*to)) return false;
    for (int side = 0; side < SIDES; side++) {
        const bool keep_from = depth(box, side, *from) >= 0, keep_to = depth(box, side, *to) >= 0;
        if (!keep_from && !keep_to) return false;
        if (!keep_from) *from = crossing(box, side, *to, *from);
        if (!keep_to) *to = crossing(box, side, *from, *to);
    }
    return true;
}

/* Sutherland and Hodgman's method: one side at a time. */
Point *clip_polygon(Task *task, Box box, const Point *corners, size_t *count) {
    Point *kept = NULL;
    for (int side = 0; side < SIDES; side++, corners = kept) {
        if (!(kept = NEW(task, Point, 2 * *count))) return NULL;
        size_t length = 0;
        for (size_t i = 0; i < *count; i++) {
            const Point here = corners[i], next = corners[(i + 1) % *count];
            const bool inside = depth(box, side, here) >= 0;
            if (inside) kept[length++] = here;
            if (inside != (depth(box, side, next) >= 0))
                kept[length++] = crossing(box, side, inside ? here : next, inside ? next : here);
        }
        *count = length;
    }
    return kept;
}

size_t shape_corners(Shape shape, Point centre, double radius, Point corners[4]) {
    if (shape == SHAPE_DISC || shape == SHAPE_RING) return 0;
    const size_t count = shape == SHAPE_TRIANGLE ? 3 : 4;
    const double turn = 2 * M_PI / (double)count, start = shape == SHAPE_SQUARE ? turn / 2 : 0;
    const double reach = radius * sqrt(turn / sin(turn));
    for (size_t i = 0; i < count; i++) {
        const double angle = start + (double)i * turn;
        corners[i] = (Point){centre.x + reach * sin(angle), centre.y - reach * cos(angle)};
    }
    return count;
}
