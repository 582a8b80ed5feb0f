/* A panel's two axes, with their ticks and labels. */
#pragma once

#include "plot/canvas.h"
#include "plot/scale.h"

/* Fits the axes into `box`, draws them, and places the scene within them, leaving the given room
 * for labels on either side of the marks. False, with nothing drawn, if the box is too small. */
bool draw_axes(Canvas *canvas, const Panel *panel, Scene *scene, Box box, double left_room,
               double right_room);
