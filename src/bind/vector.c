#include "bind/convert.h"

const Class vector_class = {.name = "vector"};
