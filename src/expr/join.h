/* Joins two frames on key columns. */
#pragma once

#include "frame/frame.h"

typedef struct JoinSide {
    const Frame *frame;
    const Names *keys; /* as many on each side, and at least one */
    bool keeps_unmatched;
} JoinSide;

/* A row for each pair of rows with equal keys, in order of the keys. A missing key matches nothing.
 * The keys come first; other columns that both sides have end in .x and .y, as in R. */
Frame *join_frames(Task *task, JoinSide x, JoinSide y);
