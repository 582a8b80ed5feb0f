/* Least squares on one subset after another of a sample's columns. */
#pragma once

#include "linalg/tableau.h"
#include "models/selection.h"
#include "resample/reduction.h"

typedef struct SubsetFit {
    const SearchUnits *units;
    bool intercept;
    Reduction reduction;
    double nothing; /* a residual sum of squares below this fraction is rounding */

    Tableau t;       /* triangular in `columns` */
    size_t *columns; /* those used */
    size_t rank, aliased;
    double *all; /* scratch: a coefficient for the intercept and each column */
} SubsetFit;

/* It starts with no columns. */
bool subset_fit_begin(Task *task, const Sample *sample, const SearchUnits *units, SubsetFit *fit);

/* Leaves out a column that is constant, or aliased with those before it. */
void subset_fit_add(SubsetFit *fit, size_t unit);

static inline void subset_fit_clear(SubsetFit *fit) {
    fit->rank = fit->aliased = 0;
}

/* What the fit leaves of the response's sum of squares, as a fraction. */
double subset_fit_unexplained(const SubsetFit *fit);
/* The RSS that such a fraction stands for. */
double subset_fit_rss(const SubsetFit *fit, double unexplained);

/* Fills in the rest of a subset whose units are those that were added. */
bool subset_fit_report(Task *task, const SubsetFit *fit, Subset *subset);
