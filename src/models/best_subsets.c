/* Best subsets: for each size, the units that leave the least RSS. */
#include <math.h>
#include <string.h>

#include "base/progress.h"
#include "models/ols.h"
#include "models/subset_fit.h"
#include "models/subset_search.h"
#include "resample/aliasing.h"
#include "resample/criteria.h"

typedef struct Settings {
    SearchUnits units;
    SizeLimits limits;
    size_t nbest;
} Settings;

/* The candidates, as they are collected. */
typedef struct Listing {
    SubsetFit fit;
    Tableau start; /* the fit's, before any column was added */
    Records records;
    size_t largest; /* of the sizes within reach */
    Subset *subsets;
    size_t *places, count;
} Listing;

/* How the criterion, for a candidate of `df`, depends on the fraction that is unexplained. */
static SizeCost size_cost(const Path *path, const Yardstick *yardstick, double total, double df) {
    const Criterion by = path->method->tuning.by;
    const double n = (double)path->sample->size;
    if (by == BY_CP) return (SizeCost){2 * df * yardstick->cp_variance / total, 1};
    if (by == BY_AIC || by == BY_BIC) {
        const double penalty = df * (by == BY_AIC ? 2 : log(n));
        if (isnan(yardstick->sigma2)) return (SizeCost){0, exp(penalty / n)};
        return (SizeCost){penalty * yardstick->sigma2 / total, 1};
    }
    const double left = (by == BY_GCV ? (double)path->sample->distinct : n) - df;
    return (SizeCost){0, left > 0 ? pow(left, by == BY_GCV ? -2 : -1) : INFINITY};
}

/* Sizes can be played off against each other only if the size determines df. */
static bool set_size_costs(Task *task, const Path *path, SubsetFit *fit, Goal *goal) {
    const Tuning *tuning = &path->method->tuning;
    const SearchUnits *units = fit->units;
    const double total = subset_fit_rss(fit, 1);
    if (path->purpose != PURPOSE_CHOOSE || tuning->fixed || tuning->by == BY_CV ||
        tuning->by == BY_LOOCV || tuning->by == BY_NONE || total == 0)
        return true;
    for (size_t unit = 0; unit < units->count; unit++)
        if (!units->forced[unit] && unit_width(units, unit) != 1) return true;
    Yardstick yardstick;
    SizeCost *costs = NEW(task, SizeCost, goal->largest + 1);
    if (!costs || !make_yardstick(task, path, tuning->sigma2, tuning->by == BY_CP, &yardstick))
        return false;
    for (size_t unit = 0; unit < units->count; unit++)
        if (units->forced[unit]) subset_fit_add(fit, unit);
    const double surplus =
        (double)(fit->intercept + fit->rank) - (double)count_flags(units->forced, units->count);
    for (size_t size = 0; size <= goal->largest; size++)
        costs[size] = size_cost(path, &yardstick, total, (double)size + surplus);
    if (isfinite(costs[goal->largest].offset)) goal->costs = costs;
    return true;
}

/* No size has more subsets than the middle one. */
static size_t possible_places(size_t units, size_t nbest) {
    double subsets = 1;
    for (size_t k = 0; k < units / 2 && subsets < (double)nbest; k++)
        subsets = subsets * (double)(units - k) / (double)(k + 1);
    return subsets < (double)nbest ? (size_t)round(subsets) : nbest;
}

/* Searches the sizes of the grid, or all, with `most` standing for any that is larger. */
static bool search_sizes(Task *task, const Path *path, Grid grid, size_t most, Listing *listing) {
    const Settings *settings = path->method->settings;
    const SearchUnits *units = &settings->units;
    bool *wanted = NEW(task, bool, most + 1);
    Goal *goal = NEW(task, Goal, 1);
    if (failed(task)) return false;
    const size_t nbest = path->purpose == PURPOSE_SHOW ? settings->nbest : 1;
    *goal = (Goal){units->count, grid.count ? settings->limits.least : most,
                   possible_places(units->count, nbest), wanted, .nothing = listing->fit.nothing};
    memset(wanted, grid.count == 0, most + 1);
    for (size_t k = 0; k < grid.count; k++) {
        const size_t size = (size_t)fmin(grid.values[k], (double)most);
        wanted[size] = true;
        goal->largest = max_size(goal->largest, size);
    }
    const SubsetProblem problem = {listing->start, listing->fit.reduction.tolerance, units->first,
                                   units->forced};
    return set_size_costs(task, path, &listing->fit, goal) &&
           find_best_subsets(task, &problem, goal, &listing->records);
}

/* A size is out of reach if all its subsets are singular. The next below then stands for it. */
static bool search(Task *task, const Path *path, Grid grid, Listing *listing) {
    const Settings *settings = path->method->settings;
    const Records *records = &listing->records;
    size_t most = min_size(settings->limits.most, settings->limits.least + listing->start.height);
    do {
        if (!search_sizes(task, path, grid, most, listing)) return false;
        most = records->goal->largest;
        while (records->count[most] == 0 && records->limit[most] == INFINITY) most--;
    } while (!records->goal->wanted[most]);
    listing->largest = most;
    return true;
}

static bool list_subset(Task *task, Listing *listing, size_t size, size_t place) {
    SubsetFit *fit = &listing->fit;
    size_t *units = NEW(task, size_t, size), count = 0;
    if (!keep_going(task)) return false;
    const Word *set = records_set(&listing->records, size, place);
    for (size_t unit = 0; count < size; unit++)
        if (set_has(set, unit)) units[count++] = unit;
    memcpy(fit->t.data, listing->start.data, fit->t.height * fit->t.width * sizeof(double));
    subset_fit_clear(fit);
    for (size_t k = 0; k < size; k++) subset_fit_add(fit, units[k]);
    listing->places[listing->count] = place + 1;
    listing->subsets[listing->count] = (Subset){.size = size, .units = units};
    return subset_fit_report(task, fit, &listing->subsets[listing->count++]);
}

static bool list_subsets(Task *task, const Path *path, Grid grid, Listing *listing) {
    const Goal *goal = listing->records.goal;
    const size_t sizes = grid.count ? grid.count : listing->largest + 1;
    listing->subsets = NEW(task, Subset, saturating_product(sizes, goal->nbest));
    listing->places = NEW(task, size_t, saturating_product(sizes, goal->nbest));
    for (size_t k = 0; k < sizes && !failed(task); k++) {
        const size_t size = grid.count ? (size_t)fmin(grid.values[k], (double)listing->largest) : k;
        if (grid.count) warn_of_size(task, path, grid.values[k], size);
        const size_t proved = records_proved(&listing->records, size);
        for (size_t place = 0; place < proved; place++)
            if (!list_subset(task, listing, size, place)) return false;
    }
    return !failed(task);
}

static bool add_rank_column(Task *task, Path *path) {
    double *rank = NEW(task, double, path->count);
    for (size_t k = 0; rank && k < path->count; k++) rank[k] = (double)path->rank[k];
    path_add_column(path, (PathColumn){"rank", .numbers = rank});
    return rank;
}

/* RSS/σ² − n + 2·df, which is near df for a model that lacks nothing. */
static bool add_mallows_column(Task *task, Path *path) {
    const Sample *sample = path->sample;
    double variance = path->method->tuning.sigma2, *mallows = NEW(task, double, path->count);
    if (!mallows || (isnan(variance) && sample->problem->columns < sample->size &&
                     !least_squares_variance(task, sample, &variance)))
        return false;
    for (size_t k = 0; k < path->count; k++)
        mallows[k] =
            variance > 0 ? path->rss[k] / variance - (double)sample->size + 2 * path->df[k] : NAN;
    path_add_column(path, (PathColumn){"mallows", .numbers = mallows});
    return true;
}

static bool fit_subsets(Task *task, Path *path, Grid grid) {
    const Settings *settings = path->method->settings;
    Listing listing = {0};
    if (!check_sizes(task, grid, settings->limits) ||
        !subset_fit_begin(task, path->sample, &settings->units, &listing.fit))
        return false;
    listing.start = tableau_copy(task, listing.fit.t);
    if (failed(task) || !search(task, path, grid, &listing) ||
        !list_subsets(task, path, grid, &listing))
        return false;
    path->rank = listing.places;
    if (path->purpose != PURPOSE_SHOW)
        return path_of_subsets(task, path, &settings->units, listing.subsets, listing.count);
    path->count = listing.count;
    return add_rank_column(task, path) &&
           path_of_subsets(task, path, &settings->units, listing.subsets, listing.count) &&
           add_mallows_column(task, path);
}

static const Fitter best_subsets_fitter = {
    .uses_moments = true,
    .fit = fit_subsets,
    .coefficients = subset_coefficients,
    .selection = subset_selection,
    .without_search = &ols_fitter,
};

static bool read_max_size(Task *task, const Argument *given, SizeLimits *limits) {
    if (!given->type || given->number >= (double)limits->most) return true;
    limits->most = (size_t)given->number;
    limits->why_most = "max_size";
    return limits->most >= limits->least || fail(task, "max_size, %zu, is less than %s, %zu",
                                                 limits->most, limits->why_least, limits->least);
}

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    Settings *settings = NEW(task, Settings, 1);
    if (!settings || !read_units(task, problem->design, options->arguments, &settings->units))
        return false;
    settings->nbest = (size_t)argument(options->arguments, "nbest")->number;
    if (settings->nbest == 0) return fail(task, "nbest must be at least 1");
    settings->limits = size_limits(&settings->units);
    if (!read_max_size(task, argument(options->arguments, "max_size"), &settings->limits))
        return false;
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_CP;
    method->fitter = &best_subsets_fitter;
    method->settings = settings;
    method->most_columns = most_columns(&settings->units, &method->tuning, settings->limits);
    method->objective = settings->units.are_terms
                            ? "minimises RSS over all subsets of terms of each size"
                            : "minimises RSS over all subsets of columns of each size";
    return true;
}

const Learner best_subsets_learner = {
    .name = "best_subsets",
    .title = "Best subsets",
    .options = "nbest: count = 1, max_size: count?, force: strings?, "
               "unit: 'column'|'term' = 'column'",
    .tuning = {{.name = "size", .whole = true}},
    .accepts = ACCEPTS_GAUSSIAN,
    .configure = configure,
};
