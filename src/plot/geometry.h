/* Points and boxes on a canvas, where y grows downwards. */
#pragma once

#include "plot/figure.h"

typedef struct Point {
    double x, y;
} Point;

typedef struct Box {
    double left, top, right, bottom;
} Box;

static inline bool point_is_finite(Point point) {
    return isfinite(point.x) && isfinite(point.y);
}

static inline bool box_holds(Box box, Point point) {
    return point.x >= box.left && point.x <= box.right && point.y >= box.top &&
           point.y <= box.bottom;
}

static inline Point box_centre(Box box) {
    return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

static inline double clamp(double value, double low, double high) {
    return fmax(low, fmin(value, high));
}

bool boxes_overlap(Box a, Box b);
/* Clockwise from the top left, and back to it. */
void box_outline(Box box, Point outline[5]);

/* Shortens the segment to its part inside the box. False if there is none. */
bool clip_segment(Box box, Point *from, Point *to);
/* The part of a polygon inside the box; updates *count. */
Point *clip_polygon(Task *task, Box box, const Point *corners, size_t *count);

/* The corners of a shape with the area of a disc of that radius. A round shape has none. */
size_t shape_corners(Shape shape, Point centre, double radius, Point corners[4]);
