/* The minimum of a smooth function of one number. */
#pragma once

#include "base/task.h"

typedef struct Point {
    double x, value;
} Point;

/* Sets point->value from point->x. */
typedef bool Objective(Task *task, Point *point, void *context);

/* Given low.x < best->x < high.x, with the least value at `best`, moves `best` to within about
 * `tolerance` of a minimum between them. It stops sooner where the values differ by less than
 * their relative rounding error, `noise`. */
bool minimise(Task *task, Objective *objective, void *context, Point low, Point *best, Point high,
              double tolerance, double noise);
