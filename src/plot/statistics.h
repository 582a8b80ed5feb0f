/* The numbers behind histograms, box plots and ROC curves. Values that are not finite are left out,
 * and every result is a frame. */
#pragma once

#include "frame/frame.h"

/* About `intervals` + 1 round values, evenly spaced, that cover the finite values. */
Column *round_breaks(Task *task, const double *values, size_t count, size_t intervals);

/* `from`, `to`, `count` and `density` for each bin. As in R, a bin holds its upper limit, and the
 * first its lower one too. `breaks` is the limits, or about how many bins, or NULL for Sturges's
 * number. */
Frame *histogram(Task *task, const Column *x, const Column *breaks);

/* The `level`, `count` and `density` (its share) of each of a factor's levels. */
Frame *level_counts(Task *task, const Column *factor);

/* Tukey's box plot of `y` in each level of the factor: `group`, `low`, `lower`, `median`, `upper`
 * and `high`. *outliers has the `group` and `value` of each point beyond the whiskers. */
Frame *box_statistics(Task *task, const Column *y, const Column *groups, Frame **outliers);

/* The `false_positive` and `true_positive` rates, from (0, 0), as the threshold falls through each
 * distinct score. `events` is 0 or 1. */
Frame *roc_curve(Task *task, const Column *events, const Column *scores);

/* For up to `bins` groups of rows with like probabilities: the mean `predicted`, the share
 * `observed`, and its 95% Wilson interval, `lower` and `upper`. Ties stay in one group. */
Frame *calibration_curve(Task *task, const Column *events, const Column *probabilities,
                         size_t bins);
