/* Round values along a numeric axis. */
#pragma once

#include "plot/canvas.h"
#include "plot/scale.h"

enum { MOST_TICKS = 24, TICK_LABEL_SIZE = 40 };

typedef struct Tick {
    double position;
    char label[TICK_LABEL_SIZE];
} Tick;

typedef struct Ticks {
    Tick items[MOST_TICKS];
    size_t count;
} Ticks;

/* The finest ticks that are comfortably far apart, and whose labels do not touch. */
void choose_ticks(Canvas *canvas, const Scale *scale, bool horizontal, Ticks *ticks);

/* 1, 2, 5, 10, 20... for ranks 0, 1, 2, 3, 4...; 0.5 for rank −1. */
double round_step(int rank);
/* The rank of the least round step that is at least `size`, which is positive. */
int round_step_rank(double size);
/* multiple × round_step(rank), as the double nearest to that decimal number. */
double round_multiple(double multiple, int rank);
