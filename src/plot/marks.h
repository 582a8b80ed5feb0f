/* Draws the marks of a scene that has been laid out. */
#pragma once

#include "plot/canvas.h"
#include "plot/scale.h"

/* Text is left to plot/labels.h. */
void draw_marks(Canvas *canvas, const Scene *scene);

/* A small sample of the mark, for the legend. */
void draw_key(Canvas *canvas, const Scene *scene, const Mark *mark, Box box);
