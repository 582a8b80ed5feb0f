#include "models/net_solver.h"

#include <math.h>

/* The lasso holds at most a column a row, and one more while it exchanges two. */
enum { SPARE_MEMBERS = 2 };

static size_t design_columns(const NetSolver *solver) {
    return solver->columns->sample->problem->columns;
}

static void shortlist(NetSolver *solver, double ratio) {
    if (solver->rows)
        row_quadratic_shortlist(solver->rows, solver->set.beta, solver->penalty.l1, ratio);
}

bool net_solver_begin(Task *task, NetSolver *solver, const NetColumns *columns,
                      Quadratic *quadratic) {
    const size_t count = quadratic->columns, rows = columns->sample->problem->rows;
    *solver = (NetSolver){
        .columns = columns,
        .quadratic = quadratic,
        .rows = columns->sketch ? (RowQuadratic *)quadratic : NULL,
        .penalty = {NEW_ZEROS(task, double, count), NEW_ZEROS(task, double, count), 0},
        .lambda = INFINITY,
    };
    if (!active_set_begin(task, &solver->set, quadratic, min_size(count, rows + SPARE_MEMBERS),
                          columns->settings->alpha < 1))
        return false;
    for (size_t j = 0; j < design_columns(solver); j++)
        if (columns->unit[j] > 0 || columns->length[j] == 0) solver->penalty.l1[j] = INFINITY;
    shortlist(solver, 1);
    return true;
}

double net_solver_least_ridge(const NetSolver *solver) {
    const NetColumns *columns = solver->columns;
    double least = INFINITY, total = 0;
    for (size_t j = 0; j < design_columns(solver); j++) {
        if (!is_penalised(columns, j)) continue;
        const double size = pow(solver->quadratic->length[j], 2) / columns->square_unit[j];
        least = fmin(least, size);
        total += size;
    }
    least *= (double)design_columns(solver) / (double)solver->rows->table.rows;
    return fmin(fmax(1e-10 * least, 1e-14 * total), 1e-6 * least);
}

VECTORISED_EXACT static void scale_units(double *restrict out, const double *units, double factor,
                                         size_t count) {
    for (size_t j = 0; j < count; j++) out[j] = factor * units[j];
}

static void set_penalty(NetSolver *solver, double l1, double ridge) {
    const NetColumns *columns = solver->columns;
    scale_units(solver->penalty.l1, columns->unit, l1, design_columns(solver));
    if (ridge != solver->penalty.ridge)
        scale_units(solver->penalty.l2, columns->square_unit, ridge, design_columns(solver));
    solver->penalty.ridge = ridge;
}

void net_solver_set_lambda(NetSolver *solver, double lambda) {
    const double alpha = solver->columns->settings->alpha;
    if (lambda > solver->columns->most_lambda) lambda = solver->columns->most_lambda;
    const double ridge = lambda * (1 - alpha);
    set_penalty(solver, lambda * alpha,
                solver->dual ? fmax(ridge, net_solver_least_ridge(solver)) : ridge);
    const bool falling = lambda > 0 && lambda < solver->lambda && isfinite(solver->lambda);
    shortlist(solver, falling ? lambda / solver->lambda : 1);
    solver->lambda = lambda;
}

void net_solver_update(NetSolver *solver, bool curvature) {
    if (solver->dual) {
        if (curvature) net_dual_invalidate(solver->dual);
        return;
    }
    solver->set.stale |= curvature;
    solver->quadratic->update(solver->quadratic, solver->set.members, solver->set.beta, false);
}

bool net_solver_minimise(Task *task, NetSolver *solver) {
    if (!solver->dual) {
        if (!active_set_minimise(task, &solver->set, &solver->penalty)) return false;
        if (!solver->set.overflowed) return true;
        if (solver->penalty.ridge == 0) return fail(task, "the penalised fit did not converge");
        solver->dual = net_dual_new(task, solver->rows, &solver->penalty);
        if (!solver->dual) return false;
        set_penalty(solver, solver->lambda * solver->columns->settings->alpha,
                    fmax(solver->penalty.ridge, net_solver_least_ridge(solver)));
    }
    return net_dual_minimise(task, solver->dual, &solver->penalty, solver->set.beta);
}

bool net_solver_verify(Task *task, NetSolver *solver, bool *complete) {
    *complete = true;
    if (!solver->rows) return true;
    if (solver->quadratic->candidates.count == solver->quadratic->columns) return true;
    if (!row_quadratic_screen(task, solver->rows, solver->penalty.l1)) return false;
    *complete = !row_quadratic_widen(solver->rows, solver->penalty.l1);
    return true;
}

/* Makes candidates of the columns that may have the largest gradient for their penalty. */
static bool list_leaders(Task *task, NetSolver *solver) {
    RowQuadratic *rows = solver->rows;
    set_penalty(solver, 0, 0);
    if (!row_quadratic_screen(task, rows, solver->penalty.l1)) return false;
    double at_least = 0;
    for (size_t j = 0; j < design_columns(solver); j++) {
        const double least = fabs(rows->estimates[j]) - rows->doubt[j] * rows->sketch->length[j];
        if (is_penalised(solver->columns, j) && least > at_least * solver->columns->unit[j])
            at_least = least / solver->columns->unit[j];
    }
    set_penalty(solver, at_least, 0);
    row_quadratic_widen(rows, solver->penalty.l1);
    return true;
}

bool net_solver_threshold(Task *task, NetSolver *solver, double *threshold) {
    if (solver->rows && !list_leaders(task, solver)) return false;
    const Quadratic *quadratic = solver->quadratic;
    *threshold = 0;
    for (size_t k = 0; k < quadratic->candidates.count; k++) {
        const size_t j = quadratic->candidates.index[k];
        if (j >= design_columns(solver) || !is_penalised(solver->columns, j)) continue;
        const double gradient = fabs(quadratic->gradient[j]);
        if (gradient > GRADIENT_ROUNDING * quadratic->scale * quadratic->length[j])
            *threshold = fmax(*threshold, gradient / solver->columns->unit[j]);
    }
    return true;
}

bool net_solver_trace(Task *task, NetSolver *solver, double *trace) {
    if (solver->dual) return net_dual_trace(task, solver->dual, &solver->penalty, trace);
    if (solver->penalty.ridge > 0)
        return active_set_trace(task, &solver->set, &solver->penalty, trace);
    *trace = (double)solver->set.members.count;
    return true;
}
