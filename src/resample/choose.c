#include "resample/choose.h"

#include <float.h>

#include "base/minimise.h"
#include "resample/criteria.h"
#include "resample/cross_validate.h"
#include "resample/leave_out.h"

/* Scores that differ by less than this fraction are tied. */
static const double TIE = 1e-12;
/* How closely the best value is found, in its logarithm. */
static const double REFINEMENT = 1e-6;

static bool needs_variance(Criterion by) {
    return by == BY_AIC || by == BY_BIC || by == BY_CP;
}

static bool refuse_perfect_fit(Task *task, const Tuning *tuning) {
    return fail(task,
                "this path can reach a perfect fit, where by=\"%s\" has no estimate of the noise; "
                "choose with by=\"cv\", or give sigma2=",
                criterion_name(tuning->by));
}

bool check_interpolating(Task *task, const Tuning *tuning) {
    return tuning->fixed || !needs_variance(tuning->by) || !isnan(tuning->sigma2) ||
           refuse_perfect_fit(task, tuning);
}

static bool can_fit_perfectly(const Method *method, const Sample *sample) {
    const Problem *problem = sample->problem;
    const size_t most =
        min_size(problem->columns, method->most_columns ? method->most_columns : SIZE_MAX);
    return method->fitter->can_interpolate || most + problem->design->intercept >= sample->distinct;
}

bool check_tuning(Task *task, const Recipe *recipe, const Sample *sample) {
    const Tuning *tuning = &recipe->method.tuning;
    const char *by = criterion_name(tuning->by);
    if (tuning->fixed || tuning->by == BY_NONE) return true;
    const bool resamples = tuning->by == BY_CV || tuning->by == BY_LOOCV;
    if (tuning->one_se && !resamples)
        return fail(
            task, "rule=\"1se\" needs a standard error, which by=\"%s\" lacks; use by=\"cv\"", by);
    if (tuning->by == BY_ADJR2 && !recipe->method.fitter->selection)
        return fail(task, "by=\"adjr2\" is for choosing among subsets; use by=\"cv\"");
    const bool gaussian = sample->problem->family == FAMILY_GAUSSIAN;
    if (!gaussian && !resamples && tuning->by != BY_AIC && tuning->by != BY_BIC)
        return fail(task, "by=\"%s\" is for a numeric response; use \"cv\", \"aic\" or \"bic\"",
                    by);
    return !gaussian || !can_fit_perfectly(&recipe->method, sample) ||
           check_interpolating(task, tuning);
}

typedef struct Search {
    const Recipe *recipe;
    const Sample *sample;
    Random *random;
    Yardstick yardstick;
    Choice *choice;
} Search;

static bool uses_folds(const Path *path) {
    const Criterion by = path->method->tuning.by;
    return by == BY_CV || (by == BY_LOOCV && !can_leave_out(path));
}

/* The user's own folds apply to the full data; a resample draws as many for itself. */
static bool tuning_folds(Task *task, const Search *search, Purpose purpose, Folds *folds) {
    const Tuning *tuning = &search->recipe->method.tuning;
    *folds = (Folds){tuning->folds, tuning->fold_of};
    if (tuning->fold_of && tuning->by == BY_CV && purpose == PURPOSE_SHOW) return true;
    Units units;
    if (!find_units(task, search->sample, &units)) return false;
    if (units.count < 2) return fail(task, "cross-validation needs two rows or groups to tune on");
    const size_t count = tuning->by == BY_CV ? min_size(tuning->folds, units.count) : 0;
    return draw_folds(task, search->random, &units, count, folds);
}

static bool score_candidates(Task *task, const Search *search, const Path *path, Estimate *scores) {
    const Tuning *tuning = &path->method->tuning;
    if (uses_folds(path)) {
        Folds *folds = &search->choice->folds;
        return tuning_folds(task, search, path->purpose, folds) &&
               cross_validate(task, search->recipe, search->sample, path, folds, scores);
    }
    if (tuning->by == BY_LOOCV && search->sample->distinct < 2)
        return fail(task, "leave-one-out needs two rows to tune on");
    if (tuning->by == BY_LOOCV)
        return leave_one_out(task, path, (Range){0, path->count}, &tuning->loss, scores);
    for (size_t k = 0; k < path->count; k++)
        scores[k] =
            (Estimate){criterion_value(tuning->by, (Candidate){path, k}, &search->yardstick), NAN};
    return true;
}

static bool is_simpler(const Path *path, double value, double other) {
    const Method *method = path->method;
    const bool larger = method->learner->tuning[method->tuning.option].larger_is_simpler;
    return larger ? value > other : value < other;
}

/* The simplest candidate whose score is at most `bound`, or NOT_FOUND. NULL scores admit all. */
static size_t simplest_within(const Path *path, const Estimate *scores, double bound) {
    size_t found = NOT_FOUND;
    for (size_t k = 0; k < path->count; k++)
        if (is_eligible(path, k) && (!scores || scores[k].mean <= bound) &&
            (found == NOT_FOUND || is_simpler(path, path->values[k], path->values[found])))
            found = k;
    return found;
}

static size_t winner(const Path *path, const Estimate *scores) {
    double least = INFINITY;
    for (size_t k = 0; k < path->count; k++)
        if (is_eligible(path, k)) least = fmin(least, scores[k].mean);
    const size_t best =
        simplest_within(path, scores, isfinite(least) ? least + TIE * fabs(least) : least);
    if (best == NOT_FOUND || !path->method->tuning.one_se || isnan(scores[best].error)) return best;
    return simplest_within(path, scores, scores[best].mean + scores[best].error);
}

static bool try_value(Task *task, Point *point, void *context) {
    const Search *search = context;
    Choice *choice = search->choice;
    const double *value = NEW_COPY(task, double, &(double){exp(point->x)}, 1);
    const Path *path =
        value ? fit_path_again(task, choice->path, choice->path->purpose, (Grid){value, 1}) : NULL;
    Estimate score;
    if (!path || !score_candidates(task, search, path, &score)) return false;
    point->value = score.mean;
    if (score.mean < choice->best_score.mean) {
        choice->best = (Candidate){path, 0};
        choice->best_score = score;
    }
    return true;
}

/* Looks between the winner's neighbours on the default grid. */
static bool refine(Task *task, Search *search) {
    const Choice *choice = search->choice;
    const size_t k = choice->best.index;
    if (k == 0 || k + 1 == choice->path->count) return true;
    Point points[3];
    for (size_t i = 0; i < 3; i++) {
        points[i] = (Point){log(choice->path->values[k - 1 + i]), choice->scores[k - 1 + i].mean};
        if (!isfinite(points[i].x) || !isfinite(points[i].value)) return true;
    }
    const size_t low = points[0].x < points[2].x ? 0 : 2;
    const double noise = DBL_EPSILON * sqrt((double)search->sample->distinct);
    return minimise(task, try_value, search, points[low], &points[1], points[2 - low], REFINEMENT,
                    noise);
}

static void warn_at_edge(Task *task, const Choice *choice) {
    const Method *method = choice->path->method;
    const TuningOption *option = &method->learner->tuning[method->tuning.option];
    const Grid grid = method->tuning.grid;
    const double value = choice->path->values[choice->best.index];
    size_t below = 0, above = 0;
    for (size_t k = 0; k < grid.count; k++) {
        below += grid.values[k] < value;
        above += grid.values[k] > value;
    }
    if ((below == 0) != (above == 0) && value != option->least)
        warning(task,
                "the chosen %s is at the edge of those given, so a better one may lie beyond it",
                option->name);
}

static size_t nearest_to_fixed(const Path *path) {
    const Grid grid = path->method->tuning.grid;
    size_t nearest = 0;
    for (size_t k = 1; grid.count && k < path->count; k++)
        if (is_eligible(path, k) &&
            fabs(path->values[k] - grid.values[0]) < fabs(path->values[nearest] - grid.values[0]))
            nearest = k;
    return nearest;
}

/* No resample is dropped, so one too small to tell the candidates apart takes the simplest. */
static bool take_simplest(Choice *choice) {
    choice->best = (Candidate){choice->path, simplest_within(choice->path, NULL, 0)};
    return true;
}

static bool choose_from_path(Task *task, Search *search) {
    Choice *choice = search->choice;
    const Path *path = choice->path;
    const Tuning *tuning = &path->method->tuning;
    Estimate *scores = NEW(task, Estimate, path->count);
    if (!scores ||
        !make_yardstick(task, path, tuning->sigma2, tuning->by == BY_CP, &search->yardstick))
        return false;
    if (isinf(search->yardstick.cp_variance)) return refuse_perfect_fit(task, tuning);
    if (!score_candidates(task, search, path, scores)) return false;

    const size_t best = path->count == 1 ? 0 : winner(path, scores);
    if (best == NOT_FOUND && path->purpose != PURPOSE_SHOW) return take_simplest(choice);
    if (best == NOT_FOUND)
        return fail(task,
                    "by=\"%s\" is not defined for any candidate of this method on these rows; "
                    "use by=\"cv\"",
                    criterion_name(tuning->by));
    *choice = (Choice){path, scores, {path, best}, scores[best], choice->folds};
    warn_at_edge(task, choice);
    const bool refines = fitter_of(path)->is_continuous && tuning->grid.count == 0 &&
                         !tuning->one_se && !uses_folds(path);
    return !refines || refine(task, search);
}

bool fit_and_choose(Task *task, const Recipe *recipe, const Sample *sample, Purpose purpose,
                    Random *random, Choice *choice) {
    const Tuning *tuning = &recipe->method.tuning;
    const Path *path = fit_path(task, recipe, sample, purpose, tuning->grid);
    if (!path) return false;
    *choice = (Choice){path, .best_score = {NAN, NAN}};
    if (tuning->fixed) choice->best = (Candidate){path, nearest_to_fixed(path)};
    if (tuning->fixed || tuning->by == BY_NONE) return true;
    if (purpose != PURPOSE_SHOW && sample->distinct < 2) return take_simplest(choice);
    /* Unless the terms were learned again, the path's sample is this one with its moments. */
    Search search = {recipe, recipe->learned_from ? sample : path->sample, random,
                     .choice = choice};
    return choose_from_path(task, &search);
}
