#include "models/net_dual.h"

#include <math.h>
#include <string.h>

#include "base/progress.h"
#include "linalg/blas.h"
#include "linalg/factor.h"
#include "linalg/growing_cholesky.h"

enum { PANEL_COLUMNS = 128, MOST_ITERATIONS = 500, BISECTIONS = 40 };

static const double ALIASED = 1e-12, NO_MOVE = 1e-24;

typedef struct Point {
    double *rho, *gradient; /* ρ, and Aᵀρ */
} Point;

struct NetDual {
    RowQuadratic *rows;
    ColumnList penalised, support; /* among the candidates */
    double *sign;
    bool *in_kernel;
    Dense kernel; /* Σ xⱼxⱼᵀ·ridge/l2ⱼ over the support, which no change of λ or W disturbs */

    double ridge; /* of what follows; NaN if it is out of date */
    double *root; /* √W */
    Dense r;      /* RᵀR = I + √W·kernel·√W/ridge */
    /* The unpenalised columns A₀, of which the first schur.order are not aliased. */
    ColumnList free;
    Dense whitened;        /* R⁻ᵀA₀ */
    GrowingCholesky schur; /* of its cross-products */

    Point now, next;
    double *free_beta, *work;
};

NetDual *net_dual_new(Task *task, RowQuadratic *rows, const NetPenalty *penalty) {
    const size_t n = rows->table.rows, p = rows->table.count;
    NetDual *dual = NEW(task, NetDual, 1);
    ColumnList free = {NEW(task, size_t, p), 0};
    if (failed(task)) return NULL;
    for (size_t j = 0; j < p; j++)
        if (penalty->l2[j] == 0 && rows->base.length[j] > 0) free.index[free.count++] = j;
    *dual = (NetDual){
        .rows = rows,
        .penalised = {NEW(task, size_t, p), 0},
        .support = {NEW(task, size_t, p), 0},
        .sign = NEW_ZEROS(task, double, p),
        .in_kernel = NEW_ZEROS(task, bool, p),
        .kernel = dense_zeros(task, n, n),
        .ridge = NAN,
        .root = NEW(task, double, n),
        .r = dense_new(task, n, n),
        .free = free,
        .whitened = dense_new(task, n, free.count),
        .now = {NEW(task, double, n), NEW(task, double, p)},
        .next = {NEW(task, double, n), NEW(task, double, p)},
        .free_beta = NEW(task, double, free.count),
        .work = NEW(task, double, p),
    };
    return growing_begin(task, &dual->schur, free.count) ? dual : NULL;
}

void net_dual_invalidate(NetDual *dual) {
    dual->ridge = NAN;
}

static void load_column(const NetDual *dual, size_t j, double factor, double *out) {
    const Table *table = &dual->rows->table;
    for (size_t i = 0; i < table->rows; i++)
        out[i] = factor * (table->columns[j][i] - table->centre[j]);
}

/* Adds to the kernel the columns that have gained a sign, or subtracts those that have lost it. */
static bool change_kernel(Task *task, NetDual *dual, const NetPenalty *penalty, bool adding) {
    const Arena mark = task_mark(task);
    Dense panel = dense_new(task, dual->kernel.rows, PANEL_COLUMNS);
    const size_t count = dual->rows->table.count;
    for (size_t j = 0; j < count && keep_going(task);) {
        for (panel.columns = 0; j < count && panel.columns < PANEL_COLUMNS; j++) {
            if (dual->in_kernel[j] == adding || (dual->sign[j] != 0) != adding) continue;
            dual->in_kernel[j] = adding;
            dual->ridge = NAN;
            load_column(dual, j, sqrt(penalty->ridge / penalty->l2[j]),
                        dense_column(panel, panel.columns++));
        }
        if (adding) add_outer_products(dual->kernel, 1, panel, AS_IS);
        if (!adding) multiply_add(dual->kernel, 1, -1, panel, AS_IS, panel, TRANSPOSED);
    }
    task_rewind(task, mark);
    return !failed(task);
}

static void factor_free_columns(NetDual *dual) {
    const size_t n = dual->r.rows;
    size_t *index = dual->free.index;
    dual->schur.order = 0;
    for (size_t k = 0; k < dual->free.count; k++) {
        const size_t place = dual->schur.order, j = index[k];
        double *column = dense_column(dual->whitened, place);
        load_column(dual, j, 1, column);
        for (size_t i = 0; i < n; i++) column[i] *= dual->root[i];
        triangular_solve(dual->r, TRANSPOSED, dense_view(column, n, 1));
        multiply_vector(dual->work, dense_view(dual->whitened.data, n, place + 1), TRANSPOSED,
                        column);
        if (!growing_append(&dual->schur, dual->work, dual->work[place], ALIASED)) continue;
        index[k] = index[place];
        index[place] = j;
    }
}

static bool factor_system(Task *task, NetDual *dual, const NetPenalty *penalty) {
    if (!change_kernel(task, dual, penalty, true) || !change_kernel(task, dual, penalty, false))
        return false;
    if (dual->ridge == penalty->ridge) return true;
    for (size_t j = 0; j < dual->r.rows; j++) {
        dual->root[j] = sqrt(dual->rows->weights[j]);
        const double factor = dual->root[j] / penalty->ridge;
        for (size_t i = 0; i <= j; i++)
            AT(dual->r, i, j) = dual->root[i] * AT(dual->kernel, i, j) * factor;
        AT(dual->r, j, j) += 1;
    }
    if (!cholesky(dual->r))
        return fail(task, "'lambda' is too small for columns of such different sizes; "
                          "standardise them");
    factor_free_columns(dual);
    dual->ridge = penalty->ridge;
    return true;
}

static Dense whitened_free(const NetDual *dual) {
    return dense_view(dual->whitened.data, dual->r.rows, dual->schur.order);
}

static double response(const NetDual *dual, size_t i) {
    return dual->root[i] > 0 ? dual->rows->target[i] / dual->root[i] : 0;
}

/* The minimum if the signs held: RᵀR·ρ = t + Σ aⱼ·signⱼ·l1ⱼ/l2ⱼ − A₀β₀, and A₀ᵀρ = 0. */
static void solve_for_signs(NetDual *dual, const NetPenalty *penalty) {
    const Table *table = &dual->rows->table;
    const Dense rho = dense_view(dual->next.rho, table->rows, 1), free = whitened_free(dual);
    dual->support.count = 0;
    for (size_t j = 0; j < table->count; j++) {
        if (dual->sign[j] == 0 || penalty->l1[j] == 0) continue;
        dual->work[j] = dual->sign[j] * penalty->l1[j] / penalty->l2[j];
        dual->support.index[dual->support.count++] = j;
    }
    memset(rho.data, 0, rho.rows * sizeof(double));
    add_combination(rho.data, table, dual->support, dual->work, 0, rho.rows);
    for (size_t i = 0; i < rho.rows; i++)
        rho.data[i] = response(dual, i) + dual->root[i] * rho.data[i];

    triangular_solve(dual->r, TRANSPOSED, rho);
    multiply_vector(dual->free_beta, free, TRANSPOSED, rho.data);
    growing_solve(&dual->schur, dual->free_beta);
    for (size_t k = 0; k < free.columns; k++)
        add_scaled(rho.data, -dual->free_beta[k], dense_column(free, k), rho.rows);
    triangular_solve(dual->r, AS_IS, rho);

    for (size_t i = 0; i < rho.rows; i++) dual->rows->residual[i] = dual->root[i] * rho.data[i];
    memset(dual->next.gradient, 0, table->count * sizeof(double));
    add_inner_products(dual->next.gradient, table, dual->penalised, dual->rows->residual, 0,
                       rho.rows);
}

static double slope_for(const NetPenalty *penalty, size_t j, double gradient) {
    const double excess = fabs(gradient) - penalty->l1[j];
    return excess > 0 ? copysign(excess, gradient) / penalty->l2[j] : 0;
}

/* Of the objective, along the line from `now` to `next`. */
static double derivative(const NetDual *dual, const NetPenalty *penalty, double share) {
    double sum = 0;
    for (size_t i = 0; i < dual->r.rows; i++) {
        const double move = dual->next.rho[i] - dual->now.rho[i];
        sum += move * (dual->now.rho[i] + share * move - response(dual, i));
    }
    for (size_t k = 0; k < dual->penalised.count; k++) {
        const size_t j = dual->penalised.index[k];
        const double move = dual->next.gradient[j] - dual->now.gradient[j];
        sum += move * slope_for(penalty, j, dual->now.gradient[j] + share * move);
    }
    return sum;
}

/* Draws `next` back towards `now`, to just past the least point between them. */
static void search_line(NetDual *dual, const NetPenalty *penalty) {
    if (derivative(dual, penalty, 1) <= 0) return;
    double low = 0, high = 1;
    for (int i = 0; i < BISECTIONS && high - low > high / 16; i++) {
        const double middle = (low + high) / 2;
        *(derivative(dual, penalty, middle) <= 0 ? &low : &high) = middle;
    }
    for (size_t i = 0; i < dual->r.rows; i++)
        dual->next.rho[i] -= (1 - high) * (dual->next.rho[i] - dual->now.rho[i]);
    for (size_t j = 0; j < dual->rows->table.count; j++)
        dual->next.gradient[j] -= (1 - high) * (dual->next.gradient[j] - dual->now.gradient[j]);
}

/* Without an l1 penalty a column is always in, and its sign plays no part. */
static double sign_of(const NetPenalty *penalty, size_t j, double slope) {
    return penalty->l1[j] == 0 ? 1 : (slope > 0) - (slope < 0);
}

static double sign_at_next(const NetDual *dual, const NetPenalty *penalty, size_t j) {
    return sign_of(penalty, j, slope_for(penalty, j, dual->next.gradient[j]));
}

/* A gradient that sits on its bound may cross it by rounding alone. */
static bool signs_held(const NetDual *dual, const NetPenalty *penalty) {
    for (size_t k = 0; k < dual->penalised.count; k++) {
        const size_t j = dual->penalised.index[k];
        const double margin = fabs(fabs(dual->next.gradient[j]) - penalty->l1[j]);
        if (sign_at_next(dual, penalty, j) != dual->sign[j] && margin > 1e-13 * penalty->l1[j])
            return false;
    }
    return true;
}

static bool has_stopped(const NetDual *dual) {
    double moved = 0;
    for (size_t i = 0; i < dual->r.rows; i++) moved += pow(dual->next.rho[i] - dual->now.rho[i], 2);
    return moved <= NO_MOVE * dot(dual->next.rho, dual->next.rho, dual->r.rows);
}

static void write_slopes(const NetDual *dual, const NetPenalty *penalty, double *beta) {
    for (size_t k = 0; k < dual->penalised.count; k++) {
        const size_t j = dual->penalised.index[k];
        dual->rows->base.gradient[j] = dual->next.gradient[j];
        beta[j] = slope_for(penalty, j, dual->next.gradient[j]);
    }
    for (size_t k = 0; k < dual->free.count; k++)
        beta[dual->free.index[k]] = k < dual->schur.order ? dual->free_beta[k] : 0;
}

static void take_candidates(NetDual *dual, const NetPenalty *penalty, const double *beta) {
    const Quadratic *quadratic = &dual->rows->base;
    memset(dual->sign, 0, quadratic->columns * sizeof *dual->sign);
    dual->penalised.count = 0;
    for (size_t k = 0; k < quadratic->candidates.count; k++) {
        const size_t j = quadratic->candidates.index[k];
        if (penalty->l2[j] == 0 || quadratic->length[j] == 0) continue;
        dual->penalised.index[dual->penalised.count++] = j;
        dual->sign[j] = sign_of(penalty, j, beta[j]);
    }
}

bool net_dual_minimise(Task *task, NetDual *dual, const NetPenalty *penalty, double *beta) {
    const size_t *index = dual->penalised.index;
    take_candidates(dual, penalty, beta);
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        if (!factor_system(task, dual, penalty)) return false;
        solve_for_signs(dual, penalty);
        if (signs_held(dual, penalty) || (iteration > 0 && has_stopped(dual))) {
            write_slopes(dual, penalty, beta);
            return true;
        }
        if (iteration > 0) search_line(dual, penalty);
        for (size_t k = 0; k < dual->penalised.count; k++)
            dual->sign[index[k]] = sign_at_next(dual, penalty, index[k]);
        const Point reached = dual->next;
        dual->next = dual->now;
        dual->now = reached;
    }
    return fail(task, "the penalised fit did not converge");
}

/* The residual is R⁻¹(I − P)R⁻ᵀ·t, where P projects on the whitened unpenalised columns. */
bool net_dual_trace(Task *task, NetDual *dual, const NetPenalty *penalty, double *trace) {
    if (!factor_system(task, dual, penalty)) return false;
    const size_t n = dual->r.rows;
    const Arena mark = task_mark(task);
    const Dense inverse = dense_copy(task, dual->r), free = dense_copy(task, whitened_free(dual));
    Dense basis = free;
    if (failed(task) || (free.columns > 0 && !qr(task, free, &basis))) return false;
    invert_triangle(inverse);
    triangular_solve(dual->r, AS_IS, basis);
    *trace = 0;
    for (size_t j = 0; j < n; j++)
        *trace += 1 - dot(dense_column(inverse, j), dense_column(inverse, j), j + 1);
    for (size_t k = 0; k < basis.columns; k++)
        *trace += dot(dense_column(basis, k), dense_column(basis, k), n);
    task_rewind(task, mark);
    return true;
}
