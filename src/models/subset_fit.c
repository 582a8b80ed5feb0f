#include "models/subset_fit.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The response, like a column, keeps the rounding of a large offset after it is centred. */
static double rounding_in_response(const Sample *sample, const Reduction *reduction) {
    const size_t y = sample->problem->columns;
    if (reduction->length[y] == 0) return reduction->tolerance;
    const double offset = fabs(reduction->mean[y]) * sqrt(sample->weight) / reduction->length[y];
    return fmax(reduction->tolerance, fmin(DBL_EPSILON * offset, 1e-5));
}

bool subset_fit_begin(Task *task, const Sample *sample, const SearchUnits *units, SubsetFit *fit) {
    const Problem *problem = sample->problem;
    *fit = (SubsetFit){units, problem->design->intercept,
                       .columns = NEW(task, size_t, problem->columns),
                       .all = NEW(task, double, problem->columns + 1)};
    if (failed(task) || !reduce_sample(task, sample, &fit->reduction)) return false;
    fit->nothing = pow(rounding_in_response(sample, &fit->reduction), 2);
    fit->t = tableau_of(task, fit->reduction.r);
    return !failed(task);
}

void subset_fit_add(SubsetFit *fit, size_t unit) {
    for (size_t j = fit->units->first[unit]; j < fit->units->first[unit + 1]; j++) {
        if (tableau_eliminate(tableau_below(fit->t, fit->rank), j, fit->reduction.tolerance))
            fit->columns[fit->rank++] = j;
        else
            fit->aliased += fit->reduction.length[j] > 0;
    }
}

double subset_fit_unexplained(const SubsetFit *fit) {
    return tableau_squares(tableau_below(fit->t, fit->rank), fit->t.width - 1);
}

double subset_fit_rss(const SubsetFit *fit, double unexplained) {
    const double length = fit->reduction.length[fit->t.width - 1];
    return unexplained > fit->nothing ? unexplained * length * length : 0;
}

bool subset_fit_report(Task *task, const SubsetFit *fit, Subset *subset) {
    const size_t y = fit->t.width - 1;
    const double *mean = fit->reduction.mean, *length = fit->reduction.length;
    double *slopes = memset(fit->all + 1, 0, y * sizeof *slopes);
    for (size_t i = fit->rank; i-- > 0;) {
        const double *row = tableau_row(fit->t, i);
        double rest = row[y];
        for (size_t k = i + 1; k < fit->rank; k++)
            rest -= row[fit->columns[k]] * slopes[fit->columns[k]];
        slopes[fit->columns[i]] = rest / row[fit->columns[i]];
    }
    fit->all[0] = mean[y];
    for (size_t i = 0; i < fit->rank; i++) {
        const size_t j = fit->columns[i];
        slopes[j] *= length[y] / length[j];
        fit->all[0] -= slopes[j] * mean[j];
    }
    subset->df = (double)(fit->rank + fit->intercept);
    subset->rss = subset_fit_rss(fit, subset_fit_unexplained(fit));
    return subset_keep_coefficients(task, fit->units, fit->all, subset);
}
