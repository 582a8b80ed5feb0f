#include "resample/target_rows.h"

enum { BLOCK_ROWS = 512 };

VECTORISED_EXACT static void mark_missing(double *restrict marks, const double *x, size_t count) {
    for (size_t i = 0; i < count; i++) marks[i] += x[i] * 0;
}

/* A missing value makes its own way through a linear model's sum, unless its slope is 0. */
static bool carries_missing(Dense coefficients, size_t column) {
    for (size_t r = 0; r < coefficients.columns; r++)
        if (AT(coefficients, column + 1, r) == 0) return false;
    return coefficients.data;
}

/* The rows of new data that have no missing value, but for any that `coefficients` carry. */
static bool complete_rows(Task *task, const Design *design, Dense coefficients, Rows *rows) {
    uint32_t *index = NEW(task, uint32_t, design->rows + 1);
    if (!index) return false;
    size_t count = 0;
    for (size_t first = 0; first < design->rows; first += BLOCK_ROWS) {
        double marks[BLOCK_ROWS] = {0};
        const size_t size = min_size(BLOCK_ROWS, design->rows - first);
        for (size_t j = 0; j < design->columns; j++)
            if (!carries_missing(coefficients, j)) mark_missing(marks, design->x[j] + first, size);
        for (size_t i = 0; i < size; i++) {
            index[count] = (uint32_t)(first + i);
            count += marks[i] == 0;
        }
    }
    *rows = (Rows){count < design->rows ? index : NULL, 0, count};
    return true;
}

void spread_rows(Dense a, Rows rows) {
    for (size_t j = 0; rows.index && j < a.columns; j++)
        for (size_t i = a.rows, left = rows.count; i-- > 0;)
            AT(a, i, j) = left && rows.index[left - 1] == i ? AT(a, --left, j) : NAN;
}

const Design *target_design(Task *task, const Model *model, const NewData *data, Dense coefficients,
                            Rows *rows) {
    const Design *design = data ? design_for_new_data(task, model->recipe.schema, *data)
                                : model_problem(model)->design;
    if (!design) return NULL;
    *rows = (Rows){.count = design->rows};
    return !data || complete_rows(task, design, coefficients, rows) ? design : NULL;
}
