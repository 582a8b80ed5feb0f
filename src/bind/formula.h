/* Formulas as Lua values. */
#pragma once

#include "bind/object.h"
#include "formula/schema.h"

extern const Class formula_class;

/* Parses `text` and pushes the formula; returns 1, or 0 after a failure. The table at
 * `captured_slot` gives the Lua value of each plain name in it, and of the first part of each
 * dotted one. With slot 0, names are looked up in the globals. */
int push_formula(Call *call, const char *text, int captured_slot);

/* From a formula or a string. NULL for anything else, which fails the task only if it is a string
 * that does not parse. */
const Formula *to_formula(Call *call, int slot);

/* As R's update(old, ". ~ . - age"), where the edit is a string or a formula. `expanded_text` is
 * terms_text() of a model that was fitted with `old`, or NULL. */
const Formula *formula_updated(Call *call, const Formula *old, const char *expanded_text,
                               int edit_slot);
