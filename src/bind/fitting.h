/* The stages of a fitting function, which `learner` and `tune` share with the other methods. */
#pragma once

#include "bind/model.h"

/* Sets the model's frame, schema, coding and problem. Call it within the model's keep_begin(). */
bool set_model_data(Call *call, Model *model, unsigned accepts, const ModelFrame *frame);

/* Ends the keeping, and pushes the model with a record of the call. */
int finish_model(Call *call, Model *model);

/* Whether any method has a tuning option of that name. */
bool is_tuning_option(const char *name);

/* The argument `event` as text, or NULL. */
const char *arg_event(Call *call);
