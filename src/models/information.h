/* The Fisher information XᵀWX of a binomial fit, factored, and steps from it. */
#pragma once

#include "models/likelihood.h"
#include "resample/reduction.h"

enum { MOST_SECANTS = 12 };

typedef struct Information {
    /* The triangle of the columns, centred on `mean` and scaled to length 1, under the variances.
     * A column that the variances leave constant has an inverse length of 0, and does not move. */
    Dense r;
    double *mean, *inverse_length;
    double total_variance;
    bool intercept;
    /* Optional: for each column, the least pivot·length/√total_variance to be believed. A smaller
     * one is raised to it, which sets `collapsed`, as does a constant. */
    const double *least_pivot;
    bool collapsed;
    /* Steps taken since, and the fall of the score over each, which correct it as BFGS does. */
    Dense steps, falls;
    size_t secants;
} Information;

bool information_begin(Task *task, Information *information, const Problem *problem);

/* From the reduction of a sample of total weight `weight`. */
void information_set(Information *information, const Reduction *reduction, double weight);

/* Recomputes it at the likelihood's point: the one costly pass of an iteration. */
bool information_refresh(Task *task, Information *information, const Likelihood *likelihood);

/* step = H⁻¹·score: Newton's step if it has just been refreshed. Returns stepᵀ·score. */
double information_solve(const Information *information, const Likelihood *likelihood,
                         double *step);

/* Records a step, before which the score was `before`. There must be room for it. */
void information_learn(Information *information, const Likelihood *likelihood, const double *step,
                       const double *before);

/* A square F with FFᵀ = H⁻¹, whose rows are for the intercept at x = 0, and then the slopes. */
Dense information_inverse_root(Task *task, const Information *information);

/* hᵢ = varianceᵢ·xᵢᵀH⁻¹xᵢ, for one copy of each row of the problem. */
bool information_leverages(Task *task, const Information *information, const Likelihood *likelihood,
                           double *leverages);
