#include "models/row_quadratic.h"

#include <math.h>
#include <string.h>

#include "linalg/blas.h"

/* How far short of its bound a gradient's forecast may fall, in steps of the bound. Too narrow a
 * margin costs another screening, and too wide a one, reading more columns. */
static const double MARGIN = 1.5;

static void compute_gradient(RowQuadratic *rows, ColumnList columns) {
    for (size_t k = 0; k < columns.count; k++) rows->base.gradient[columns.index[k]] = 0;
    add_inner_products(rows->base.gradient, &rows->table, columns, rows->residual, 0,
                       rows->table.rows);
}

static void update(Quadratic *quadratic, ColumnList support, const double *beta, bool only_zeros) {
    RowQuadratic *rows = (RowQuadratic *)quadratic;
    memset(rows->residual, 0, rows->table.rows * sizeof(double));
    add_combination(rows->residual, &rows->table, support, beta, 0, rows->table.rows);
    for (size_t i = 0; i < rows->table.rows; i++)
        rows->residual[i] = rows->target[i] - rows->weights[i] * rows->residual[i];
    ColumnList wanted = {rows->spare, 0};
    for (size_t k = 0; k < quadratic->candidates.count; k++) {
        const size_t j = quadratic->candidates.index[k];
        if (!only_zeros || beta[j] == 0) wanted.index[wanted.count++] = j;
    }
    compute_gradient(rows, wanted);
}

static bool products(Task *task, const Quadratic *quadratic, ColumnList left, ColumnList right,
                     Dense out) {
    const RowQuadratic *rows = (const RowQuadratic *)quadratic;
    const Arena mark = task_mark(task);
    const Dense weighted = dense_new(task, rows->table.rows, right.count);
    if (!weighted.data) return false;
    for (size_t k = 0; k < right.count; k++) {
        const double *x = rows->table.columns[right.index[k]];
        const double centre = rows->table.centre[right.index[k]];
#pragma omp simd
        for (size_t i = 0; i < weighted.rows; i++)
            AT(weighted, i, k) = rows->weights[i] * (x[i] - centre);
    }
    inner_product_matrix(out, &rows->table, left, weighted);
    task_rewind(task, mark);
    return true;
}

bool row_quadratic_begin(Task *task, RowQuadratic *rows, const Table *table, const Sketch *sketch) {
    const size_t count = table->count;
    *rows = (RowQuadratic){
        .base = {.columns = count,
                 .length = NEW(task, double, count),
                 .candidates = {NEW(task, size_t, count), 0},
                 .gradient = NEW_ZEROS(task, double, count),
                 .update = update,
                 .products = products},
        .table = *table,
        .weights = NEW_ZEROS(task, double, table->rows),
        .target = NEW_ZEROS(task, double, table->rows),
        .residual = NEW_ZEROS(task, double, table->rows),
        .sketch = sketch,
        .screened = NEW_ZEROS(task, double, table->rows),
        .doubt = NEW_ZEROS(task, double, count),
        .doubtful = {NEW(task, size_t, count), 0},
        .spare = NEW(task, size_t, count),
        .estimates = NEW_ZEROS(task, double, count),
        .earlier = NEW_ZEROS(task, double, count),
        .listed = NEW_ZEROS(task, bool, count),
    };
    return !failed(task);
}

ALWAYS_INLINE bool may_pass(const RowQuadratic *rows, size_t j, const double *l1) {
    return !(fabs(rows->estimates[j]) + rows->doubt[j] * rows->sketch->length[j] < l1[j]);
}

/* The residual is a multiple of the screened one, which scales every gradient, plus a remainder,
 * which moves none by more than the product of their lengths. */
VECTORISED static void carry_estimates(RowQuadratic *rows) {
    const size_t count = rows->table.rows;
    const double squares = dot(rows->screened, rows->screened, count);
    const double multiple = squares > 0 ? dot(rows->screened, rows->residual, count) / squares : 0;
    double remainder = 0;
#pragma omp simd reduction(+ : remainder)
    for (size_t i = 0; i < count; i++) {
        remainder += pow(rows->residual[i] - multiple * rows->screened[i], 2);
        rows->screened[i] = rows->residual[i];
    }
    const size_t columns = rows->sketch->columns;
#pragma omp simd
    for (size_t j = 0; j < columns; j++) {
        rows->estimates[j] *= multiple;
        rows->doubt[j] = fabs(multiple) * rows->doubt[j] + sqrt(remainder);
    }
}

/* Marked first and listed after, as a branch would be as hard to predict as the data. */
VECTORISED static ColumnList find_doubtful(const RowQuadratic *rows, const double *l1) {
    const RowQuadratic fixed = *rows;
    const size_t columns = rows->sketch->columns;
    size_t *restrict marks = rows->spare;
#pragma omp simd
    for (size_t j = 0; j < columns; j++) marks[j] = may_pass(&fixed, j, l1);
    ColumnList found = {rows->doubtful.index, 0};
    for (size_t j = 0; j < columns; j++) {
        found.index[found.count] = j;
        found.count += marks[j] & !fixed.listed[j];
    }
    return found;
}

bool row_quadratic_screen(Task *task, RowQuadratic *rows, const double *l1) {
    carry_estimates(rows);
    for (size_t k = 0; k < rows->base.candidates.count; k++) {
        const size_t j = rows->base.candidates.index[k];
        rows->estimates[j] = rows->base.gradient[j];
        rows->doubt[j] = 0;
    }
    const ColumnList doubtful = rows->doubtful = find_doubtful(rows, l1);
    double error;
    if (!sketch_products(task, rows->sketch, doubtful, rows->residual, rows->estimates, &error))
        return false;
    for (size_t k = 0; k < doubtful.count; k++) rows->doubt[doubtful.index[k]] = error;
    return true;
}

bool row_quadratic_widen(RowQuadratic *rows, const double *l1) {
    ColumnList *candidates = &rows->base.candidates;
    ColumnList added = {candidates->index + candidates->count, 0};
    for (size_t k = 0; k < rows->doubtful.count; k++) {
        const size_t j = rows->doubtful.index[k];
        if (!may_pass(rows, j, l1) || rows->base.length[j] == 0) continue;
        rows->listed[j] = true;
        added.index[added.count++] = j;
    }
    candidates->count += added.count;
    compute_gradient(rows, added);
    for (size_t k = 0; k < added.count; k++)
        if (fabs(rows->base.gradient[added.index[k]]) > l1[added.index[k]]) return true;
    return false;
}

void row_quadratic_shortlist(RowQuadratic *rows, const double *beta, const double *l1,
                             double ratio) {
    ColumnList *candidates = &rows->base.candidates;
    const double share = fmax(0.5, 1 - MARGIN * (1 / ratio - 1));
    candidates->count = 0;
    for (size_t j = 0; j < rows->table.count; j++) {
        const double now = rows->estimates[j], before = rows->earlier[j];
        const double forecast = before == 0 ? now : now + ratio * (now - before);
        rows->earlier[j] = now;
        rows->listed[j] = beta[j] != 0 || fabs(forecast) >= share * l1[j];
        if (rows->listed[j]) candidates->index[candidates->count++] = j;
    }
    compute_gradient(rows, *candidates);
}

double row_quadratic_distance(const RowQuadratic *rows, const double *from) {
    double sum = 0;
    for (size_t i = 0; i < rows->table.rows; i++) {
        const double change = rows->residual[i] - (from ? from[i] : 0);
        if (rows->weights[i] > 0) sum += change * change / rows->weights[i];
    }
    return sum;
}
