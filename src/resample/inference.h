/* Coefficients, and the textbook statistics that go with them. */
#pragma once

#include "resample/model.h"

/* "(Intercept)", if the model has one, and the columns. */
Names *coefficient_names(Task *task, const Problem *problem);

/* Drops the intercept's row from a matrix in the layout of Path.coefficients if there is none. */
static inline Dense without_absent_intercept(const Problem *problem, Dense a) {
    const size_t absent = !problem->design->intercept;
    return dense_block(a, absent, 0, a.rows - absent, a.columns);
}

/* A copy, with a row for each of coefficient_names(), and a column for each candidate and response.
 * Where the method has tests, a column that was left out gets NaN. Standardised slopes are for a
 * step of one standard deviation (divisor n), and their intercept is the fit at the means. */
Dense reported_coefficients(Task *task, const Path *path, Range candidates, bool standardized);

/* The covariance of one response's coefficients, with NaN for any that has no standard error. */
Dense coefficient_covariance(Task *task, const Model *model, size_t response);

typedef struct CoefficientTable {
    Dense estimate, se, statistic, p, lower, upper; /* each laid out as reported_coefficients() */
} CoefficientTable;

/* All but the estimates are NaN unless the method has tests. */
bool coefficient_table(Task *task, const Model *model, double level, CoefficientTable *table);

/* One line of an analysis of variance or deviance: a fit, and its test against the one before. */
typedef struct Step {
    double residual_df, rss;
    double df, change, statistic, p;
} Step;

/* Fits the terms one after another, after a first step with none. */
Step *sequential_steps(Task *task, const Model *model);
/* Fills in each step's test. The F test takes its variance from the largest fit. */
void test_steps(Task *task, Family family, Step *steps, size_t count);
