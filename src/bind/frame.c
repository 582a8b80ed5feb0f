#include "bind/convert.h"

const Class frame_class = {.name = "frame"};
