/* Numbers that are written as amounts or dates: "1.250,50 €", "31.01.2024". */
#pragma once

#include "base/names.h"

/* Each may be NULL. With none, a number is written as in a program. */
typedef struct Notation {
    const char *decimal; /* "." or ","; the other may group thousands */
    const char *unit;    /* may stand before or after the number */
    const char *date;    /* a format for strptime(); the number is days since 1970-01-01 */
} Notation;

/* The number that each text spells, or NaN, in the task's arena. */
double *read_notation(Task *task, const Names *texts, Notation notation);
