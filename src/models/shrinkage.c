#include "models/shrinkage.h"

#include "base/progress.h"
#include "linalg/blas.h"
#include "resample/leave_out.h"
#include "resample/path.h"

/* Leaving a row out of an interpolating fit divides 0 by 0. This λ, as a fraction of the least d²,
 * stands in for 0 and gives the limit. */
static const double VANISHING_PENALTY = 1e-9;

/* The share kept, s, or lost, 1 − s. Each is computed on its own, as either may be tiny. */
typedef enum { KEPT, LOST } Part;

static void ridge_shares(const Spectrum *spectrum, double lambda, Part part, double *shares) {
    for (size_t k = spectrum->free; k < spectrum->rank; k++)
        shares[k] = 1 / (1 + (part == KEPT ? lambda / spectrum->squares[k]
                                           : spectrum->squares[k] / lambda));
}

/* A row for each component and a column for each candidate. */
static Dense shares_of(Task *task, const Path *path, Range candidates, Part part,
                       double least_lambda) {
    const Spectrum *spectrum = path->state;
    const double *lambda = path_column(path, "lambda");
    const Dense shares = dense_new(task, spectrum->count, candidates.count);
    for (size_t c = 0; shares.data && c < candidates.count; c++) {
        const size_t asked = lambda ? 0 : (size_t)path->values[candidates.first + c];
        const size_t whole = min_size(spectrum->free + asked, spectrum->rank);
        double *column = dense_column(shares, c);
        for (size_t k = 0; k < shares.rows; k++) column[k] = (k < whole) == (part == KEPT);
        if (lambda)
            ridge_shares(spectrum, fmax(lambda[candidates.first + c], least_lambda), part, column);
    }
    return shares;
}

static const double *kept_shares(Task *task, const Path *path, size_t candidate) {
    return shares_of(task, path, (Range){candidate, 1}, KEPT, 0).data;
}

/* sₖ·aₖ, with a column for each candidate and response. */
static Dense shares_along(Task *task, const Spectrum *spectrum, Dense shares) {
    const size_t q = spectrum->along.columns;
    const Dense g = dense_new(task, shares.rows, shares.columns * q);
    for (size_t c = 0; !failed(task) && c < g.columns; c++)
        for (size_t k = 0; k < g.rows; k++)
            AT(g, k, c) = AT(shares, k, c / q) * AT(spectrum->along, k, c % q);
    return g;
}

static double intercept_share(const Sample *sample) {
    return sample->problem->design->intercept ? 1 / sample->weight : 0;
}

bool summarise_shrinkage(Task *task, Path *path) {
    const Spectrum *spectrum = path->state;
    path->status = spectrum->status;
    if (path->purpose == PURPOSE_SCORE) return true;
    const size_t intercept = path->sample->problem->design->intercept;
    double *left = NEW(task, double, path->count);
    const Arena mark = task_mark(task);
    const Dense kept = shares_of(task, path, (Range){0, path->count}, KEPT, 0);
    const Dense lost = shares_of(task, path, (Range){0, path->count}, LOST, 0);
    double *explained = NEW_ZEROS(task, double, spectrum->count);
    if (failed(task)) return false;
    for (size_t r = 0; r < spectrum->along.columns; r++)
        for (size_t k = 0; k < spectrum->count; k++)
            explained[k] += pow(AT(spectrum->along, k, r), 2);
    for (size_t c = 0; c < path->count; c++) {
        path->df[c] = (double)intercept;
        path->rss[c] = spectrum->unexplained;
        left[c] = (double)(path->sample->size - intercept - spectrum->count);
        for (size_t k = 0; k < spectrum->count; k++) {
            path->df[c] += AT(kept, k, c);
            path->rss[c] += AT(lost, k, c) * AT(lost, k, c) * explained[k];
            left[c] += AT(lost, k, c);
        }
    }
    path->residual_df = left;
    task_rewind(task, mark);
    return true;
}

bool shrinkage_coefficients(Task *task, const Path *path, Range candidates, Dense out) {
    const Dense g = shares_along(task, path->state, shares_of(task, path, candidates, KEPT, 0));
    return !failed(task) && spectrum_coefficients(task, path->state, g, out);
}

/* zₖ at rows of the sample. */
static Dense own_scores(Task *task, const Path *path, Rows rows) {
    const Spectrum *spectrum = path->state;
    if (!spectrum->place)
        return spectrum_scores(task, spectrum, path->sample->problem->design, rows);
    const Dense z = dense_new(task, rows.count, spectrum->count);
    for (size_t k = 0; z.data && k < z.columns; k++)
        for (size_t i = 0; i < z.rows; i++)
            AT(z, i, k) = AT(spectrum->scores, spectrum->place[row_at(rows, i)], k);
    return z;
}

VECTORISED static void square(Dense z) {
    for (size_t i = 0; i < z.rows * z.columns; i++) z.data[i] *= z.data[i];
}

VECTORISED static void shift_and_weigh(Dense a, double shift, const double *weights) {
    for (size_t c = 0; c < a.columns; c++)
        for (size_t i = 0; i < a.rows; i++) AT(a, i, c) = weights[i] * (shift + AT(a, i, c));
}

/* out = w·(shift + Σ sₖzₖ²); z is overwritten. */
static bool weighted_squares(Task *task, const Sample *sample, Rows rows, Dense z, Dense shares,
                             double shift, Dense out) {
    double *weights = NEW(task, double, rows.count);
    if (failed(task)) return false;
    for (size_t i = 0; i < rows.count; i++) weights[i] = sample_weight(sample, row_at(rows, i));
    square(z);
    multiply(out, z, AS_IS, shares, AS_IS);
    shift_and_weigh(out, shift, weights);
    return true;
}

bool shrinkage_leverage(Task *task, const Path *path, Range candidates, Rows rows, Dense out) {
    return weighted_squares(task, path->sample, rows, own_scores(task, path, rows),
                            shares_of(task, path, candidates, KEPT, 0),
                            intercept_share(path->sample), out);
}

/* With more columns than rows, the components span everything, so e and 1 − h are sums over the
 * lost shares, and stay accurate however near the fit is to interpolating. */
bool shrinkage_leave_out(Task *task, const Path *path, Range candidates, Rows rows, Dense out) {
    const Spectrum *spectrum = path->state;
    const Problem *problem = path->sample->problem;
    const bool complete = spectrum->place;
    const double least =
        complete && spectrum->rank ? VANISHING_PENALTY * spectrum->squares[spectrum->rank - 1] : 0;
    const Dense z = own_scores(task, path, rows);
    const Dense shares = shares_of(task, path, candidates, complete ? LOST : KEPT, least);
    const Dense g = shares_along(task, spectrum, shares);
    const Dense h = dense_new(task, rows.count, candidates.count),
                y = dense_new(task, rows.count, problem->responses);
    if (failed(task)) return false;
    gather_rows(y, &(Table){problem->y, .count = y.columns}, rows);
    multiply(out, z, AS_IS, g, AS_IS);
    if (!weighted_squares(task, path->sample, rows, z, shares,
                          complete ? 0 : intercept_share(path->sample), h))
        return false;
    for (size_t c = 0; c < out.columns; c++) {
        const size_t r = c % y.columns;
        double *column = dense_column(out, c);
        const double *diagonal = dense_column(h, c / y.columns);
        if (!complete)
            delete_own_rows(column, spectrum->mean[problem->columns + r], dense_column(y, r),
                            diagonal, rows.count);
        for (size_t i = 0; complete && i < rows.count; i++)
            column[i] = diagonal[i] > 1e-25 ? AT(y, i, r) - column[i] / diagonal[i] : NAN;
    }
    return true;
}

/* ℓᵢ(x) = wᵢ·(1/Σw + Σ sₖ·zₖ(x)·zₖ(xᵢ)) */
bool shrinkage_weights(Task *task, const Path *path, size_t candidate, const Design *design,
                       Rows rows, Dense out) {
    const Sample *sample = path->sample;
    const double *shares = kept_shares(task, path, candidate);
    const Dense z = spectrum_scores(task, path->state, design, rows);
    const Dense own =
        spectrum_scores(task, path->state, sample->problem->design, (Rows){.count = out.columns});
    if (failed(task)) return false;
    for (size_t k = 0; k < z.columns; k++)
        for (size_t i = 0; i < z.rows; i++) AT(z, i, k) *= shares[k];
    multiply(out, z, AS_IS, own, TRANSPOSED);
    for (size_t j = 0; j < out.columns; j++)
        for (size_t i = 0; i < out.rows; i++)
            AT(out, i, j) = sample_weight(sample, j) * (intercept_share(sample) + AT(out, i, j));
    return true;
}

bool shrinkage_variance(Task *task, const Path *path, size_t candidate, const Design *design,
                        Rows rows, double *out) {
    enum { BLOCK_ROWS = 512 };
    const Dense shares = shares_of(task, path, (Range){candidate, 1}, KEPT, 0);
    if (shares.data) square(shares);
    const Arena mark = task_mark(task);
    for (size_t done = 0; done < rows.count && keep_going(task); done += BLOCK_ROWS) {
        const Dense z =
            spectrum_scores(task, path->state, design, rows_part(rows, done, BLOCK_ROWS));
        if (!z.data) return false;
        square(z);
        multiply_vector(out + done, z, AS_IS, shares.data);
        for (size_t i = 0; i < z.rows; i++) out[done + i] += intercept_share(path->sample);
        task_rewind(task, mark);
    }
    return !failed(task);
}

/* The aₖ are uncorrelated, with variance σ², so column k of M in Cov = σ²·MMᵀ is sₖ·(−x̄ᵀbₖ, bₖ). */
bool shrinkage_covariance(Task *task, const Path *path, size_t candidate, Dense out) {
    const Spectrum *spectrum = path->state;
    const double *shares = kept_shares(task, path, candidate);
    const Dense basis = spectrum_basis(task, spectrum),
                m = dense_new(task, out.rows, spectrum->count);
    if (failed(task)) return false;
    for (size_t k = 0; k < m.columns; k++) {
        AT(m, 0, k) = -shares[k] * dot(spectrum->mean, dense_column(basis, k), basis.rows);
        for (size_t j = 0; j < basis.rows; j++) AT(m, j + 1, k) = shares[k] * AT(basis, j, k);
    }
    add_outer_products(out, 0, m, AS_IS);
    dense_mirror(out);
    AT(out, 0, 0) += intercept_share(path->sample);
    return true;
}
