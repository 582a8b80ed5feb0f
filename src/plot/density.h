/* More points than can be told apart, drawn as shading. */
#pragma once

#include "plot/canvas.h"
#include "plot/scale.h"

/* A lone point stays visible, and the ink deepens with the logarithm of the count. Neither the time
 * to draw nor the size of a file grows much with the number of points. */
void draw_density(Canvas *canvas, const Scene *scene, const Trace *trace);
