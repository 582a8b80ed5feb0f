/* Stepwise selection: its options, and the path that its steps make. */
#include <math.h>
#include <string.h>

#include "formula/formula.h"
#include "formula/term_names.h"
#include "models/logistic.h"
#include "models/ols.h"
#include "models/step_search.h"

typedef struct Settings {
    StepRules rules;
    SizeLimits limits;
    bool trace;
} Settings;

static bool stops_early(const Tuning *tuning, Grid grid) {
    return grid.count == 0 && (tuning->by == BY_AIC || tuning->by == BY_BIC);
}

/* Where a search in one direction has passed every size of the grid. */
static size_t last_size(const Settings *settings, Grid grid) {
    const bool adds = settings->rules.adds;
    if (grid.count == 0) return adds ? settings->limits.most : settings->limits.least;
    double last = grid.values[0];
    for (size_t k = 1; k < grid.count; k++) last = (adds ? fmax : fmin)(last, grid.values[k]);
    return (size_t)last;
}

/* The step that is candidate k. */
static const Step *candidate_step(Steps steps, Grid grid, size_t k) {
    if (grid.count == 0) return &steps.items[k];
    const size_t distance = (size_t)fabs(grid.values[k] - (double)steps.items[0].subset.size);
    return &steps.items[min_size(distance, steps.count - 1)];
}

static bool add_step_column(Task *task, Path *path, Steps steps, Grid grid) {
    const Settings *settings = path->method->settings;
    const char **text = NEW(task, const char *, path->count);
    for (size_t k = 0; !failed(task) && k < path->count; k++) {
        const Step *step = candidate_step(steps, grid, k);
        text[k] = step->previous ? text_format(task, "%c %s", step->taken.adds ? '+' : '-',
                                               settings->rules.units.names->items[step->taken.unit])
                                 : "start";
    }
    path_add_column(path, (PathColumn){"step", .text = text});
    return !failed(task);
}

/* Separation is named by column only where the last step is sure to be the model. */
static bool name_separating_columns(Task *task, Path *path, const ColumnStatus *last) {
    const size_t columns = path->sample->problem->columns;
    ColumnStatus *status = NEW_COPY(task, ColumnStatus, path->status, columns);
    for (size_t j = 0; status && j < columns; j++)
        if (last[j] == COLUMN_SEPARATES) status[j] = COLUMN_SEPARATES;
    path->status = status;
    return status;
}

static bool path_of_steps(Task *task, Path *path, Steps steps, Grid grid) {
    const Settings *settings = path->method->settings;
    const size_t count = grid.count ? grid.count : steps.count;
    Subset *subsets = NEW(task, Subset, count);
    if (!subsets) return false;
    for (size_t k = 0; k < count; k++) {
        subsets[k] = candidate_step(steps, grid, k)->subset;
        if (grid.count) warn_of_size(task, path, grid.values[k], subsets[k].size);
    }
    path->count = count;
    if ((path->purpose == PURPOSE_SHOW && !add_step_column(task, path, steps, grid)) ||
        !path_of_subsets(task, path, &settings->rules.units, subsets, count))
        return false;
    const bool last_wins = count == 1 || stops_early(&path->method->tuning, grid);
    return !steps.status || !path->status || !last_wins ||
           name_separating_columns(task, path, steps.status);
}

static bool fit_steps(Task *task, Path *path, Grid grid) {
    const Settings *settings = path->method->settings;
    const Tuning *tuning = &path->method->tuning;
    const bool early = stops_early(tuning, grid);
    if (!early && settings->rules.adds && settings->rules.removes)
        return fail(task, "direction=\"both\" has no path of sizes, so it needs by=\"aic\" or "
                          "by=\"bic\", and no size; or use \"forward\" or \"backward\"");
    if (!check_sizes(task, grid, settings->limits)) return false;
    const StepRequest request = {&settings->rules, tuning->by == BY_BIC ? BY_BIC : BY_AIC,
                                 early ? NOT_FOUND : last_size(settings, grid),
                                 settings->trace && path->purpose == PURPOSE_SHOW};
    Steps steps;
    if (!search_stepwise(task, path, request, &steps)) return false;
    if (request.keeps_moves) path->trace = trace_of_steps(task, path, request, steps);
    return !failed(task) && path_of_steps(task, path, steps, grid);
}

static const Fitter linear_steps_fitter = {
    .uses_moments = true,
    .fit = fit_steps,
    .coefficients = subset_coefficients,
    .selection = subset_selection,
    .without_search = &ols_fitter,
};

static const Fitter logistic_steps_fitter = {
    .fit = fit_steps,
    .coefficients = subset_coefficients,
    .selection = subset_selection,
    .without_search = &logistic_fitter,
};

/* Counts them, and lists them too unless `margins` is NULL. */
static size_t list_margins(const Design *design, Margin *margins) {
    const size_t *first = design->first_variable;
    size_t count = 0;
    for (size_t outer = 0; first && outer < design->terms->count; outer++) {
        const size_t degree = first[outer + 1] - first[outer];
        for (size_t inner = 0; degree > 1 && inner < design->terms->count; inner++) {
            if (first[inner + 1] - first[inner] >= degree || !term_is_within(design, inner, outer))
                continue;
            if (margins) margins[count] = (Margin){inner, outer};
            count++;
        }
    }
    return count;
}

static bool find_margins(Task *task, const Design *design, StepRules *rules) {
    const size_t count = rules->units.are_terms ? list_margins(design, NULL) : 0;
    Margin *margins = NEW(task, Margin, count);
    if (margins && count) list_margins(design, margins);
    rules->margins = margins;
    rules->margin_count = count;
    return margins;
}

static void include_margins(const StepRules *rules, bool *units) {
    for (size_t k = 0; k < rules->margin_count; k++)
        units[rules->margins[k].inner] |= units[rules->margins[k].outer];
}

/* Flags the units that `start` gives as names, or as a formula or its text. "." is all of them. */
static bool *starting_units(Task *task, const Design *design, const Arguments *arguments,
                            const StepRules *rules) {
    const void *given = argument(arguments, "start")->object;
    const bool is_formula = argument_is(arguments, "start", "formula");
    const Names *names = is_formula ? NULL : given;
    const char *lone = names && names->count == 1 ? names->items[0] : "";
    Sides sides = is_formula ? ((const Formula *)given)->sides : (Sides){0};
    if (strchr(lone, '~') && names_find(design->terms, lone) == NOT_FOUND &&
        !parse_formula(task, lone, &sides))
        return NULL;
    const bool all = sides.terms ? sides.terms->kind == NODE_DOT
                     : given     ? strcmp(lone, ".") == 0
                                 : !rules->adds;
    if (sides.terms && !all) names = term_names(task, sides.terms);
    bool *start = named_units(task, design, &rules->units, all ? NULL : names);
    return start && all ? memset(start, true, rules->units.count) : start;
}

static bool read_start(Task *task, const Design *design, const Arguments *arguments,
                       StepRules *rules) {
    bool *start = starting_units(task, design, arguments, rules);
    if (!start) return fail_within(task, "in 'start'");
    include_margins(rules, rules->units.forced);
    include_margins(rules, start);
    for (size_t unit = 0; unit < rules->units.count; unit++)
        start[unit] |= rules->units.forced[unit];
    rules->start = start;
    return true;
}

static size_t starting_columns(const StepRules *rules) {
    size_t columns = 0;
    for (size_t unit = 0; unit < rules->units.count; unit++)
        if (rules->start[unit]) columns += unit_width(&rules->units, unit);
    return columns;
}

static SizeLimits reachable_sizes(const StepRules *rules) {
    SizeLimits limits = size_limits(&rules->units);
    const size_t start = count_flags(rules->start, rules->units.count);
    if (!rules->removes && start > limits.least) {
        limits.least = start;
        limits.why_least = "the size of the starting model";
    }
    if (!rules->adds && start < limits.most) {
        limits.most = start;
        limits.why_most = "the size of the starting model";
    }
    return limits;
}

static bool read_rules(Task *task, const Problem *problem, const Arguments *arguments,
                       StepRules *rules) {
    const Design *design = problem->design;
    rules->adds = !argument_is(arguments, "direction", "backward");
    rules->removes = !argument_is(arguments, "direction", "forward");
    if (!read_units(task, design, arguments, &rules->units) || !find_margins(task, design, rules) ||
        !read_start(task, design, arguments, rules))
        return false;
    const size_t coefficients = starting_columns(rules) + design->intercept;
    if (!rules->removes || coefficients <= problem->rows) return true;
    return fail(
        task,
        "the starting model has %zu coefficients for %zu rows, so the data cannot say which "
        "to remove; use direction=\"forward\", or a smaller start",
        coefficients, problem->rows);
}

static bool configure(Task *task, const Problem *problem, const Options *options, Method *method) {
    Settings *settings = NEW(task, Settings, 1);
    if (!settings || !read_rules(task, problem, options->arguments, &settings->rules)) return false;
    const StepRules *rules = &settings->rules;
    settings->limits = reachable_sizes(rules);
    settings->trace = argument(options->arguments, "trace")->number != 0;
    if (method->tuning.by == BY_DEFAULT) method->tuning.by = BY_AIC;
    const bool binomial = problem->family == FAMILY_BINOMIAL;
    method->fitter = binomial ? &logistic_steps_fitter : &linear_steps_fitter;
    method->settings = settings;
    method->most_columns = most_columns(&rules->units, &method->tuning, settings->limits);
    const char *moves = !rules->removes ? "adding"
                        : rules->adds   ? "adding or removing"
                                        : "removing";
    method->objective =
        text_format(task, "minimises %s, %s one %s at a time", binomial ? "deviance" : "RSS", moves,
                    rules->units.are_terms ? "term" : "column");
    return !failed(task);
}

const Learner stepwise_learner = {
    .name = "stepwise",
    .title = "Stepwise selection",
    .options = "direction: 'forward'|'backward'|'both' = 'forward', "
               "start: strings|formula?, "
               "force: strings?, trace: boolean = false, unit: 'term'|'column' = 'term'",
    .tuning = {{.name = "size", .whole = true}},
    .accepts = ACCEPTS_GAUSSIAN | ACCEPTS_BINOMIAL,
    .configure = configure,
};
