/* Finding from a table's first rows whether it has decimal points or commas. */
#pragma once

#include "frame/layout.h"
#include "frame/preview.h"

/* Sets the layout's decimal and decimal_known, and each field's expects_text, from the preview's
 * records from `first` on. */
bool survey_rows(Task *task, Layout *layout, const Preview *preview, const Record *first);
