/* From a mark's data to places on the canvas, in two steps. A value becomes a position: itself, its
 * logarithm, or its category's number. Positions are then spread evenly along the axis. */
#pragma once

#include "frame/levels.h"
#include "plot/geometry.h"

typedef struct Scale {
    bool log;
    bool whole; /* all the values are whole numbers, so the ticks should be */
    Dictionary categories;
    double first, last; /* the positions at the axis's two ends */
    double start, end;  /* the places of those ends, which the layout sets */
} Scale;

/* A mark with its coordinates as positions. */
typedef struct Trace {
    const Mark *mark;
    size_t count;
    const double *x, *y, *x2, *y2;
} Trace;

/* A panel, ready to be laid out. */
typedef struct Scene {
    Scale x, y;
    Trace *traces;
    size_t count;
    bool blank; /* there is nothing to draw */
    Box area;   /* where the marks go, which the layout sets */
} Scene;

/* Warns of values that a log axis cannot show. */
bool scene_of_panel(Task *task, const Panel *panel, Scene *scene);

static inline double scale_place(const Scale *scale, double position) {
    /* Halving keeps the differences finite. */
    const double share = (position / 2 - scale->first / 2) / (scale->last / 2 - scale->first / 2);
    return scale->start + share * (scale->end - scale->start);
}

static inline Point scene_place(const Scene *scene, double x, double y) {
    return (Point){scale_place(&scene->x, x), scale_place(&scene->y, y)};
}
