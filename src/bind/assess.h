/* What assess() and compare() share: their options, and the numbers that they return. */
#pragma once

#include "bind/model_data.h"
#include "bind/resampling.h"
#include "resample/assess.h"

#define ASSESS_OPTIONS                                                                             \
    "cv: count|'loo'|'loocv'|boolean?, boot: count = 0, " LOSS_OPTION ", test: frame?, "           \
    "folds: string|vector?, repeats: count = 1, " GROUPING_OPTIONS                                 \
    ", sigma2: number?, retune: boolean = true"

bool read_assess_options(Call *call, const Model *model, Grouping grouping, AssessOptions *options);

typedef struct Measure {
    const char *name;
    size_t offset; /* in an Assessment */
} Measure;

enum { MEASURE_COUNT = 19 };
extern const Measure measures[MEASURE_COUNT];

double measure_at(const Assessment *assessment, size_t index);
