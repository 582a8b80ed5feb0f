#include "models/quadratic.h"

#include <math.h>
#include <string.h>

static void update(Quadratic *quadratic, ColumnList support, const double *beta, bool only_zeros) {
    (void)only_zeros;
    const GramQuadratic *gram = (const GramQuadratic *)quadratic;
    double *gradient = quadratic->gradient;
    memset(gradient, 0, quadratic->columns * sizeof *gradient);
    add_combination(gradient, &gram->h, support, beta, 0, quadratic->columns);
#pragma omp simd
    for (size_t j = 0; j < quadratic->columns; j++) gradient[j] = gram->c[j] - gradient[j];
}

static bool products(Task *task, const Quadratic *quadratic, ColumnList rows, ColumnList columns,
                     Dense out) {
    (void)task;
    const GramQuadratic *gram = (const GramQuadratic *)quadratic;
    for (size_t k = 0; k < columns.count; k++)
        for (size_t i = 0; i < rows.count; i++)
            AT(out, i, k) = gram->h.columns[columns.index[k]][rows.index[i]];
    return true;
}

bool gram_quadratic_begin(Task *task, GramQuadratic *gram, Dense h, const double *c) {
    const size_t count = h.columns;
    const double **columns = NEW(task, const double *, count);
    *gram = (GramQuadratic){
        .base = {.columns = count,
                 .length = NEW(task, double, count),
                 .candidates = {NEW(task, size_t, count), count},
                 .gradient = NEW_COPY(task, double, c, count),
                 .update = update,
                 .products = products},
        .h = {columns, NEW_ZEROS(task, double, count), count, count},
        .c = c,
    };
    if (failed(task)) return false;
    for (size_t j = 0; j < count; j++) {
        columns[j] = dense_column(h, j);
        gram->base.length[j] = sqrt(AT(h, j, j));
        gram->base.candidates.index[j] = j;
    }
    return true;
}
