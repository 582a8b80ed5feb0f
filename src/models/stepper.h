/* What a stepwise search asks of the model that it changes. */
#pragma once

#include "models/selection.h"

/* A step that could be taken, and the model that it would give. */
typedef struct Move {
    size_t unit;
    bool adds;
    double df, rss;
    double score; /* the search's own */
} Move;

typedef struct Stepper {
    /* Returns the `model` that the others take. */
    void *(*begin)(Task *task, const Sample *sample, const SearchUnits *units);
    /* Makes the subset's units the model, and fills in the rest of it. The first `kept` are known
     * to be all those of the model before; 0 promises nothing. */
    bool (*fit)(Task *task, void *model, size_t kept, Subset *subset);
    /* Sets df and rss for each move from `subset`, which was the last to be fitted. There is at
     * least one, and either all add or none does. */
    bool (*try_moves)(Task *task, const void *model, const Subset *subset, Move *moves,
                      size_t count);
    /* Optional: for each column, in the last fit. */
    const ColumnStatus *(*status)(const void *model);
} Stepper;

extern const Stepper linear_stepper, logistic_stepper;
