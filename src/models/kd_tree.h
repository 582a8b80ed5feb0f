/* A k-d tree: finds the points nearest to any other, in Euclidean distance. */
#pragma once

#include "linalg/matrix.h"

typedef struct KdTree KdTree;

/* `points` has a row for each, and is not kept. */
const KdTree *kd_tree_new(Task *task, Dense points);

typedef struct Neighbour {
    double distance;
    uint32_t point;
} Neighbour;

/* One thread's room for searching, and the last result. */
typedef struct KdSearch {
    Neighbour *found;
    size_t count;
    Neighbour *spare;
    double *numbers;
    uint32_t *buckets;
} KdSearch;

bool kd_search_new(Task *task, const KdTree *tree, KdSearch *search);

/* Finds at least the `wanted` nearest, or all the points, in order of distance. It also finds any
 * that tie_margin(magnitude, …) ties with the last of them. */
void kd_find(const KdTree *tree, const double *query, double magnitude, size_t wanted,
             KdSearch *search);
