/* Arranges a figure's titles, legends and panels, and draws them. */
#pragma once

#include "plot/canvas.h"

/* Fails if the canvas has no room for the panels. */
bool draw_figure(Canvas *canvas, const Figure *figure);
