/* Columns that are unlikely to be meant as variables of a model. */
#pragma once

#include "expr/expression.h"

/* Fails if the input is text that the reader had doubts about. */
bool refuse_doubt(Task *task, const Expression *input);

/* For a column that came in through `.`: fails on identifiers, and warns of a row counter. */
bool check_unwritten(Task *task, const Expression *input);
