/* It is the elastic net with α = 0, whose λ is ours over n. */
#include "models/binomial_ridge.h"

#include <math.h>

#include "base/progress.h"
#include "models/net_path.h"
#include "models/ridge.h"

enum { GRID_SIZE = 100, MOST_STEPS = 200 };

/* The default grid's ends, beside the columns' information: its total, and its least. */
static const double ABOVE_TOTAL = 1e2, BELOW_LEAST = 1e-4;
/* A search for a df goes no further than this beyond those ends. */
static const double FARTHEST = 1e9;
static const double DF_SLACK = 1e-9;

typedef struct Span {
    double low, high;
} Span;

/* In the net's λ, which halves a lone column's slope when it equals the column's information. With
 * more columns than rows, the information piles up in as many directions as there are rows. */
static Span default_span(const Net *net) {
    const NetColumns *columns = net->solver.columns;
    double total = 0, least = INFINITY, count = 0;
    for (size_t j = 0; j < columns->sample->problem->columns; j++) {
        if (!is_penalised(columns, j)) continue;
        const double information =
            pow(net->solver.quadratic->length[j], 2) / columns->square_unit[j];
        total += information;
        least = fmin(least, information);
        count++;
    }
    if (count == 0 || net->newton->exhausted) return (Span){0, 0};
    const double piled = fmax(1, count / (double)columns->sample->distinct);
    return (Span){BELOW_LEAST * least * piled, ABOVE_TOTAL * total};
}

static void set_default_grid(Path *path, Span span) {
    if (span.high == 0) path->count = 1;
    for (size_t k = 0; span.high > 0 && k < GRID_SIZE; k++)
        path->values[k] = path->sample->weight * span.high *
                          pow(span.low / span.high, (double)k / (GRID_SIZE - 1));
}

/* A point of the search for a df: log λ, and by how much its df is too large. */
typedef struct Probe {
    double at, excess;
} Probe;

static bool probe(Task *task, Net *net, double wanted, double at, Probe *found) {
    double df;
    if (!net_solve(task, net, exp(at)) || !net_df(task, net, &df)) return false;
    *found = (Probe){at, df - wanted};
    return true;
}

/* The Illinois method, between probes whose excesses differ in sign. */
static bool close_in(Task *task, Net *net, double wanted, Probe older, Probe *newer) {
    for (int i = 0; i < MOST_STEPS && fabs(newer->excess) > DF_SLACK; i++) {
        if (fabs(newer->at - older.at) < 1e-12) break;
        const Probe last = *newer;
        const double at =
            last.at - last.excess * (last.at - older.at) / (last.excess - older.excess);
        if (!probe(task, net, wanted, at, newer)) return false;
        if ((newer->excess > 0) != (last.excess > 0))
            older = last;
        else
            older.excess /= 2;
    }
    return true;
}

/* From the last λ, in strides that double until they pass the df or reach the end of the range. */
static bool search(Task *task, Net *net, double wanted, Span span, Probe *found) {
    const double lowest = log(span.low / FARTHEST), highest = log(span.high * FARTHEST);
    if (!probe(task, net, wanted, fmax(lowest, log(fmin(net->solver.lambda, span.high))), found))
        return false;
    for (int doublings = 0; fabs(found->excess) > DF_SLACK; doublings++) {
        const Probe last = *found;
        const double stride = copysign(fmin(ldexp(1, doublings), 4), last.excess);
        const double at = fmin(fmax(last.at + stride, lowest), highest);
        if (at == last.at) return true;
        if (!probe(task, net, wanted, at, found)) return false;
        if ((found->excess > 0) != (last.excess > 0))
            return close_in(task, net, wanted, last, found);
    }
    return true;
}

/* A resample that cannot reach a df gets the nearest that it can. */
static bool solve_for_df(Task *task, const Path *path, Net *net, Span span, double asked) {
    /* Anything larger is as far out of reach, and would swamp the df in each excess. */
    const double wanted = fmin(asked, (double)path->sample->problem->columns + 2);
    Probe found;
    if (!(span.high > 0 ? search(task, net, wanted, span, &found)
                        : probe(task, net, wanted, 0, &found)))
        return false;
    if (!is_users_fit(task, path) || fabs(found.excess) < 1e-6) return true;
    return fail(task, "'df' must be at %s %.4g for these data, not %g",
                found.excess > 0 ? "least" : "most", wanted + found.excess, asked);
}

static bool fit_path(Task *task, Path *path, Grid grid) {
    NetPath out;
    if (!net_path_begin(task, &out, path, grid, GRID_SIZE)) return false;
    double *lambda = NEW(task, double, path->count);
    const Arena mark = task_mark(task);
    Net net;
    if (!lambda || !net_begin(task, &net, &out.columns, 0)) return false;
    const Span span = default_span(&net);
    const bool by_df = grid.count > 0 && path->method->tuning.option == OPTION_DF;
    if (grid.count == 0) set_default_grid(path, span);
    for (size_t k = 0; k < path->count; k++) {
        const size_t candidate = out.order[k];
        const double value = path->values[candidate], n = path->sample->weight;
        if (!(by_df ? solve_for_df(task, path, &net, span, value)
                    : net_solve(task, &net, value / n)) ||
            !net_path_record(task, &out, &net, candidate))
            return false;
        lambda[candidate] = by_df ? net.solver.lambda * n : value;
        progress_report(task, "ridge", (double)k / (double)path->count);
    }
    task_rewind(task, mark);
    path->columns[0] = (PathColumn){"lambda", lambda, NULL};
    net_path_end(&out, path->count);
    return true;
}

static const Fitter fitter = {.is_continuous = true, .prepare = net_prepare, .fit = fit_path};

bool configure_binomial_ridge(Task *task, const Problem *problem, const Options *options,
                              Method *method) {
    (void)problem;
    const NetSettings settings = {
        .weights = options->penalty,
        .standardize = argument(options->arguments, "standardize")->number != 0,
    };
    method->fitter = &fitter;
    method->settings = NEW_COPY(task, NetSettings, &settings, 1);
    method->objective = text_format(task, "minimises deviance + λ Σ %sβ²%s",
                                    settings.weights ? "w·" : "", scaling_note(&settings));
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_CV;
    return !failed(task);
}
