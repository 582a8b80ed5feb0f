/* The columns that a verb sorts or groups by. */
#pragma once

#include "bind/call.h"
#include "frame/builder.h"

/* Adds to `keys` what the value stands for: a string or a list of strings names columns of `data`,
 * and any other vector is itself a key, called `name`. With `data` NULL, nothing is a name. */
bool add_keys(Call *call, FrameBuilder *keys, const Frame *data, int slot, const char *name);
