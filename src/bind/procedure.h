/* Procedures written in Lua, on the learner contract: learner() and tune(). The tuning values of
 * the second are places in the user's list, from 0. */
#pragma once

#include "bind/model.h"

bool is_tune(const Model *model);

/* The model that the user's function returned for the candidate. NULL if it returned a function, or
 * the candidate is absent or not of a procedure. */
const Model *procedure_model(Candidate candidate);
int push_procedure_result(lua_State *L, Candidate candidate);

/* For tune(): the user's value at a place; the place of the value at `slot`; every place; and the
 * path's values as a column. */
int push_tuning_value(lua_State *L, const Model *model, double place);
bool find_tuning_value(Call *call, const Model *model, int slot, double *place);
Grid all_tuning_values(const Model *model);
const Column *tuning_values(Call *call, const Model *model);

/* Pushes a copy of the argument `values` as a list, and returns its length. */
size_t push_value_list(Call *call);
/* The list at that slot as a column: its numbers, or else a label for each item. */
const Column *value_labels(Call *call, int list);

/* The frame's rows, as often as the sample has each, tagged so that tuning keeps copies and groups
 * together. `kept` gives the frame's row for each of the problem's, and may be NULL. */
Frame *frame_of_sample(Task *task, const Frame *frame, const uint32_t *kept, const Sample *sample);

/* What a procedure's fitter is set up with. */
typedef struct Procedure {
    const Model *model; /* its data, frame and coding */
    const struct Reference *function;
    const struct Reference *values; /* a list; NULL for learner() */
    Grid places;
    const struct Reference *const *ready; /* NULL, or for each place, the result on all the rows */
} Procedure;

extern const Fitter procedure_fitter;

/* What a function of the user's predicts of a numeric response, for each row of the frame. */
bool predict_by_function(Task *task, const struct Reference *function, const Frame *frame,
                         Dense out);
