/* Nearest neighbours: the mean response of the k nearest rows, and of any tied with the kth. */
#pragma once

#include "resample/learner.h"

typedef struct NeighbourSettings {
    bool standardize;
} NeighbourSettings;

/* For one predictor, and for several. */
extern const Fitter knn_line_fitter, knn_space_fitter;

/* Gives the path the grid, or a default one that goes no further than `most`. */
bool set_neighbour_grid(Task *task, Path *path, Grid grid, size_t most);

/* A sample with too few rows uses them all. */
static inline size_t neighbour_count(const Path *path, size_t candidate) {
    const size_t size = path->sample->size;
    return path->values[candidate] < (double)size ? (size_t)path->values[candidate] : size;
}
