/* The notes that people put below a table. */
#pragma once

#include "frame/layout.h"

/* Sets layout->end before a closing code fence, or before notes that follow an empty line. */
bool find_end_of_rows(Task *task, Layout *layout);
