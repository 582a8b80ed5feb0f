/* The known world of a simulation: its points, and the user's true function at them. */
#pragma once

#include "bind/convert.h"

typedef struct World {
    const Frame *x; /* a vector becomes the column `x` */
    bool is_vector; /* as the user gave it, and as `truth` takes it */
    const double *truth;
} World;

/* From the vector, list or frame at `slot`, which messages call `name`, and the argument `truth`.
 * If `like` is not NULL, the points must have its columns. */
bool read_world(Call *call, int slot, const char *name, const World *like, World *world);
