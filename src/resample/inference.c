#include "resample/inference.h"

#include "base/distributions.h"
#include "base/progress.h"
#include "resample/criteria.h"
#include "resample/exact_fit.h"
#include "resample/moments.h"
#include "resample/residuals.h"

Names *coefficient_names(Task *task, const Problem *problem) {
    const char **items = NEW(task, const char *, problem->columns + 1);
    if (!items) return NULL;
    size_t count = 0;
    if (problem->design->intercept) items[count++] = "(Intercept)";
    for (size_t j = 0; j < problem->columns; j++) items[count++] = variable_name(problem, j);
    return names_new(task, items, count);
}

static bool is_inestimable(const Path *path, size_t column) {
    return fitter_of(path)->has_tests && path->status &&
           (path->status[column] == COLUMN_CONSTANT || path->status[column] == COLUMN_ALIASED);
}

static bool standardize(Task *task, const Sample *sample, Dense coefficients) {
    Spread spread;
    if (!sample_spread(task, sample, &spread)) return false;
    for (size_t k = 0; k < coefficients.columns; k++)
        for (size_t j = 0; j < sample->problem->columns; j++) {
            AT(coefficients, 0, k) += AT(coefficients, j + 1, k) * spread.mean[j];
            AT(coefficients, j + 1, k) *= sqrt(spread.squares[j] / sample->weight);
        }
    return true;
}

Dense reported_coefficients(Task *task, const Path *path, Range candidates, bool standardized) {
    const Problem *problem = path->sample->problem;
    Dense own = {0};
    if (!is_linear(fitter_of(path)))
        fail(task, "this %s model has no coefficients; predict() gives its values",
             path->method->learner->name);
    if (failed(task) || !path_coefficients(task, path, candidates, &own)) return (Dense){0};
    const Dense copy = dense_copy(task, own);
    if (!copy.data || (standardized && !standardize(task, path->sample, copy))) return (Dense){0};
    for (size_t j = 0; j < problem->columns; j++)
        for (size_t k = 0; is_inestimable(path, j) && k < copy.columns; k++)
            AT(copy, j + 1, k) = NAN;
    return without_absent_intercept(problem, copy);
}

/* Under separation, an intercept whose log odds have a variance above this has run off too. */
static const double DIVERGING_VARIANCE = 1e6;

static bool has_standard_error(Candidate best, Dense covariance, size_t coefficient) {
    const Path *path = best.path;
    if (coefficient == 0)
        return !(path->separated && path->separated[best.index]) ||
               AT(covariance, 0, 0) < DIVERGING_VARIANCE;
    return !is_inestimable(path, coefficient - 1) &&
           !(path->status && path->status[coefficient - 1] == COLUMN_SEPARATES);
}

static Dense unscaled_covariance(Task *task, const Model *model) {
    const Candidate best = model_candidate(task, model);
    if (best.path && !fitter_of(best.path)->covariance)
        fail(task, "this %s model has no textbook covariance%s", model->recipe.method.learner->name,
             is_linear(fitter_of(best.path)) ? "; bootstrap(fit, 1000) gives standard errors" : "");
    if (failed(task)) return (Dense){0};
    const size_t order = model_problem(model)->columns + 1,
                 absent = !model_problem(model)->design->intercept;
    const Dense all = dense_zeros(task, order, order);
    if (!all.data || !fitter_of(best.path)->covariance(task, best.path, best.index, all))
        return (Dense){0};
    for (size_t j = 0; j < order; j++) {
        if (has_standard_error(best, all, j)) continue;
        for (size_t i = 0; i < order; i++) AT(all, i, j) = AT(all, j, i) = NAN;
    }
    return dense_block(all, absent, absent, order - absent, order - absent);
}

static double dispersion(Task *task, const Model *model, size_t response) {
    return model->coding.family == FAMILY_GAUSSIAN ? response_variance(task, model, response) : 1;
}

Dense coefficient_covariance(Task *task, const Model *model, size_t response) {
    const Dense covariance = unscaled_covariance(task, model);
    const double variance = covariance.data ? dispersion(task, model, response) : NAN;
    for (size_t j = 0; j < covariance.columns; j++)
        for (size_t i = 0; i < covariance.rows; i++) AT(covariance, i, j) *= variance;
    return failed(task) ? (Dense){0} : covariance;
}

bool coefficient_table(Task *task, const Model *model, double level, CoefficientTable *table) {
    const Candidate best = model_candidate(task, model);
    if (!best.path) return false;
    const Dense estimate = table->estimate =
        reported_coefficients(task, best.path, (Range){best.index, 1}, false);
    Dense *const others[] = {&table->se, &table->statistic, &table->p, &table->lower,
                             &table->upper};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        *others[i] = dense_new(task, estimate.rows, estimate.columns);
    const double df = residual_df(best.path, best.index);
    const bool by_z = model->coding.family == FAMILY_BINOMIAL,
               tested = fitter_of(best.path)->has_tests && (by_z || df > 0);
    const Dense covariance =
        tested && !failed(task) ? unscaled_covariance(task, model) : (Dense){0};
    const double quantile = by_z     ? normal_quantile((1 + level) / 2)
                            : df > 0 ? t_quantile((1 + level) / 2, df)
                                     : NAN;
    for (size_t r = 0; !failed(task) && r < estimate.columns; r++) {
        const double variance = tested ? dispersion(task, model, r) : NAN;
        for (size_t j = 0; j < estimate.rows; j++) {
            const double se = AT(table->se, j, r) =
                tested ? sqrt(variance * AT(covariance, j, j)) : NAN;
            const double statistic = AT(table->statistic, j, r) =
                se > 0 ? AT(estimate, j, r) / se : NAN;
            AT(table->p, j, r) = isnan(statistic) ? NAN
                                 : by_z           ? normal_p_value(statistic)
                                                  : t_p_value(statistic, df);
            AT(table->lower, j, r) = AT(estimate, j, r) - quantile * se;
            AT(table->upper, j, r) = AT(estimate, j, r) + quantile * se;
        }
    }
    return !failed(task);
}

static bool fit_first_terms(Task *task, const Model *model, size_t terms, Step *step) {
    const Design *design = model_problem(model)->design;
    const Arena mark = task_mark(task);
    bool *wanted = NEW(task, bool, design->columns);
    if (!wanted) return false;
    for (size_t j = 0; j < design->columns; j++) wanted[j] = design->term_of[j] < terms;
    const Recipe recipe = {
        model->recipe.method,
        problem_with_design(task, model_problem(model), design_of_columns(task, design, wanted))};
    if (!recipe.problem) return false;
    const Sample sample = sample_of(recipe.problem, model->sample.counts);
    const Path *path = fit_path(task, &recipe, &sample, PURPOSE_CHOOSE, (Grid){0});
    if (path && settle_exact_fit(task, (Candidate){path, 0}))
        *step = (Step){residual_df(path, 0), path->rss[0]};
    task_rewind(task, mark);
    return !failed(task);
}

Step *sequential_steps(Task *task, const Model *model) {
    const size_t count = model_problem(model)->design->terms->count + 1;
    Step *steps = NEW(task, Step, count);
    const bool was_quiet = task->quiet;
    task->quiet = true;
    for (size_t t = 0; t < count && keep_going(task); t++)
        fit_first_terms(task, model, t, &steps[t]);
    task->quiet = was_quiet;
    return failed(task) ? NULL : steps;
}

void test_steps(Task *task, Family family, Step *steps, size_t count) {
    const Step *largest = steps;
    for (size_t i = 0; i < count; i++)
        if (steps[i].residual_df < largest->residual_df) largest = &steps[i];
    if (family == FAMILY_GAUSSIAN && !(largest->residual_df > 0 && largest->rss > 0))
        warning(task, "the fit is perfect, which leaves no noise to test against");
    for (size_t i = 0; i < count; i++) {
        Step *step = &steps[i];
        step->df = i ? steps[i - 1].residual_df - step->residual_df : NAN;
        step->change = i ? steps[i - 1].rss - step->rss : NAN;
        step->statistic = step->p = NAN;
        if (!(step->df != 0 && step->change * step->df >= 0)) continue;
        if (family == FAMILY_BINOMIAL) {
            step->statistic = fabs(step->change);
            step->p = chisq_p_value(step->statistic, fabs(step->df));
        } else if (largest->residual_df > 0 && largest->rss > 0) {
            step->statistic = step->change / step->df / (largest->rss / largest->residual_df);
            step->p = f_p_value(step->statistic, fabs(step->df), largest->residual_df);
        }
    }
}
