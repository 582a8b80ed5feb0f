/* bootstrap(): standard errors and percentile intervals, for coefficients or any statistic. */
#include <string.h>

#include "base/progress.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/model_data.h"
#include "bind/procedure.h"
#include "bind/reference.h"
#include "bind/written_order.h"
#include "expr/summaries.h"
#include "frame/levels.h"
#include "resample/inference.h"
#include "resample/refit.h"

typedef struct Replicates {
    const Names *names;
    const double *estimates;
    Matrix *values; /* a row for each resample */
} Replicates;

static bool start_replicates(Call *call, Replicates *replicates) {
    if (failed(call->task)) return false;
    if (arg_count(call, "times") < 2) return fail(call->task, "'times' must be at least 2");
    replicates->values = matrix_new(call->task, arg_count(call, "times"), replicates->names->count);
    if (replicates->values) replicates->values->column_names = retain(replicates->names);
    return replicates->values;
}

/* With several responses, "y1:age". */
static const Names *term_names(Task *task, const Problem *problem) {
    const Names *terms = coefficient_names(task, problem);
    if (!terms || problem->responses == 1) return terms;
    const size_t count = terms->count * problem->responses;
    const char **items = NEW(task, const char *, count);
    for (size_t i = 0; i < count && !failed(task); i++)
        items[i] =
            text_format(task, "%s:%s", variable_name(problem, problem->columns + i / terms->count),
                        terms->items[i % terms->count]);
    return failed(task) ? NULL : names_new(task, items, count);
}

static const double *coefficients_of(Task *task, Candidate best) {
    const Dense values = reported_coefficients(task, best.path, (Range){best.index, 1}, false);
    return values.data ? dense_copy(task, values).data : NULL;
}

/* A column that is left out counts as 0. A procedure's models may differ in their terms, so those
 * are matched by name. */
static bool keep_replicate(Task *task, Candidate best, const Resamples *block, size_t item,
                           void *context) {
    const Replicates *replicates = context;
    const bool by_name = fitter_of(best.path) == &procedure_fitter;
    while (procedure_model(best)) best = procedure_model(best)->choice.best;
    const double *values = coefficients_of(task, best);
    const Names *names = by_name ? term_names(task, best.path->sample->problem) : NULL;
    for (size_t j = 0; !failed(task) && j < replicates->names->count; j++) {
        const size_t place = by_name ? names_find(names, replicates->names->items[j]) : j;
        AT(matrix_view(replicates->values), block->first + item, j) =
            place == NOT_FOUND || isnan(values[place]) ? 0 : values[place];
    }
    return !failed(task);
}

static void add_terms(Task *task, const Names **terms, const Problem *problem) {
    const Names *more = term_names(task, problem);
    const char **items = more ? NEW(task, const char *, (*terms)->count + more->count) : NULL;
    if (!items) return;
    size_t count = (*terms)->count;
    memcpy(items, (*terms)->items, count * sizeof *items);
    for (size_t j = 0; j < more->count; j++)
        if (names_find(*terms, more->items[j]) == NOT_FOUND) items[count++] = more->items[j];
    *terms = names_new(task, items, count);
}

/* In a resample, a procedure may choose terms that it did not choose on all the data: any in its
 * formula, or in the model for another value. They follow the others, with an estimate of 0. */
static bool add_rival_terms(Task *task, const Path *path, Replicates *replicates) {
    const Names *terms = replicates->names;
    add_terms(task, &terms, path->sample->problem);
    for (size_t k = 0; k < path->count && !failed(task); k++) {
        const Model *rival = procedure_model((Candidate){path, k});
        if (rival) add_terms(task, &terms, model_problem(rival));
    }
    double *estimates = failed(task) ? NULL : NEW_ZEROS(task, double, terms->count);
    if (!estimates) return false;
    memcpy(estimates, replicates->estimates, replicates->names->count * sizeof *estimates);
    *replicates = (Replicates){terms, estimates};
    return true;
}

/* Keeps the `own` first terms, and the rivals that some resample chose. */
static bool drop_unchosen_rivals(Task *task, size_t own, Replicates *replicates) {
    const Dense all = matrix_view(replicates->values);
    const char **items = NEW(task, const char *, all.columns);
    size_t count = 0;
    for (size_t j = 0; items && j < all.columns; j++) {
        bool chosen = j < own;
        for (size_t i = 0; !chosen && i < all.rows; i++) chosen = AT(all, i, j) != 0;
        if (!chosen) continue;
        memmove(dense_column(all, count), dense_column(all, j), all.rows * sizeof *all.data);
        items[count++] = replicates->names->items[j];
    }
    if (failed(task) || count == all.columns) return !failed(task);
    replicates->names = names_new(task, items, count);
    replicates->values = matrix_from(task, dense_block(all, 0, 0, all.rows, count));
    if (replicates->values) replicates->values->column_names = retain(replicates->names);
    return !failed(task);
}

static bool bootstrap_model(Call *call, Random *random, Replicates *replicates) {
    Task *task = call->task;
    const Model *model = arg_object(call, "x");
    Candidate best = model_candidate(task, model);
    if (arg_given(call, "fn"))
        fail(task, "a function goes with data, as in bootstrap(data, 1000, fn)");
    if (failed(task)) return false;
    /* A coefficient means the same in every resample only if knots and bases stay as they are. */
    Recipe recipe = model->recipe;
    recipe.learned_from = NULL;
    Refitter refitter = {&recipe, best.path->status, *random, columns_left_out(best)};
    while (procedure_model(best)) best = procedure_model(best)->choice.best;
    replicates->estimates = coefficients_of(task, best);
    replicates->names = term_names(task, best.path->sample->problem);
    if (failed(task)) return false;
    const size_t own = replicates->names->count;
    if (procedure_model(model->choice.best)) add_rival_terms(task, model->choice.path, replicates);

    Sample sample = model->sample;
    Units units;
    const Bootstrap plan = {
        .count = arg_count(call, "times"), .use = keep_replicate, .context = replicates};
    if (!start_replicates(call, replicates) || !regroup(task, &sample, arg_grouping(call, model)) ||
        failed(task) || !find_units(task, &sample, &units) ||
        !run_bootstrap(task, &refitter, &units, random, &plan))
        return false;
    if (refitter.left_out)
        warning(task, "a column was constant or aliased, and counts as 0, in %zu of the resamples",
                (size_t)refitter.left_out);
    if (refitter.separated)
        warning(task, "the classes were separated in %zu of the resamples",
                (size_t)refitter.separated);
    return drop_unchosen_rivals(task, own, replicates);
}

/* The user's statistic, computed on resamples of a frame or a vector. */
typedef struct Statistic {
    Call *call;
    const Frame *data;
    const Frame *sample;
    const Column *result; /* with its names, if it has any */
    const struct Reference *function;
} Statistic;

static const Column *named_numbers(Task *task, lua_State *L, const Names *names) {
    Column *column = column_new(task, COLUMN_NUMBER, names->count);
    for (size_t j = 0; column && j < names->count; j++, lua_pop(L, 1)) {
        if (lua_getfield(L, -1, names->items[j]) != LUA_TNUMBER) return NULL;
        column->values[j] = lua_tonumber(L, -1);
    }
    if (column) column->names = retain(names);
    return column;
}

static bool call_statistic(lua_State *L, Task *task, void *context) {
    Statistic *statistic = context;
    push_reference(L, statistic->function);
    const Frame *own = frame_snapshot(task, statistic->sample);
    if (!own) return false;
    arg_is(statistic->call, "x", "frame") ? push_frame(L, own) : push_vector(L, own->columns[0]);
    lua_call(L, 1, 1);
    const Names *names = lua_istable(L, -1) ? written_names(task, L, -1) : NULL;
    const Column *result =
        names && names->count ? named_numbers(task, L, names) : to_column(task, L, -1);
    if (!result || result->kind == COLUMN_FACTOR || result->length == 0)
        return fail(task, "the function must return a number or numbers, not %s",
                    result ? "text or none" : describe_value(task, L, -1));
    return (statistic->result = column_snapshot(task, result));
}

static const Names *statistic_names(Task *task, const Column *result) {
    if (result->names) return result->names;
    const char **items = NEW(task, const char *, result->length);
    for (size_t j = 0; j < result->length && !failed(task); j++)
        items[j] = result->length == 1 ? "value" : text_format(task, "value%zu", j + 1);
    return failed(task) ? NULL : names_new(task, items, result->length);
}

static bool store_statistic(Task *task, const Column *result, const Replicates *replicates,
                            size_t row) {
    const Names *names = replicates->names;
    if (!result->names && result->length != names->count)
        return fail(task, "the function returned %zu numbers, but %zu for the data", result->length,
                    names->count);
    for (size_t j = 0; j < names->count; j++) {
        const bool in_place =
            !result->names ||
            (j < result->length && strcmp(result->names->items[j], names->items[j]) == 0);
        const size_t place = in_place ? j : names_find(result->names, names->items[j]);
        AT(matrix_view(replicates->values), row, j) =
            place == NOT_FOUND ? NAN : result->values[place];
    }
    return true;
}

static bool replicate_statistic(Statistic *statistic, const Units *units, Random *random,
                                const Replicates *replicates) {
    Task *task = statistic->call->task;
    const Problem *problem = units->sample->problem;
    const Random origin = *random;
    const bool was_quiet = task->quiet;
    Count *counts = NEW(task, Count, problem->rows);
    const Arena mark = task_mark(task);
    for (size_t b = 0; b < replicates->values->rows && keep_going(task) &&
                       draw_resample(task, random, units, counts);
         b++) {
        progress_report(task, "bootstrap", (double)b / (double)replicates->values->rows);
        const Sample sample = sample_of(problem, counts);
        random_branch(main_stream(), &origin, b);
        task->quiet = true;
        if (!(statistic->sample = frame_of_sample(task, statistic->data, NULL, &sample)) ||
            !call_back(task, call_statistic, statistic) ||
            !store_statistic(task, statistic->result, replicates, b))
            fail_within(task, "in resample %zu", b + 1);
        task->quiet = was_quiet;
        task_rewind(task, mark);
    }
    return !failed(task);
}

static bool bootstrap_data(Call *call, Random *random, Replicates *replicates) {
    Task *task = call->task;
    if (!arg_given(call, "fn"))
        return fail(task, "data need a function, as in bootstrap(data, 1000, fn)");
    const Frame *data = arg_is(call, "x", "frame") ? frame_snapshot(task, arg_object(call, "x"))
                                                   : one_column(task, "x", arg_object(call, "x"));
    if (!data || data->rows == 0) return fail(task, "the data have no rows");
    const Model holder = {
        .data = data, .recipe.frame = &(ModelFrame){.variables = data, .data_rows = data->rows}};
    const Grouping grouping = arg_grouping(call, &holder);
    const Problem problem = {
        .rows = data->rows, .groups = grouping.groups, .strata = grouping.strata};
    Count *once = NEW(task, Count, data->rows);
    Statistic statistic = {call, data, data,
                           .function = reference_new(task, call->L, arg_slot(call, "fn"))};
    if (failed(task) || !call_back(task, call_statistic, &statistic)) return false;
    const Sample sample = sample_of(&problem, memset(once, 1, data->rows));
    replicates->estimates = statistic.result->values;
    replicates->names = statistic_names(task, statistic.result);
    Units units;
    return start_replicates(call, replicates) && find_units(task, &sample, &units) &&
           replicate_statistic(&statistic, &units, random, replicates);
}

static Frame *summarise(Task *task, const Replicates *replicates, double level) {
    static const char *const names[] = {"se", "lower", "upper", "selected"};
    const Dense values = matrix_view(replicates->values),
                table = dense_new(task, values.columns, COUNT_OF(names));
    for (size_t j = 0; j < values.columns && keep_going(task); j++) {
        const double *column = dense_column(values, j),
                     tails[] = {(1 - level) / 2, (1 + level) / 2};
        const size_t missing = count_missing(column, values.rows);
        if (missing)
            warning(task, "'%s' is missing in %zu of the resamples", replicates->names->items[j],
                    missing);
        double limits[2] = {NAN, NAN}, selected = 0;
        quantiles_of(task, column, values.rows, tails, 2, limits);
        for (size_t b = 0; b < values.rows; b++) selected += column[b] != 0 && !isnan(column[b]);
        const double row[] = {summarize_numbers(task, SUMMARY_SD, column, values.rows, true),
                              limits[0], limits[1], selected / (double)values.rows};
        for (size_t k = 0; k < table.columns; k++) AT(table, j, k) = row[k];
    }
    FrameBuilder builder = {.rows = values.columns};
    const Column *terms = column_of_text(task, replicates->names->items, values.columns);
    if (failed(task) || !builder_add(task, &builder, "term", terms)) return NULL;
    add_numbers(task, &builder, "estimate", replicates->estimates);
    for (size_t k = 0; k < table.columns; k++)
        add_numbers(task, &builder, names[k], dense_column(table, k));
    return builder_finish(task, &builder);
}

static int bootstrap(Call *call) {
    const double level = arg_level(call);
    Replicates replicates = {0};
    Random random = *main_stream();
    const bool ok =
        !failed(call->task) &&
        (arg_is(call, "x", "model") ? bootstrap_model : bootstrap_data)(call, &random, &replicates);
    *main_stream() = random;
    if (!ok || !push_frame(call->L, summarise(call->task, &replicates, level))) return 0;
    return 1 + push_matrix(call->L, replicates.values);
}

void open_bootstrap(lua_State *L) {
    static const Function functions[] = {{"bootstrap",
                                          "x: model|frame|vector, times: count = 1000, fn: "
                                          "function?, *, level: number = 0.95, " GROUPING_OPTIONS,
                                          bootstrap},
                                         {0}};
    define_functions(L, functions);
}
