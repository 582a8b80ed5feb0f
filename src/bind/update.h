/* update() repeats the call that made a model, so the model's userdata keeps its arguments. */
#pragma once

#include "bind/model.h"

/* Each is for the model on top of the stack: one that this call fitted, or that at() retuned. */
void record_call(Call *call);
void record_retuning(Call *call, const Model *model, int value_slot);
