/* The text of stepwise(trace=true). */
#include <stdlib.h>
#include <string.h>

#include "base/text_width.h"
#include "expr/syntax.h"
#include "models/step_search.h"
#include "resample/criteria.h"

static const char NO_MOVE[] = "(none)";

typedef struct Trace {
    const Path *path;
    StepRequest request;
    const char **lines;
    size_t count;
} Trace;

static size_t width_of(const char *text) {
    return display_width(text, strlen(text));
}

static const char *name_of(const Trace *trace, const Move *move) {
    return move->unit == NOT_FOUND ? NO_MOVE : trace->request.rules->units.names->items[move->unit];
}

static int by_score(const void *a, const void *b) {
    const Move *x = a, *y = b;
    if (x->score != y->score) return x->score < y->score ? -1 : 1;
    return (x->unit > y->unit) - (x->unit < y->unit);
}

/* Eight, or nine where eight would end in a bare decimal point. */
static int digits_for(double rss) {
    return rss >= 1e7 && rss < 1e8 ? 9 : 8;
}

static void add_table(Task *task, Trace *trace, const Step *step) {
    const size_t count = step->move_count + 1;
    Move *rows = NEW(task, Move, count);
    if (!rows) return;
    memcpy(rows, step->moves, step->move_count * sizeof *rows);
    rows[count - 1] = (Move){NOT_FOUND, false, step->subset.df, step->subset.rss, step->score};
    qsort(rows, count, sizeof *rows, by_score);
    size_t width = 0;
    for (size_t k = 0; k < count; k++) width = max_size(width, width_of(name_of(trace, &rows[k])));

    const bool binomial = trace->path->sample->problem->family == FAMILY_BINOMIAL;
    trace->lines[trace->count++] =
        text_format(task, "    %*s %4s %14s %12s\n", (int)width, "", "df",
                    binomial ? "deviance" : "rss", criterion_name(trace->request.by));
    for (const Move *row = rows; row < rows + count; row++) {
        const char *name = name_of(trace, row);
        const int sign = row->unit == NOT_FOUND ? ' ' : row->adds ? '+' : '-';
        trace->lines[trace->count++] = text_format(task, "  %c %s%*s %4.0f %#14.*g %12.2f\n", sign,
                                                   name, (int)(width - width_of(name)), "", row->df,
                                                   digits_for(row->rss), row->rss, row->score);
    }
}

static void add_step(Task *task, Trace *trace, const Step *step, size_t number) {
    const Design *design = trace->path->sample->problem->design;
    const char *terms = subset_text(task, design, &trace->request.rules->units, &step->subset);
    const char *title = number ? text_format(task, "\nStep %zu", number) : "Start";
    if (failed(task)) return;
    trace->lines[trace->count++] =
        text_format(task, "%s: %s ~ %s\n", title, design->response_names->items[0], terms);
    if (step->move_count) add_table(task, trace, step);
}

const char *trace_of_steps(Task *task, const Path *path, StepRequest request, Steps steps) {
    size_t lines = 0;
    for (size_t k = 0; k < steps.count; k++) lines += steps.items[k].move_count + 3;
    Trace trace = {path, request, NEW(task, const char *, lines), 0};
    for (size_t k = 0; k < steps.count && !failed(task); k++)
        add_step(task, &trace, &steps.items[k], k);
    return failed(task) ? NULL : join_text(task, trace.lines, trace.count, "");
}
