#include "bind/assess.h"

#include "bind/builtin.h"
#include "bind/library.h"

#define MEASURE(name)                                                                              \
    { #name, offsetof(Assessment, name) }
const Measure measures[MEASURE_COUNT] = {
    MEASURE(n),        MEASURE(df),      MEASURE(train),       MEASURE(cp),
    MEASURE(aic),      MEASURE(bic),     MEASURE(gcv),         MEASURE(press),
    MEASURE(loocv),    MEASURE(cv),      MEASURE(cv_se),       MEASURE(boot),
    MEASURE(boot_loo), MEASURE(boot632), MEASURE(boot632plus), MEASURE(boot_optimism),
    MEASURE(test),     MEASURE(test_se), MEASURE(auc)};

double measure_at(const Assessment *assessment, size_t index) {
    return *(const double *)((const char *)assessment + measures[index].offset);
}

/* The test rows have weights if the model's came from a column that they have too. */
static const double *test_weights(Task *task, const Model *model, const Frame *test) {
    const Column *column = model->weights_name ? frame_find(test, model->weights_name) : NULL;
    for (size_t i = 0; column && i < column->length && !failed(task); i++)
        if (column->kind == COLUMN_FACTOR || column->values[i] < 0 || isinf(column->values[i]))
            fail(task, "in the test data: the weights '%s' must be finite numbers, not negative",
                 model->weights_name);
    return column ? column->values : NULL;
}

bool read_assess_options(Call *call, const Model *model, Grouping grouping,
                         AssessOptions *options) {
    *options = (AssessOptions){
        .cross_validates = !arg_is(call, "cv", "boolean") || arg_boolean(call, "cv"),
        .repeats = arg_count(call, "repeats"),
        .resamples = arg_count(call, "boot"),
        .grouping = grouping,
        .sigma2 = read_sigma2(call),
        .cp_variance = NAN,
        .retune = arg_boolean(call, "retune"),
    };
    NewData *test = arg_new_data(call, "test", model);
    if (test) test->with_response = true;
    options->test = test;
    if (test && test->frame) options->test_weights = test_weights(call->task, model, test->frame);
    if (failed(call->task) || !read_loss(call, model, &options->loss) ||
        !read_folds(call, model, options->grouping, &options->folds))
        return false;
    if (options->repeats == 0) return fail(call->task, "'repeats' must be at least 1");
    if (options->repeats > 1 && (options->folds.fold_of || options->folds.count == 0))
        return fail(call->task,
                    "'repeats' needs random folds, as these would be the same each time");
    /* One row cannot be cross-validated, which is only an error if that was asked for. */
    if (!arg_given(call, "cv") && options->folds.count < 2) options->cross_validates = false;
    return true;
}

static void set_count(lua_State *L, const char *name, size_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    lua_setfield(L, -2, name);
}

static void set_flag(lua_State *L, const char *name, bool flag) {
    lua_pushboolean(L, flag);
    lua_setfield(L, -2, name);
}

/* What the printed table says about how the numbers were made. */
static void push_details(Call *call, const AssessOptions *options, const Assessment *assessment) {
    lua_State *L = call->L;
    lua_createtable(L, 0, 16);
    lua_pushvalue(L, arg_slot(call, "fit"));
    lua_setfield(L, -2, "fit");
    lua_pushstring(L, loss_name(options->loss.kind));
    lua_setfield(L, -2, "loss");
    set_count(L, "folds", assessment->folds);
    set_count(L, "repeats", options->repeats);
    set_count(L, "resamples", options->resamples);
    set_count(L, "refits", assessment->refits);
    set_count(L, "left_out", assessment->left_out);
    set_count(L, "separated", assessment->separated);
    set_count(L, "never_left_out", assessment->never_left_out);
    set_count(L, "test_rows", assessment->test_rows);
    set_count(L, "test_dropped", assessment->test_dropped);
    const Problem *problem = ((const Model *)arg_object(call, "fit"))->recipe.problem;
    set_flag(L, "grouped", options->grouping.groups || problem->groups);
    set_flag(L, "stratified", options->grouping.strata || problem->strata);
    set_flag(L, "test_weighted", options->test_weights);
    set_flag(L, "retune", options->retune);
}

static int assess_model(Call *call) {
    lua_State *L = call->L;
    const Model *model = arg_object(call, "fit");
    AssessOptions options;
    Assessment assessment;
    if (!read_assess_options(call, model, arg_grouping(call, model), &options)) return 0;
    /* The user's functions may draw numbers, which must not change the resamples. */
    Random random = *main_stream();
    if (!assess(call->task, model, &options, &random, &assessment)) return 0;
    *main_stream() = random;

    push_builtin_field(L, "assessment", "new");
    lua_createtable(L, 0, 24);
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        const double value = measure_at(&assessment, i);
        if (isnan(value)) continue;
        if (measures[i].offset <= offsetof(Assessment, df))
            push_number(L, value);
        else
            lua_pushnumber(L, value);
        lua_setfield(L, -2, measures[i].name);
    }
    if (assessment.predictions.data && push_by_data_row(call, model, assessment.predictions))
        lua_setfield(L, -2, "predictions");
    push_details(call, &options, &assessment);
    lua_call(L, 2, 1);
    return 1;
}

void open_assessment(lua_State *L) {
    static const Function functions[] = {{"assess", "fit: model, *, " ASSESS_OPTIONS, assess_model},
                                         {0}};
    define_functions(L, functions);
}
