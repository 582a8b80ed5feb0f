/* From a variable of a Stata, SPSS or SAS file to a column. */
#pragma once

#include "frame/levels.h"

typedef struct ValueLabel {
    struct ValueLabel *next;
    double number;
    const char *text; /* the value of a string variable, or NULL */
    const char *label;
} ValueLabel;

/* How a number stands for a date. */
typedef struct Calendar {
    double seconds_per_unit; /* 0 if it does not */
    double epoch;            /* in seconds from 1970 */
} Calendar;

typedef struct StatVariable {
    const char *name;
    size_t label_set; /* NOT_FOUND if it has none */
    Calendar calendar;
    bool is_string;
    Dictionary strings; /* numbers the values of a string variable */
    Column *column;
} StatVariable;

/* A variable whose values all have labels becomes a factor, with its levels in the order of the
 * values. Strings become factors too, and so do dates, as text that a formula refuses. */
bool finish_stat_column(Task *task, StatVariable *variable, const ValueLabel *labels);
