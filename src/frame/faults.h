/* What can be wrong in a table's text. Each names the line of `offset`, and returns false. */
#pragma once

#include "frame/source.h"

bool fail_as_ragged(Task *task, const Source *source, size_t offset, size_t count, size_t width);
bool fail_at_open_quote(Task *task, const Source *source, size_t offset);
bool fail_as_not_text(Task *task, const Source *source, size_t offset);
