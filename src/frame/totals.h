/* The row of totals that people put below a table. */
#pragma once

#include "frame/raw_columns.h"

/* Drops the last row, with a warning, if it is labelled as a total or a mean and adds up. One that
 * only adds up gets the warning. */
void drop_totals_row(Task *task, const Layout *layout, RawColumn *raw);
