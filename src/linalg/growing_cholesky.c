#include "linalg/growing_cholesky.h"

#include <math.h>
#include <string.h>

#include "linalg/factor.h"

static const double ROUNDING = 1e-14;

bool growing_begin(Task *task, GrowingCholesky *factor, size_t capacity) {
    *factor = (GrowingCholesky){.l = dense_new(task, capacity, capacity),
                                .inverse_diagonal = NEW(task, double, capacity),
                                .row = NEW(task, double, capacity)};
    return !failed(task);
}

/* Both solves take four columns at a time, so that v is read a quarter as often. */

/* v ← L⁻¹·v */
VECTORISED static void solve_forward(const GrowingCholesky *factor, double *restrict v) {
    const size_t order = factor->order, stride = factor->l.stride;
    const double *inverse = factor->inverse_diagonal;
    size_t j = 0;
    while (j < order && v[j] == 0) j++; /* as after columns have joined a solved system */
    for (; j + 4 <= order; j += 4) {
        const double *a = dense_column(factor->l, j), *b = a + stride, *c = b + stride;
        const double *d = c + stride;
        const double va = v[j] * inverse[j], vb = (v[j + 1] - a[j + 1] * va) * inverse[j + 1];
        const double vc = (v[j + 2] - a[j + 2] * va - b[j + 2] * vb) * inverse[j + 2];
        const double vd =
            (v[j + 3] - a[j + 3] * va - b[j + 3] * vb - c[j + 3] * vc) * inverse[j + 3];
        v[j] = va, v[j + 1] = vb, v[j + 2] = vc, v[j + 3] = vd;
#pragma omp simd
        for (size_t i = j + 4; i < order; i++)
            v[i] -= a[i] * va + b[i] * vb + c[i] * vc + d[i] * vd;
    }
    for (; j < order; j++) {
        v[j] *= inverse[j];
        for (size_t i = j + 1; i < order; i++) v[i] -= AT(factor->l, i, j) * v[j];
    }
}

/* v ← L⁻ᵀ·v */
VECTORISED static void solve_backward(const GrowingCholesky *factor, double *restrict v) {
    const size_t order = factor->order, stride = factor->l.stride;
    const double *inverse = factor->inverse_diagonal;
    size_t j = order;
    while (j % 4 != 0) {
        j--;
        for (size_t i = j + 1; i < order; i++) v[j] -= AT(factor->l, i, j) * v[i];
        v[j] *= inverse[j];
    }
    while (j > 0) {
        j -= 4;
        const double *a = dense_column(factor->l, j), *b = a + stride, *c = b + stride;
        const double *d = c + stride;
        double sa = 0, sb = 0, sc = 0, sd = 0;
#pragma omp simd reduction(+ : sa, sb, sc, sd)
        for (size_t i = j + 4; i < order; i++)
            sa += a[i] * v[i], sb += b[i] * v[i], sc += c[i] * v[i], sd += d[i] * v[i];
        const double vd = (v[j + 3] - sd) * inverse[j + 3];
        const double vc = (v[j + 2] - sc - c[j + 3] * vd) * inverse[j + 2];
        const double vb = (v[j + 1] - sb - b[j + 3] * vd - b[j + 2] * vc) * inverse[j + 1];
        v[j] = (v[j] - sa - a[j + 3] * vd - a[j + 2] * vc - a[j + 1] * vb) * inverse[j];
        v[j + 1] = vb, v[j + 2] = vc, v[j + 3] = vd;
    }
}

void growing_solve(const GrowingCholesky *factor, double *v) {
    solve_forward(factor, v);
    solve_backward(factor, v);
}

bool growing_append(GrowingCholesky *factor, const double *products, double diagonal,
                    double least) {
    const size_t last = factor->order;
    memcpy(factor->row, products, last * sizeof *products);
    solve_forward(factor, factor->row);
    double left = diagonal;
    for (size_t j = 0; j < last; j++) {
        AT(factor->l, last, j) = factor->row[j];
        left -= factor->row[j] * factor->row[j];
    }
    if (least > 0 && !(left > least * diagonal)) return false;
    AT(factor->l, last, last) = sqrt(fmax(left, ROUNDING * diagonal));
    factor->inverse_diagonal[last] = 1 / AT(factor->l, last, last);
    factor->order++;
    return true;
}

/* Without its row, the lost column is left over. Givens rotations fold it into each later column in
 * turn, which moves one place up and to the left. */
VECTORISED static void fold_in(GrowingCholesky *factor, size_t index, double *restrict spare) {
    for (size_t j = index + 1; j < factor->order; j++) {
        const double *from = dense_column(factor->l, j);
        double *to = dense_column(factor->l, j - 1);
        const double inverse = 1 / sqrt(from[j] * from[j] + spare[j] * spare[j]);
        const double cosine = from[j] * inverse, sine = spare[j] * inverse;
        factor->inverse_diagonal[j - 1] = inverse;
#pragma omp simd
        for (size_t i = j; i < factor->order; i++) {
            to[i - 1] = cosine * from[i] + sine * spare[i];
            spare[i] = cosine * spare[i] - sine * from[i];
        }
    }
}

void growing_remove(GrowingCholesky *factor, size_t index) {
    const size_t bytes = (factor->order - index - 1) * sizeof(double);
    memcpy(factor->row + index + 1, &AT(factor->l, index + 1, index), bytes);
    for (size_t j = 0; j < index; j++)
        memmove(&AT(factor->l, index, j), &AT(factor->l, index + 1, j), bytes);
    fold_in(factor, index, factor->row);
    factor->order--;
}

void growing_reset(GrowingCholesky *factor, Dense h, const double *extra) {
    const Dense r = dense_block(factor->l, 0, 0, h.rows, h.rows);
    dense_assign(r, h);
    for (size_t j = 0; j < h.rows; j++) AT(r, j, j) += extra[j];
    bool sound = cholesky(r);
    for (size_t j = 0; sound && j < h.rows; j++) {
        sound = AT(r, j, j) * AT(r, j, j) > ROUNDING * AT(h, j, j);
        factor->inverse_diagonal[j] = 1 / AT(r, j, j);
    }
    dense_mirror(r);
    factor->order = sound ? h.rows : 0;
    for (size_t j = factor->order; j < h.rows; j++)
        growing_append(factor, dense_column(h, j), AT(h, j, j) + extra[j], 0);
}

bool growing_inverse_diagonal(Task *task, const GrowingCholesky *factor, double *diagonal) {
    const size_t order = factor->order;
    const Arena mark = task_mark(task);
    const Dense r = dense_new(task, order, order);
    if (!r.data) return false;
    for (size_t j = 0; j < order; j++)
        for (size_t i = 0; i <= j; i++) AT(r, i, j) = AT(factor->l, j, i);
    invert_triangle(r);
    memset(diagonal, 0, order * sizeof *diagonal);
    for (size_t j = 0; j < order; j++)
        for (size_t i = 0; i <= j; i++) diagonal[i] += AT(r, i, j) * AT(r, i, j);
    task_rewind(task, mark);
    return true;
}
