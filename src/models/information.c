#include "models/information.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "linalg/blas.h"
#include "linalg/factor.h"

enum { BLOCK_ROWS = 256, THREADED_WORK = 1 << 18 };

bool information_begin(Task *task, Information *information, const Problem *problem) {
    const size_t columns = problem->columns;
    *information = (Information){
        .r = dense_zeros(task, columns, columns),
        .mean = NEW(task, double, columns),
        .inverse_length = NEW(task, double, columns),
        .intercept = problem->design->intercept,
        .steps = dense_new(task, columns + 1, MOST_SECANTS),
        .falls = dense_new(task, columns + 1, MOST_SECANTS),
    };
    return !failed(task);
}

void information_set(Information *information, const Reduction *reduction, double weight) {
    const Dense r = information->r;
    information->collapsed = false;
    for (size_t j = 0; j < r.columns; j++) {
        const double length = reduction->length[j];
        information->mean[j] = reduction->mean[j];
        information->inverse_length[j] = length > 0 ? 1 / length : 0;
        for (size_t i = 0; i <= j; i++) AT(r, i, j) = AT(reduction->r, i, j);
        const double least = length == 0 ? 1
                             : information->least_pivot
                                 ? information->least_pivot[j] * sqrt(weight) / length
                                 : DBL_EPSILON;
        if (fabs(AT(r, j, j)) >= least) continue;
        AT(r, j, j) = least;
        information->collapsed = true;
    }
    information->total_variance = weight;
    information->secants = 0;
}

bool information_refresh(Task *task, Information *information, const Likelihood *likelihood) {
    const Arena mark = task_mark(task);
    Reweighted storage;
    Reduction reduction = {0};
    if (information->r.columns > 0 &&
        !reduce_sample(task, likelihood_reweighted(likelihood, &storage), &reduction))
        return false;
    information_set(information, &reduction, likelihood->total_variance);
    task_rewind(task, mark);
    return true;
}

/* v ← H⁻¹·v. About the weighted means, the intercept is orthogonal to the slopes. Variances that
 * have changed since are taken to have changed in proportion. */
static void solve_factored(const Information *information, const Likelihood *likelihood,
                           double *v) {
    const size_t columns = information->r.columns;
    const double *centre = likelihood->table.centre, *scale = information->inverse_length;
    const double shrinkage = information->total_variance / likelihood->total_variance;
    for (size_t j = 0; j < columns; j++)
        v[j] = (v[j] - (information->mean[j] - centre[j]) * v[columns]) * scale[j];
    cholesky_solve(information->r, dense_view(v, columns, 1));
    v[columns] /= likelihood->total_variance;
    for (size_t j = 0; j < columns; j++) {
        v[j] *= scale[j] * shrinkage;
        v[columns] -= (information->mean[j] - centre[j]) * v[j];
    }
}

/* The two loops of limited-memory BFGS. */
double information_solve(const Information *information, const Likelihood *likelihood,
                         double *step) {
    const size_t count = information->steps.rows;
    double shares[MOST_SECANTS];
    memcpy(step, likelihood->score, count * sizeof *step);
    for (size_t k = information->secants; k-- > 0;) {
        const double *s = dense_column(information->steps, k);
        const double *y = dense_column(information->falls, k);
        shares[k] = dot(s, step, count) / dot(s, y, count);
        add_scaled(step, -shares[k], y, count);
    }
    solve_factored(information, likelihood, step);
    for (size_t k = 0; k < information->secants; k++) {
        const double *s = dense_column(information->steps, k);
        const double *y = dense_column(information->falls, k);
        add_scaled(step, shares[k] - dot(y, step, count) / dot(s, y, count), s, count);
    }
    return dot(step, likelihood->score, count);
}

void information_learn(Information *information, const Likelihood *likelihood, const double *step,
                       const double *before) {
    const size_t count = information->steps.rows;
    double *fall = dense_column(information->falls, information->secants);
    for (size_t j = 0; j < count; j++) fall[j] = before[j] - likelihood->score[j];
    memcpy(dense_column(information->steps, information->secants), step, count * sizeof *step);
    information->secants += dot(step, fall, count) > 0;
}

Dense information_inverse_root(Task *task, const Information *information) {
    const size_t columns = information->r.columns;
    const Dense root = dense_zeros(task, columns + 1, columns + 1);
    if (!root.data) return root;
    const Dense slopes = dense_block(root, 1, 1, columns, columns);
    dense_assign(slopes, information->r);
    invert_triangle(slopes);
    if (information->intercept) AT(root, 0, 0) = 1 / sqrt(information->total_variance);
    for (size_t k = 0; k < columns; k++)
        for (size_t j = 0; j <= k; j++) {
            AT(slopes, j, k) *= information->inverse_length[j];
            AT(root, 0, k + 1) -= information->mean[j] * AT(slopes, j, k);
        }
    return root;
}

typedef struct LeverageJob {
    Table table;
    Dense root;
    double of_intercept;
    const double *variance;
    double *leverages;
} LeverageJob;

static bool leverages_of_block(Task *task, size_t block, void *context) {
    const LeverageJob *job = context;
    const Rows rows = rows_part((Rows){.count = job->table.rows}, block * BLOCK_ROWS, BLOCK_ROWS);
    const Dense z = dense_new(task, rows.count, job->table.count);
    if (!z.data) return false;
    gather_rows(z, &job->table, rows);
    multiply_by_triangle(z, job->root);
    double *h = job->leverages + rows.first;
    for (size_t i = 0; i < rows.count; i++) h[i] = job->of_intercept;
    for (size_t j = 0; j < z.columns; j++)
        for (size_t i = 0; i < rows.count; i++) h[i] += AT(z, i, j) * AT(z, i, j);
    for (size_t i = 0; i < rows.count; i++) h[i] *= job->variance[rows.first + i];
    return true;
}

bool information_leverages(Task *task, const Information *information, const Likelihood *likelihood,
                           double *leverages) {
    const size_t rows = likelihood->table.rows, columns = likelihood->table.count;
    const Arena mark = task_mark(task);
    const Dense root = information_inverse_root(task, information);
    if (!root.data) return false;
    LeverageJob job = {{likelihood->table.columns, information->mean, rows, columns},
                       dense_block(root, 1, 1, columns, columns),
                       AT(root, 0, 0) * AT(root, 0, 0),
                       likelihood->variance,
                       leverages};
    const bool ok = parallel_for_if(task, rows * columns * columns > THREADED_WORK,
                                    block_count(rows, BLOCK_ROWS), leverages_of_block, &job);
    task_rewind(task, mark);
    return ok;
}
