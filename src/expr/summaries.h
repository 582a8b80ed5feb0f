/* Summaries of numbers. Sums are compensated, and second moments are taken about the mean. A
 * missing value makes the result missing, unless it is skipped. */
#pragma once

#include "frame/column.h"

typedef enum {
    SUMMARY_SUM,
    SUMMARY_MEAN,
    SUMMARY_VAR,
    SUMMARY_SD,
    SUMMARY_MEDIAN,
    SUMMARY_MIN,
    SUMMARY_MAX,
    SUMMARY_NONE,
} Summary;

/* By the function's name; SUMMARY_NONE if there is none. */
Summary find_summary(const char *name);

/* Each of these is NaN after a failure, so test failed(task). Text is refused. */
double summarize_column(Task *task, Summary summary, const Column *x, bool skip_na);
double summarize_numbers(Task *task, Summary summary, const double *x, size_t count, bool skip_na);

double mean_of(const double *x, size_t count);
/* With divisor count − 1. */
double deviation_of(const double *x, size_t count);
double covariance_of(const double *x, const double *y, size_t count);
/* NaN if either is constant. */
double correlation_of(const double *x, const double *y, size_t count);

/* A missing value gives NaN in its own place and, unless it is skipped, in all that follow. */
void running_sums(const double *x, size_t count, bool skip_na, double *out);

size_t count_missing(const double *x, size_t count);

/* R's default (type 7) quantiles of the values that are not missing; NaN if there are none. */
bool quantiles_of(Task *task, const double *x, size_t count, const double *probabilities,
                  size_t wanted, double *out);
