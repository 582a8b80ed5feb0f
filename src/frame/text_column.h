/* Deciding what a column holds, from all of its distinct cells. */
#pragma once

#include "frame/raw_columns.h"

/* Numbers, booleans or a factor, in place. `name` is for messages. */
bool finish_column(Task *task, const Layout *layout, const Field *field, const char *name,
                   RawColumn *raw);
