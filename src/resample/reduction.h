/* A sample reduced to a triangle, which holds all that least squares needs of it. */
#pragma once

#include "resample/sample.h"

typedef struct Reduction {
    /* For each column and then each response: its mean, and its length √Σ w(z − mean)². */
    const double *mean, *length;
    /* Upper triangular, or trapezoidal when rows are few: RᵀR = ZᵀWZ, where Z has the centred
     * columns and responses scaled to length 1. A constant has length 0 and a zero column. */
    Dense r;
    /* A column is aliased with others when what they leave of it is shorter than this. */
    double tolerance;
    /* An estimate of κ(R) without the constants; infinite if R is singular. */
    double condition;
} Reduction;

/* From the moments if they are well conditioned, as they square κ; else by QR of the rows. */
bool reduce_sample(Task *task, const Sample *sample, Reduction *reduction);

/* Up to this κ(R), a Cholesky factor of the moments leaves about nine correct digits. */
#define WELL_CONDITIONED 3e3

/* The `tolerance` for columns of these means and lengths. */
double aliasing_tolerance(const Sample *sample, const double *mean, const double *length);
