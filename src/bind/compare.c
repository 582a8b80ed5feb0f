/* compare(). */
#include "resample/compare.h"

#include <string.h>

#include "bind/arguments.h"
#include "bind/assess.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/written_order.h"
#include "frame/levels.h"

typedef struct Comparison {
    size_t count;
    const Model **models;
    const char **labels;
    Assessment *assessments;
} Comparison;

/* The method's name; where that is shared, the formula; and where that is too, a number. */
static void label_models(Task *task, const Comparison *comparison, size_t count) {
    const char **first = NEW_COPY(task, const char *, comparison->labels, count);
    for (int round = 0; round < 3; round++) {
        for (size_t m = 0; !failed(task) && m < count; m++) {
            bool shared = round == 0;
            for (size_t other = 0; round && other < count; other++)
                shared |= other != m && strcmp(first[m], first[other]) == 0;
            const Model *model = comparison->models[m];
            const char *name = model->recipe.method.learner->name;
            const char *formula = round == 1 ? terms_text(task, model->recipe.frame->terms) : NULL;
            if (!shared) continue;
            comparison->labels[m] = round == 0 ? name
                                    : formula && strlen(formula) < 36
                                        ? text_format(task, "%s(%s)", name, formula)
                                        : text_format(task, "%s %zu", name, m + 1);
        }
        if (!failed(task)) memcpy(first, comparison->labels, count * sizeof *first);
    }
}

static bool add_model(Call *call, Comparison *comparison, int slot, const char *label) {
    const Model *model = to_object(call->L, slot, &model_class);
    if (!model && label) return refuse_option(call, label);
    if (!model)
        return fail(call->task, "model %zu must be a model, not %s", comparison->count + 1,
                    describe_value(call->task, call->L, slot));
    comparison->labels[comparison->count] = label;
    comparison->models[comparison->count++] = model;
    return hold(call->task, model) && model_candidate(call->task, model).path;
}

/* Models come one by one, in one list, or by name. */
static bool gather_models(Call *call, Comparison *comparison) {
    lua_State *L = call->L;
    const Names *named = other_names(call), *names = arg_object(call, "names");
    const bool listed = call->rest_count == 1 && lua_istable(L, call->rest_slot);
    const size_t unnamed = listed ? lua_rawlen(L, call->rest_slot) : (size_t)call->rest_count;
    const size_t count = unnamed + (named ? named->count : 0);
    *comparison =
        (Comparison){0, NEW(call->task, const Model *, count), NEW(call->task, const char *, count),
                     NEW(call->task, Assessment, count)};
    for (size_t m = 0; m < count && !failed(call->task); m++, lua_pop(L, 1)) {
        if (m >= unnamed)
            lua_getfield(L, call->named_slot, named->items[m - unnamed]);
        else if (listed)
            lua_rawgeti(L, call->rest_slot, (lua_Integer)m + 1);
        else
            lua_pushvalue(L, call->rest_slot + (int)m);
        add_model(call, comparison, lua_gettop(L), m < unnamed ? NULL : named->items[m - unnamed]);
    }
    if (count == 0) fail(call->task, "there are no models to compare");
    if (names && names->count != count)
        fail(call->task, "'names' has %zu names for %zu models", names->count, count);
    if (failed(call->task)) return false;
    if (names) comparison->labels = names->items;
    if (!names) label_models(call->task, comparison, unnamed);
    return !failed(call->task);
}

static bool any_is_binomial(const Comparison *comparison) {
    for (size_t m = 0; m < comparison->count; m++)
        if (comparison->models[m]->coding.family == FAMILY_BINOMIAL) return true;
    return false;
}

/* Beside a binomial model, one that fits 0 and 1 as numbers takes the same default loss. It gets no
 * AIC or BIC, as a density is not on the scale of a probability. */
static bool assess_one(Call *call, const Comparison *comparison, size_t m, Random *random) {
    const Model *model = comparison->models[m];
    const bool among_binomial =
        model->coding.family != FAMILY_BINOMIAL && any_is_binomial(comparison);
    Grouping grouping = arg_grouping(call, model);
    AssessOptions options;
    if (!share_grouping(call->task, comparison->models, comparison->count, model, &grouping) ||
        !read_assess_options(call, model, grouping, &options))
        return false;
    if (among_binomial && !arg_given(call, "loss")) options.loss.kind = LOSS_LOG;
    if (isnan(options.sigma2))
        options.cp_variance = largest_model_variance(comparison->models, comparison->count);
    Assessment *result = &comparison->assessments[m];
    if (!assess(call->task, model, &options, random, result))
        return fail_within(call->task, "for '%s'", comparison->labels[m]);
    if (among_binomial) result->aic = result->bic = NAN;
    return true;
}

static bool assess_all(Call *call, const Comparison *comparison) {
    Task *task = call->task;
    const Random start = *main_stream();
    size_t most_rows = 0;
    for (size_t m = 0; m < comparison->count; m++)
        most_rows = max_size(most_rows, comparison->models[m]->sample.distinct);
    const size_t rows = put_on_shared_rows(task, comparison->models, comparison->count, &start);
    if (rows == 0) return false;
    if (rows < most_rows)
        warning(
            task,
            "the models dropped different rows, so they were refitted on the %zu that they share",
            rows);
    Random random = start;
    for (size_t m = 0; m < comparison->count; m++) {
        random = start;
        if (!assess_one(call, comparison, m, &random)) return false;
    }
    *main_stream() = random;
    return true;
}

static void add_differences(Task *task, const Comparison *comparison, FrameBuilder *builder) {
    const Assessment *all = comparison->assessments, *best = all;
    for (size_t m = 0; m < comparison->count; m++)
        if (all[m].cv < best->cv) best = &all[m];
    const Dense columns = dense_new(task, comparison->count, 2);
    for (size_t m = 0; columns.data && m < comparison->count; m++) {
        const Estimate difference = paired_difference(task, &all[m], best);
        AT(columns, m, 0) = difference.mean;
        AT(columns, m, 1) = difference.error;
    }
    if (add_numbers(task, builder, "cv_diff", columns.data))
        add_numbers(task, builder, "cv_diff_se", dense_column(columns, 1));
}

/* Those of the measures that are criteria, or else the others, if they apply to any model. */
static void add_measures(Task *task, const Comparison *comparison, bool criteria,
                         FrameBuilder *builder) {
    double *values = NEW(task, double, comparison->count);
    bool is_criterion = false;
    for (size_t i = 0; values && i < MEASURE_COUNT; i++) {
        if (measures[i].offset == offsetof(Assessment, cp)) is_criterion = true;
        if (measures[i].offset == offsetof(Assessment, cv)) is_criterion = false;
        bool applies = false;
        for (size_t m = 0; is_criterion == criteria && m < comparison->count; m++)
            applies |= !isnan(values[m] = measure_at(&comparison->assessments[m], i));
        if (applies) add_numbers(task, builder, measures[i].name, values);
        if (applies && measures[i].offset == offsetof(Assessment, cv_se))
            add_differences(task, comparison, builder);
    }
}

static int compare(Call *call) {
    Task *task = call->task;
    Comparison comparison;
    if (!gather_models(call, &comparison) || !assess_all(call, &comparison)) return 0;
    FrameBuilder builder = {.rows = comparison.count};
    const Column *labels = column_of_text(task, comparison.labels, comparison.count);
    if (failed(task) || !builder_add(task, &builder, "model", labels)) return 0;
    /* The honest estimates come first, as a wide frame wraps. */
    add_measures(task, &comparison, false, &builder);
    add_measures(task, &comparison, true, &builder);
    return push_frame(call->L, builder_finish(task, &builder));
}

void open_comparison(lua_State *L) {
    static const Function functions[] = {
        {"compare", "..., names: strings?, " ASSESS_OPTIONS ", **", compare}, {0}};
    define_functions(L, functions);
}
