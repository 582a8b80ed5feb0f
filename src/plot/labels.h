/* Labels among the marks, placed so that none touches another. */
#pragma once

#include "plot/canvas.h"
#include "plot/scale.h"

/* The room that the labels at one end of the lines need: at most `most`, and 0 for none. */
double end_label_room(Canvas *canvas, const Scene *scene, LabelPlace side, double most);
/* Each label is as near to its line's end as the others allow, and a leader joins the two. */
void draw_end_labels(Canvas *canvas, const Scene *scene, LabelPlace side, double room);

/* Text marks, and labels on lines. One for which there is no room is left out. */
void draw_inner_labels(Canvas *canvas, const Scene *scene);
