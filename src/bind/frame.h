/* Frames from the user's arguments. */
#pragma once

#include "bind/call.h"
#include "frame/frame.h"

/* Sets side by side the frames and matrices that `...` took and the vectors that `**` took. */
Frame *frame_of_arguments(Call *call);
/* The vectors alone. */
Frame *frame_of_named_arguments(Call *call);
