/* The families of distributions that users call by R's names. Main thread only: Rmath's generators
 * keep state. */
#pragma once

#include "base/task.h"

enum { MOST_FAMILY_PARAMETERS = 2 };

typedef enum {
    FAMILY_NORMAL,
    FAMILY_UNIFORM,
    FAMILY_EXPONENTIAL,
    FAMILY_T,
    FAMILY_CHISQ,
    FAMILY_F,
    FAMILY_BINOMIAL,
    FAMILY_POISSON,
} Family;

/* R's d, p, q and r. The uniform, exponential and Poisson have only the last, which F lacks. */
typedef enum { DENSITY, PROBABILITY, QUANTILE, DRAW } FamilyFunction;

/* A value for each result, or one for them all. */
typedef struct FamilyArgument {
    const char *name;
    const double *values;
    size_t count;
} FamilyArgument;

typedef struct FamilyRequest {
    Family family;
    FamilyFunction function;
    FamilyArgument x; /* not for DRAW */
    FamilyArgument parameters[MOST_FAMILY_PARAMETERS];
    bool lower_tail, log;
} FamilyRequest;

/* A missing argument gives NaN. One out of range is a failure, and nothing is drawn. */
bool evaluate_family(Task *task, const FamilyRequest *request, double *out, size_t count);
