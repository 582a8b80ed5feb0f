#include "resample/loss.h"

#include <math.h>

#include "base/progress.h"
#include "base/sort.h"

static const double LEAST_PROBABILITY = 1e-5;

/* The most calls that the mean over all pairs may make to the user's loss. */
enum { MOST_PAIRS = 25000000, FEWEST_RESPONSES = 50 };

const char *loss_name(LossKind kind) {
    static const char *const names[] = {"squared", "absolute", "log",
                                        "brier",   "misclass", "custom"};
    return names[kind];
}

static double log_loss(double y, double p) {
    if (p < LEAST_PROBABILITY) p = LEAST_PROBABILITY;
    if (p > 1 - LEAST_PROBABILITY) p = 1 - LEAST_PROBABILITY;
    return -log(y != 0 ? p : 1 - p);
}

VECTORISED_EXACT static void apply_builtin(LossKind kind, const double *y, const double *predicted,
                                           size_t count, double *out) {
    if (kind == LOSS_LOG)
        for (size_t i = 0; i < count; i++) out[i] = log_loss(y[i], predicted[i]);
    else if (kind == LOSS_MISCLASS)
        for (size_t i = 0; i < count; i++) out[i] = (predicted[i] > 0.5) != (y[i] != 0);
    else if (kind == LOSS_ABSOLUTE)
        for (size_t i = 0; i < count; i++) out[i] = fabs(y[i] - predicted[i]);
    else
        for (size_t i = 0; i < count; i++) out[i] = (y[i] - predicted[i]) * (y[i] - predicted[i]);
}

bool loss_apply(Task *task, const Loss *loss, const double *y, const double *predicted,
                size_t count, double *out) {
    if (loss->kind == LOSS_CUSTOM)
        return loss->custom(task, loss->function, y, predicted, count, out);
    apply_builtin(loss->kind, y, predicted, count, out);
    return true;
}

typedef struct Pairs {
    const double *y, *predicted, *weights;
    size_t count;
    double weight;
} Pairs;

static double weight_at(const Pairs *pairs, size_t i) {
    return pairs->weights ? pairs->weights[i] : 1;
}

static double mean_of(const Pairs *pairs, const double *values) {
    double sum = 0;
    for (size_t i = 0; i < pairs->count; i++) sum += weight_at(pairs, i) * values[i];
    return sum / pairs->weight;
}

/* E(y − ŷ)² = E(y − m)² + E(ŷ − m)² for independent y and ŷ, where m is the mean of y. */
static double squared_over_pairs(const Pairs *pairs) {
    const double mean = mean_of(pairs, pairs->y);
    double sum = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const double a = pairs->y[i] - mean, b = pairs->predicted[i] - mean;
        sum += weight_at(pairs, i) * (a * a + b * b);
    }
    return sum / pairs->weight;
}

/* E|y − ŷ| = ∫ F(1 − G) + G(1 − F), where F and G are their distribution functions. */
static double absolute_over_pairs(const Pairs *pairs, const uint32_t *by_y,
                                  const uint32_t *by_prediction) {
    double f = 0, g = 0, previous = 0, sum = 0;
    for (size_t i = 0, j = 0; i < pairs->count || j < pairs->count;) {
        const double y = i < pairs->count ? pairs->y[by_y[i]] : INFINITY;
        const double predicted = j < pairs->count ? pairs->predicted[by_prediction[j]] : INFINITY;
        sum += (fmin(y, predicted) - previous) * (f * (1 - g) + g * (1 - f));
        previous = fmin(y, predicted);
        if (i < pairs->count && !(predicted < y))
            f += weight_at(pairs, by_y[i++]) / pairs->weight;
        else
            g += weight_at(pairs, by_prediction[j++]) / pairs->weight;
    }
    return sum;
}

/* Takes each distinct response once. With too many pairs for that, a run of neighbouring responses
 * is represented by the one in its middle. */
static bool any_over_pairs(Task *task, const Loss *loss, const Pairs *pairs, const uint32_t *by_y,
                           double *mean) {
    const size_t n = pairs->count, allowed = max_size(FEWEST_RESPONSES, MOST_PAIRS / n);
    size_t distinct = 1;
    for (size_t i = 1; i < n; i++) distinct += pairs->y[by_y[i]] != pairs->y[by_y[i - 1]];
    const size_t run = distinct <= allowed ? 1 : block_count(n, allowed);
    double *same = NEW(task, double, n), *losses = NEW(task, double, n);
    *mean = 0;
    for (size_t first = 0, end; first < n && keep_going(task); first = end) {
        end = min_size(n, first + run);
        while (run == 1 && end < n && pairs->y[by_y[end]] == pairs->y[by_y[first]]) end++;
        double share = 0;
        for (size_t i = first; i < end; i++) share += weight_at(pairs, by_y[i]) / pairs->weight;
        for (size_t i = 0; i < n; i++) same[i] = pairs->y[by_y[(first + end) / 2]];
        if (loss_apply(task, loss, same, pairs->predicted, n, losses))
            *mean += share * mean_of(pairs, losses);
    }
    return !failed(task);
}

bool loss_over_all_pairs(Task *task, const Loss *loss, const double *y, const double *predicted,
                         const double *weights, size_t count, double *mean) {
    Pairs pairs = {y, predicted, weights, count, 0};
    for (size_t i = 0; i < count; i++) pairs.weight += weight_at(&pairs, i);
    if (loss->kind == LOSS_SQUARED || loss->kind == LOSS_BRIER) {
        *mean = squared_over_pairs(&pairs);
        return true;
    }
    const uint32_t *by_y = order_numbers(task, y, count, ASCENDING);
    if (!by_y) return false;
    if (loss->kind != LOSS_ABSOLUTE) return any_over_pairs(task, loss, &pairs, by_y, mean);
    const uint32_t *by_prediction = order_numbers(task, predicted, count, ASCENDING);
    if (by_prediction) *mean = absolute_over_pairs(&pairs, by_y, by_prediction);
    return by_prediction;
}
