/* The lines along which a surface has one height. */
#pragma once

#include "frame/column.h"
#include "linalg/matrix.h"

typedef struct Surface {
    const double *x, *y; /* AT(z, i, j) is the height at (x[i], y[j]) */
    Dense z;
} Surface;

/* Makes the points of all the lines, with a missing value after each line. Cells of the grid that
 * have a corner which is not finite are left blank. */
bool contour_lines(Task *task, Surface surface, double level, Column **x, Column **y);
