#include "bind/convert.h"

const Class matrix_class = {.name = "matrix"};
