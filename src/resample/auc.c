#include "resample/auc.h"

#include <math.h>

#include "base/sort.h"

bool area_under_curve(Task *task, const double *y, const double *scores, const double *weights,
                      size_t count, double *area) {
    const uint32_t *order = order_numbers(task, scores, count, ASCENDING);
    if (!order) return false;
    double events = 0, others = 0, wins = 0;
    for (size_t i = 0; i < count && !isnan(scores[order[i]]);) {
        double tied[2] = {0, 0};
        for (const double score = scores[order[i]]; i < count && scores[order[i]] == score; i++)
            if (!isnan(y[order[i]])) tied[y[order[i]] != 0] += weights ? weights[order[i]] : 1;
        wins += tied[1] * (others + tied[0] / 2);
        others += tied[0];
        events += tied[1];
    }
    *area = events > 0 && others > 0 ? wins / (events * others) : NAN;
    return true;
}
