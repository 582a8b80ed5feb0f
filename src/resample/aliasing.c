#include "resample/aliasing.h"

#include "base/progress.h"
#include "linalg/blas.h"
#include "linalg/reflection.h"
#include "resample/exact_fit.h"

bool find_usable_columns(Task *task, const Reduction *reduction, size_t columns, const bool *wanted,
                         ColumnStatus *status, Dense *triangle) {
    const Dense r = reduction->r;
    const size_t responses = r.columns - columns, most = min_size(columns, r.rows);
    const Dense work = dense_copy(task, r);
    *triangle = dense_zeros(task, most + 1, most + responses);
    if (failed(task)) return false;

    size_t rank = 0;
    for (size_t j = 0; j < columns && keep_going(task); j++) {
        if (wanted && !wanted[j]) continue;
        /* Rows below j are still zero, so this is one number unless columns were passed over. */
        const Dense rest =
            dense_block(work, rank, j, min_size(j + 1, r.rows) - rank, r.columns - j);
        const bool usable = sqrt(dot(rest.data, rest.data, rest.rows)) > reduction->tolerance;
        status[j] = reduction->length[j] == 0 ? COLUMN_CONSTANT
                    : usable                  ? COLUMN_USED
                                              : COLUMN_ALIASED;
        if (!usable) continue;
        eliminate_first_column(rest);
        for (size_t i = 0; i <= rank; i++) AT(*triangle, i, rank) = AT(work, i, j);
        rank++;
    }
    for (size_t k = 0; k < responses; k++) {
        const double *y = dense_column(work, columns + k);
        for (size_t i = 0; i < rank; i++) AT(*triangle, i, rank + k) = y[i];
        AT(*triangle, rank, rank + k) = sqrt(dot(y + rank, y + rank, r.rows - rank));
    }
    *triangle = dense_block(*triangle, 0, 0, rank + 1, rank + responses);
    return !failed(task);
}

bool least_squares_variance(Task *task, const Sample *sample, double *variance) {
    const Problem *problem = sample->problem;
    const Arena mark = task_mark(task);
    ColumnStatus *status = NEW(task, ColumnStatus, problem->columns);
    Reduction reduction;
    Dense triangle;
    if (!status || !reduce_sample(task, sample, &reduction) ||
        !find_usable_columns(task, &reduction, problem->columns, NULL, status, &triangle))
        return false;
    const size_t rank = triangle.rows - 1, used = rank + problem->design->intercept;
    double rss = 0;
    for (size_t k = 0; k < problem->responses; k++)
        rss += pow(AT(triangle, rank, rank + k) * reduction.length[problem->columns + k], 2);
    if (problem->responses == 1 && is_rounding_error(sample, 0, NULL, rss)) rss = 0;
    *variance =
        sample->size > used ? rss / (double)((sample->size - used) * problem->responses) : NAN;
    task_rewind(task, mark);
    return true;
}
