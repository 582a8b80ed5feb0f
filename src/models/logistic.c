#include "models/logistic.h"

#include <math.h>

#include "linalg/blas.h"
#include "models/maximum_likelihood.h"
#include "resample/aliasing.h"
#include "resample/moments.h"

typedef struct Settings {
    bool firth;
} Settings;

/* A sample on some of its columns. */
typedef struct Narrowed {
    Problem problem;
    Sample sample;
    size_t *original; /* the number of each column in the whole problem */
} Narrowed;

static bool narrow(Task *task, const Sample *sample, const bool *wanted, Narrowed *narrowed) {
    const Problem *whole = sample->problem;
    const double **columns = NEW(task, const double *, whole->columns + 1);
    *narrowed = (Narrowed){*whole, *sample, NEW(task, size_t, whole->columns)};
    if (failed(task)) return false;
    size_t count = 0;
    for (size_t j = 0; j < whole->columns; j++) {
        if (wanted && !wanted[j]) continue;
        narrowed->original[count] = j;
        columns[count++] = whole->x[j];
    }
    columns[count] = whole->y[0];
    narrowed->problem.x = columns;
    narrowed->problem.y = columns + count;
    narrowed->problem.columns = count;
    narrowed->sample.problem = &narrowed->problem;
    if (count < whole->columns) narrowed->sample.moments = NULL;
    return true;
}

/* Narrows the sample to the wanted columns that are not constant or aliased, and reduces it. */
static bool keep_usable(Task *task, const Sample *sample, const bool *wanted, ColumnStatus *status,
                        Narrowed *usable, Reduction *reduction) {
    Narrowed asked;
    Reduction all;
    if (!narrow(task, sample, wanted, &asked) || !reduce_sample(task, &asked.sample, &all))
        return false;
    const size_t count = asked.problem.columns;
    ColumnStatus *found = NEW(task, ColumnStatus, count);
    bool *kept = NEW_ZEROS(task, bool, sample->problem->columns);
    double *mean = NEW(task, double, count), *length = NEW(task, double, count);
    *reduction = (Reduction){.mean = mean, .length = length};
    if (failed(task) || !find_usable_columns(task, &all, count, NULL, found, &reduction->r))
        return false;
    for (size_t k = 0, used = 0; k < count; k++) {
        status[asked.original[k]] = found[k];
        if (found[k] != COLUMN_USED) continue;
        kept[asked.original[k]] = true;
        mean[used] = all.mean[k];
        length[used++] = all.length[k];
    }
    return narrow(task, sample, kept, usable);
}

static void set_point(Likelihood *likelihood, const Narrowed *usable, const double *coefficients) {
    const size_t count = usable->problem.columns;
    for (size_t k = 0; k < count; k++) likelihood->point[k] = coefficients[usable->original[k] + 1];
    if (usable->problem.design->intercept)
        likelihood->point[count] =
            coefficients[0] + dot(likelihood->point, likelihood->table.centre, count);
}

/* A start that is worse than no model, as when the column that balanced a large slope has been
 * taken away, is given up. */
static bool evaluate_start(Task *task, Likelihood *likelihood, const Narrowed *usable,
                           const double *start) {
    const size_t count = usable->problem.columns;
    const double *null_point = NEW_COPY(task, double, likelihood->point, count + 1);
    if (!null_point) return false;
    if (start) {
        const double share = 1 / (1 + exp(-null_point[count]));
        const double entropy = -share * log(share) - (1 - share) * log1p(-share);
        set_point(likelihood, usable, start);
        if (!likelihood_move(task, likelihood, likelihood->point)) return false;
        if (likelihood->deviance < 2 * usable->sample.weight * entropy) return true;
    }
    return likelihood_move(task, likelihood, null_point);
}

static void report(const Estimate *estimate, const Narrowed *usable, LogisticFit *fit) {
    const Likelihood *likelihood = &estimate->likelihood;
    const size_t count = usable->problem.columns;
    fit->coefficients[0] =
        likelihood->point[count] - dot(likelihood->point, likelihood->table.centre, count);
    for (size_t k = 0; k < count; k++) {
        fit->coefficients[usable->original[k] + 1] = likelihood->point[k];
        if (estimate->diverges && estimate->diverges[k])
            fit->status[usable->original[k]] = COLUMN_SEPARATES;
    }
    fit->rank = count + usable->problem.design->intercept;
    fit->deviance = likelihood->deviance;
    fit->separated = estimate->diverges;
}

bool fit_logistic(Task *task, const Sample *sample, LogisticRequest request, LogisticFit *fit) {
    const size_t columns = sample->problem->columns;
    *fit = (LogisticFit){.coefficients = NEW_ZEROS(task, double, columns + 1),
                         .status = NEW_ZEROS(task, ColumnStatus, columns)};
    const Arena mark = task_mark(task);
    Narrowed usable;
    Reduction reduction;
    Estimate estimate;
    if (failed(task) ||
        !keep_usable(task, sample, request.wanted, fit->status, &usable, &reduction) ||
        !estimate_begin(task, &estimate, &usable.sample, &reduction) ||
        !evaluate_start(task, &estimate.likelihood, &usable, request.start) ||
        !(request.firth ? maximise_firth : maximise_likelihood)(task, &estimate))
        return false;
    report(&estimate, &usable, fit);
    task_rewind(task, mark);
    return true;
}

static bool fit_path(Task *task, Path *path, Grid grid) {
    (void)grid;
    const Settings *settings = path->method->settings;
    const LogisticRequest request = {.firth = settings && settings->firth};
    LogisticFit *fit = NEW(task, LogisticFit, 1);
    if (!path_allocate(task, path, 1) || !fit_logistic(task, path->sample, request, fit))
        return false;
    path->df[0] = (double)fit->rank;
    path->rss[0] = fit->deviance;
    path->coefficients = dense_view(fit->coefficients, path->sample->problem->columns + 1, 1);
    path->status = fit->status;
    path->separated = &fit->separated;
    return true;
}

static bool information_at_fit(Task *task, const Path *path, Narrowed *usable,
                               Information *information) {
    const size_t columns = path->sample->problem->columns;
    bool *used = NEW(task, bool, columns);
    if (!used) return false;
    for (size_t j = 0; j < columns; j++)
        used[j] = path->status[j] == COLUMN_USED || path->status[j] == COLUMN_SEPARATES;
    Spread spread;
    Likelihood likelihood;
    if (!narrow(task, path->sample, used, usable) ||
        !sample_spread(task, &usable->sample, &spread) ||
        !likelihood_begin(task, &likelihood, &usable->sample, spread.mean) ||
        !information_begin(task, information, &usable->problem))
        return false;
    set_point(&likelihood, usable, path->coefficients.data);
    return likelihood_move(task, &likelihood, likelihood.point) &&
           information_refresh(task, information, &likelihood);
}

static bool covariance(Task *task, const Path *path, size_t candidate, Dense out) {
    (void)candidate;
    Narrowed usable;
    Information information;
    if (!information_at_fit(task, path, &usable, &information)) return false;
    const Dense root = information_inverse_root(task, &information);
    const Dense spread = dense_zeros(task, out.rows, root.columns);
    if (failed(task)) return false;
    for (size_t k = 0; k < root.columns; k++)
        for (size_t j = 0; j <= k; j++)
            AT(spread, j ? usable.original[j - 1] + 1 : 0, k) = AT(root, j, k);
    add_outer_products(out, 0, spread, AS_IS);
    dense_mirror(out);
    return true;
}

const Fitter logistic_fitter = {.has_tests = true, .fit = fit_path, .covariance = covariance};

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    (void)problem;
    const Settings settings = {.firth = argument(options->arguments, "firth")->number != 0};
    method->fitter = &logistic_fitter;
    method->settings = NEW_COPY(task, Settings, &settings, 1);
    if (settings.firth)
        method->objective = "minimises deviance − log det(XᵀWX), Firth's correction";
    return !failed(task);
}

const Learner logistic_learner = {
    .name = "logistic",
    .title = "Logistic regression",
    .options = "firth: boolean = false",
    .accepts = ACCEPTS_BINOMIAL | ACCEPTS_WEIGHTS,
    .configure = configure,
};
