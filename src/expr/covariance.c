#include "expr/covariance.h"

#include <string.h>

#include "base/progress.h"
#include "base/sort.h"
#include "expr/summaries.h"
#include "frame/matrices.h"
#include "linalg/blas.h"

enum { ROWS_PER_PRODUCT = 1 << 12 };

static void mark_incomplete(const Matrix *matrix, bool *incomplete) {
    for (size_t j = 0; j < matrix->columns; j++)
        for (size_t i = 0; i < matrix->rows; i++)
            incomplete[i] |= isnan(AT(matrix_view(matrix), i, j)) != 0;
}

static bool keep_complete_rows(Task *task, const Matrix **x, const Matrix **y) {
    const size_t rows = (*x)->rows;
    bool *incomplete = NEW_ZEROS(task, bool, rows);
    uint32_t *kept = NEW(task, uint32_t, rows);
    if (!incomplete || !kept) return false;
    mark_incomplete(*x, incomplete);
    mark_incomplete(*y, incomplete);
    size_t count = 0;
    for (size_t i = 0; i < rows; i++)
        if (!incomplete[i]) kept[count++] = (uint32_t)i;
    const bool same = *x == *y;
    *x = matrix_rows(task, *x, kept, count);
    *y = same ? *x : matrix_rows(task, *y, kept, count);
    return *x && *y;
}

/* Ties share their mean rank, and missing values stay missing. */
static bool replace_by_ranks(Task *task, double *x, size_t count) {
    const Arena mark = task_mark(task);
    const uint32_t *order = order_numbers(task, x, count, ASCENDING);
    if (!order) return false;
    for (size_t first = 0, end; first < count && !isnan(x[order[first]]); first = end) {
        for (end = first + 1; end < count && x[order[end]] == x[order[first]];) end++;
        for (size_t i = first; i < end; i++) x[order[i]] = (double)(first + end + 1) / 2;
    }
    task_rewind(task, mark);
    return true;
}

/* Centres the column; for a correlation, also gives it unit variance. */
static bool prepare_column(Task *task, Association measure, double *x, size_t count) {
    if (measure == SPEARMAN && !replace_by_ranks(task, x, count)) return false;
    const double mean = mean_of(x, count);
    const double sd = measure == COVARIANCE ? 1 : deviation_of(x, count);
    if (sd == 0) warning(task, "a constant has no correlation, so the result has NA");
    for (size_t i = 0; i < count; i++) x[i] = (x[i] - mean) / sd;
    return true;
}

static Dense prepare_columns(Task *task, Association measure, const Matrix *matrix) {
    const Dense z = dense_copy(task, matrix_view(matrix));
    for (size_t j = 0; j < z.columns && keep_going(task); j++)
        prepare_column(task, measure, dense_column(z, j), z.rows);
    return z;
}

/* out = aᵀb, some rows at a time so that it can be interrupted. */
static void sum_products(Task *task, Dense out, Dense a, Dense b, bool is_symmetric) {
    memset(out.data, 0, out.rows * out.columns * sizeof *out.data);
    for (size_t first = 0; first < a.rows && keep_going(task); first += ROWS_PER_PRODUCT) {
        const size_t rows = min_size(ROWS_PER_PRODUCT, a.rows - first);
        const Dense part = dense_block(a, first, 0, rows, a.columns);
        if (is_symmetric)
            add_outer_products(out, 1, part, TRANSPOSED);
        else
            multiply_add(out, 1, 1, part, TRANSPOSED, dense_block(b, first, 0, rows, b.columns),
                         AS_IS);
    }
    if (is_symmetric) dense_mirror(out);
}

static void finish_association(Dense out, Association measure, size_t rows, bool is_symmetric) {
    for (size_t j = 0; j < out.columns; j++)
        for (size_t i = 0; i < out.rows; i++) {
            const double value = rows > 1 ? AT(out, i, j) / (double)(rows - 1) : NAN;
            const bool is_perfect = fabs(value) > 1 || (is_symmetric && i == j && value > 0);
            AT(out, i, j) = measure != COVARIANCE && is_perfect ? copysign(1, value) : value;
        }
}

Matrix *associate_columns(Task *task, Association measure, const Matrix *x, const Matrix *y,
                          bool skip_na) {
    if (x->rows != y->rows)
        fail(task, "'x' has %zu observations, but 'y' has %zu", x->rows, y->rows);
    if (failed(task) || (skip_na && !keep_complete_rows(task, &x, &y))) return NULL;
    Matrix *result =
        matrix_named(matrix_new(task, x->columns, y->columns), x->column_names, y->column_names);
    if (!result || x->columns == 0 || y->columns == 0) return result;
    /* One pair needs no copies, unless there is a missing result to explain. */
    if (x->columns == 1 && y->columns == 1 && measure != SPEARMAN) {
        *result->values =
            (measure == PEARSON ? correlation_of : covariance_of)(x->values, y->values, x->rows);
        if (!isnan(*result->values)) return result;
    }
    const Dense a = prepare_columns(task, measure, x);
    const Dense b = y == x ? a : prepare_columns(task, measure, y);
    if (failed(task)) return NULL;
    sum_products(task, matrix_view(result), a, b, y == x);
    finish_association(matrix_view(result), measure, x->rows, y == x);
    return failed(task) ? NULL : result;
}

bool scale_numbers(Task *task, const double *x, size_t count, Scaling scaling, const char *name,
                   double *out) {
    const double mean = summarize_numbers(task, SUMMARY_MEAN, x, count, true);
    if (isnan(scaling.centre)) scaling.centre = mean;
    if (isnan(scaling.spread)) {
        /* Σ(x − c)² = Σ(x − mean)² + n(mean − c)² */
        const double present = (double)(count - count_missing(x, count));
        const double sd = present > 1 ? summarize_numbers(task, SUMMARY_SD, x, count, true) : 0;
        scaling.spread = hypot(sd, (mean - scaling.centre) * sqrt(present / fmax(present - 1, 1)));
        if (scaling.spread == 0) {
            warning(task, "'%s' is constant, so it is not divided by its spread", name);
            scaling.spread = 1;
        }
    }
    for (size_t i = 0; i < count; i++) out[i] = (x[i] - scaling.centre) / scaling.spread;
    return !failed(task);
}
