#include "plot/ticks.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ATTEMPTS = 12, LONGEST_MANTISSA = 3 };

static int step_exponent(int rank) {
    return (int)floor(rank / 3.0);
}

double round_multiple(double multiple, int rank) {
    static const double digits[] = {1, 2, 5};
    const int exponent = step_exponent(rank);
    const double units = multiple * digits[rank - 3 * exponent] + 0.0;
    return exponent < 0 ? units / pow(10, -exponent) : units * pow(10, exponent);
}

double round_step(int rank) {
    return round_multiple(1, rank);
}

int round_step_rank(double size) {
    int rank = 3 * (int)floor(log10(clamp(size, 1e-300, DBL_MAX)));
    while (round_step(rank) < size) rank++;
    return rank;
}

static int exponent_of(double value) {
    return (int)floor(log10(fabs(value)) + 1e-14);
}

/* `last` is the decimal exponent of the last digit to show. */
static void write_label(Tick *tick, double value, int last, bool plain, const char *minus) {
    const char *sign = value < 0 ? minus : "";
    if (plain || value == 0 || (fabs(value) == 1 && last == 0)) {
        snprintf(tick->label, sizeof tick->label, "%s%.*f", sign, plain && last < 0 ? -last : 0,
                 fabs(value));
        return;
    }
    const int exponent = exponent_of(value);
    snprintf(tick->label, sizeof tick->label, "%s%.*ge%s%d", sign, exponent - last + 1,
             fabs(value) / pow(10, exponent), exponent < 0 ? minus : "", abs(exponent));
}

/* Plain digits, unless a power of ten would save many zeros. */
static bool is_plain(int first, int last) {
    if (first >= 15 || last <= -15) return false;
    return (first < 7 && last > -6) || first - last > LONGEST_MANTISSA;
}

static void even_ticks(const Scale *scale, double low, double high, int attempt, const char *minus,
                       Ticks *ticks) {
    const int finest = round_step_rank(high / (MOST_TICKS - 1) - low / (MOST_TICKS - 1));
    const int rank = (scale->whole && finest < 0 && high - low >= 1 ? 0 : finest) + attempt;
    const double first = ceil(low / round_step(rank));
    const int last = step_exponent(rank);
    const bool plain = is_plain(exponent_of(fmax(fabs(low), fabs(high))), last);
    for (ticks->count = 0; ticks->count < MOST_TICKS; ticks->count++) {
        const double value = round_multiple(first + (double)ticks->count, rank);
        if (!(value <= high)) break;
        ticks->items[ticks->count].position = scale->log ? log10(value) : value;
        write_label(&ticks->items[ticks->count], value, last, plain, minus);
    }
}

/* From 1, 2 and 5 in each decade, through 1 and 3, to one tick in many decades. There are none if
 * there would be too many. */
static void decade_ticks(double low, double high, int attempt, const char *minus, Ticks *ticks) {
    static const double patterns[][4] = {{1, 2, 5}, {1, 3}, {1}};
    const double *digits = patterns[min_size((size_t)attempt, 2)];
    const int stride = attempt < 2 ? 1 : (int)round_step(attempt - 2);
    const bool plain = low > -5 && high < 7;
    ticks->count = 0;
    for (int decade = stride * (int)floor(low / stride); decade <= high; decade += stride)
        for (const double *digit = digits; *digit; digit++) {
            const double position = decade + log10(*digit);
            if (position < low || position > high || abs(decade) >= DBL_MAX_10_EXP) continue;
            if (ticks->count == MOST_TICKS) {
                ticks->count = 0;
                return;
            }
            Tick *tick = &ticks->items[ticks->count++];
            tick->position = position;
            write_label(tick, *digit * pow(10, decade), decade, plain, minus);
        }
}

/* Each attempt is coarser than the one before. */
static void attempt_ticks(const Scale *scale, int attempt, const char *minus, Ticks *ticks) {
    const double low = fmin(scale->first, scale->last), high = fmax(scale->first, scale->last);
    if (!scale->log)
        even_ticks(scale, low, high, attempt, minus, ticks);
    else if (high - low < 1 && fabs(high) < DBL_MAX_10_EXP - 20)
        even_ticks(scale, pow(10, low), pow(10, high), attempt, minus, ticks);
    else
        decade_ticks(low, high, attempt, minus, ticks);
}

static bool labels_are_apart(Canvas *canvas, const Scale *scale, bool horizontal,
                             const Ticks *ticks) {
    for (size_t i = 1; i < ticks->count; i++) {
        const Tick *a = &ticks->items[i - 1], *b = &ticks->items[i];
        double needed = canvas->metrics.line;
        if (horizontal)
            needed = text_extent(canvas, a->label, small_font) / 2 +
                     text_extent(canvas, b->label, small_font) / 2 + 2 * canvas->metrics.gap.x;
        if (fabs(scale_place(scale, a->position) - scale_place(scale, b->position)) < needed)
            return false;
    }
    return true;
}

static double mean_spacing(const Scale *scale, const Ticks *ticks) {
    const size_t gaps = ticks->count - 1;
    return fabs(scale_place(scale, ticks->items[gaps].position) -
                scale_place(scale, ticks->items[0].position)) /
           (double)gaps;
}

void choose_ticks(Canvas *canvas, const Scale *scale, bool horizontal, Ticks *ticks) {
    const Metrics *metrics = &canvas->metrics;
    const double comfortable = horizontal ? metrics->tick_spacing.x : metrics->tick_spacing.y;
    ticks->count = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Ticks trial;
        attempt_ticks(scale, attempt, metrics->cells ? "-" : "−", &trial);
        /* Three crowded ticks show the scale better than fewer. */
        if (trial.count < min_size(ticks->count, 3)) return;
        if (!trial.count || !labels_are_apart(canvas, scale, horizontal, &trial)) continue;
        *ticks = trial;
        if (trial.count > 1 && mean_spacing(scale, &trial) >= comfortable) return;
    }
}
