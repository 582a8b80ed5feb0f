/* Lines through any number of points. */
#pragma once

#include "plot/canvas.h"

/* Draws the parts inside `area`, with a break at each point that is not finite. A point with a
 * break on both sides becomes a dot. Overwrites the points. */
void draw_polyline(Canvas *canvas, Box area, Point *points, size_t count, Pen pen);
