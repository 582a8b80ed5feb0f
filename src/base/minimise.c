/* Brent's method: parabolas through the three best points, and golden sections when they stall. */
#include "base/minimise.h"

#include <math.h>

static const double GOLDEN = 0.3819660112501051;
enum { MOST_STEPS = 60 };

/* From `a` to the vertex of the parabola through the three; not finite if they are in line. */
static double step_to_vertex(Point a, Point b, Point c) {
    const double r = (a.x - b.x) * (a.value - c.value), q = (a.x - c.x) * (a.value - b.value);
    return ((a.x - b.x) * r - (a.x - c.x) * q) / (2 * (q - r));
}

bool minimise(Task *task, Objective *objective, void *context, Point low, Point *best, Point high,
              double tolerance, double noise) {
    Point second = low.value < high.value ? low : high, third = low.value < high.value ? high : low;
    double last_step = high.x - low.x, step_before = last_step;
    for (int i = 0; i < MOST_STEPS && high.x - low.x > 2 * tolerance; i++) {
        double step = step_to_vertex(*best, second, third);
        const bool converging =
            fabs(step) < fabs(step_before) / 2 && best->x + step > low.x && best->x + step < high.x;
        if (converging && fabs(step) < tolerance && i > 1) break;
        const double room = (best->x - low.x > high.x - best->x ? low.x : high.x) - best->x;
        if (!converging) step = GOLDEN * room;
        if (fabs(step) < tolerance) step = copysign(tolerance, room);
        step_before = converging ? last_step : room;
        last_step = step;

        Point trial = {.x = best->x + step};
        if (!objective(task, &trial, context)) return false;
        if (fabs(trial.value - best->value) < noise * fabs(best->value)) break;
        if (trial.value < best->value) {
            *(step > 0 ? &low : &high) = *best;
            third = second;
            second = *best;
            *best = trial;
            continue;
        }
        *(step > 0 ? &high : &low) = trial;
        if (trial.value < second.value) {
            third = second;
            second = trial;
        } else if (trial.value < third.value) {
            third = trial;
        }
    }
    return true;
}
