/* The stepwise search: from a starting model, add or remove the unit that most lowers AIC. */
#pragma once

#include "models/stepper.h"

/* A term, and an interaction that may be in a model only with it. */
typedef struct Margin {
    size_t inner, outer;
} Margin;

typedef struct StepRules {
    SearchUnits units;
    const bool *start; /* for each unit; it includes the forced ones */
    bool adds, removes;
    const Margin *margins;
    size_t margin_count;
} StepRules;

/* A model on the way. */
typedef struct Step {
    Subset subset; /* its units are in the order that they entered */
    double score;
    Move taken; /* to reach it; nothing, for the first */
    /* If they were asked for, the moves that were open from it. */
    const Move *moves;
    size_t move_count;
    const struct Step *previous;
} Step;

typedef struct StepRequest {
    const StepRules *rules;
    Criterion by; /* BY_AIC or BY_BIC */
    /* The size to go to, whatever becomes of the criterion. NOT_FOUND stops when no move helps. */
    size_t last_size;
    bool keeps_moves;
} StepRequest;

typedef struct Steps {
    Step *items;
    size_t count;
    const ColumnStatus *status; /* of the last; may be NULL */
} Steps;

bool search_stepwise(Task *task, const Path *path, StepRequest request, Steps *steps);

/* For each step in order, the model and the table of its moves. */
const char *trace_of_steps(Task *task, const Path *path, StepRequest request, Steps steps);
