/* The error of a model on rows that it has never seen. */
#pragma once

#include "resample/assess.h"

/* Scores options->test, and sets the result's test, test_se, test_rows and test_dropped. */
bool assess_test(Task *task, const Model *model, const AssessOptions *options, Assessment *result);
