/* bias_variance(): the user's procedure, fitted again and again to simulated responses. */
#include "resample/bias_variance.h"

#include "base/draws.h"
#include "base/progress.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/procedure.h"
#include "bind/reference.h"
#include "bind/truth.h"
#include "resample/prediction.h"

typedef struct Study {
    const Reference *function, *values; /* the second is a list */
    const Column *labels;               /* of the values */
    double sigma;
    bool exact, random_x;
    World first, at; /* the first training points, and those where the fits are judged */
    Tally *tallies;  /* for each value */
} Study;

typedef struct Trial {
    const Study *study;
    const Frame *train;
    const double *y;
    size_t value;
} Trial;

/* By the model or function on top of the stack. */
static double *predict_points(lua_State *L, Task *task, const Frame *x) {
    const Model *model = to_object(L, -1, &model_class);
    Prediction prediction = {0};
    if (model) {
        model_predict(task, model, &(NewData){.frame = x}, INTERVAL_NONE, 0, &prediction);
    } else {
        const Reference *function = reference_new(task, L, -1);
        prediction.fit = dense_new(task, x->rows, 1);
        if (!failed(task)) predict_by_function(task, function, x, prediction.fit);
    }
    if (prediction.fit.columns != 1) fail(task, "the function's model must have one response");
    for (size_t i = 0; !failed(task) && i < x->rows; i++)
        if (!isfinite(prediction.fit.data[i]))
            fail(task, "the prediction at point %zu is missing or infinite", i + 1);
    return failed(task) ? NULL : prediction.fit.data;
}

static bool find_outcome(lua_State *L, Task *task, const Trial *trial, Outcome *outcome) {
    const Study *study = trial->study;
    const size_t n = trial->train->rows;
    const double *fitted = predict_points(L, task, trial->train);
    if (!fitted) return false;
    const bool same_points = study->tallies[trial->value].train_at;
    *outcome = (Outcome){same_points ? fitted : predict_points(L, task, study->at.x),
                         study->exact ? NEW(task, double, study->at.x->rows) : NULL,
                         NEW(task, double, n), n, NAN};
    if (failed(task)) return false;
    for (size_t i = 0; i < n; i++) outcome->train[i] = pow(trial->y[i] - fitted[i], 2);
    const Model *model = to_object(L, -1, &model_class);
    if (model) outcome->df = model->choice.best.path->df[model->choice.best.index];
    if (!study->exact) return true;
    if (!model) return fail(task, "exact=true needs the function to return a model");
    return add_exact_noise(task, model, trial->train, trial->y, study->at.x,
                           study->sigma * study->sigma, outcome);
}

static bool try_value(lua_State *L, Task *task, void *context) {
    const Trial *trial = context;
    push_reference(L, trial->study->values);
    push_reference(L, trial->study->function);
    if (!push_frame(L, frame_snapshot(task, trial->train))) return false;
    lua_rawgeti(L, 1, (lua_Integer)trial->value + 1);
    lua_call(L, 2, 1);
    if (!to_object(L, -1, &model_class) && !lua_isfunction(L, -1))
        return fail(task, "the function must return a model, or a function that predicts, not %s",
                    describe_value(task, L, -1));
    Outcome outcome;
    if (!find_outcome(L, task, trial, &outcome)) return false;
    add_outcome(&trial->study->tallies[trial->value], &outcome);
    return true;
}

/* Every value is fitted to the same responses, so the differences between them are not noise. */
static bool run_repetition(Task *task, const Study *study, const World *world) {
    const size_t n = world->x->rows;
    double *y = NEW_ZEROS(task, double, n);
    if (!y) return false;
    if (!study->exact) random_normals(main_stream(), y, n);
    for (size_t i = 0; i < n; i++) y[i] = world->truth[i] + study->sigma * y[i];
    Frame *train = frame_snapshot(task, world->x);
    Column *response = column_of_numbers(task, y, n);
    if (failed(task) || !frame_set(task, train, "y", response)) return false;
    for (Trial trial = {study, train, y, 0};
         trial.value < study->labels->length && keep_going(task); trial.value++) {
        const Arena mark = task_mark(task);
        if (call_back(task, try_value, &trial)) task_rewind(task, mark);
    }
    return !failed(task);
}

static bool draw_world(Call *call, const World *like, World *world) {
    lua_State *L = call->L;
    lua_pushvalue(L, arg_slot(call, "x"));
    if (lua_isfunction(L, -1)) lua_call(L, 0, 1);
    const bool ok = read_world(call, lua_gettop(L), "x", like, world);
    lua_pop(L, 1);
    return ok;
}

/* Only the first repetition may warn, or each warning would come hundreds of times. */
static bool run_repetitions(Call *call, const Study *study) {
    Task *task = call->task;
    const size_t count = study->exact && !study->random_x ? 1 : arg_count(call, "reps");
    const bool was_quiet = task->quiet;
    for (size_t i = 0; i < count; i++) {
        const Arena mark = task_mark(task);
        World world = study->first;
        task->quiet = was_quiet || i > 0;
        const bool ok = (i == 0 || !study->random_x || draw_world(call, &study->first, &world)) &&
                        run_repetition(task, study, &world);
        task->quiet = was_quiet;
        if (!ok) return i > 0 && fail_within(task, "in repetition %zu", i + 1);
        task_rewind(task, mark);
        progress_report(task, "bias_variance", (double)(i + 1) / (double)count);
    }
    return true;
}

/* Without `values` there is one, which the function gets as nil. */
static bool read_values(Call *call, Study *study) {
    lua_State *L = call->L;
    if (!arg_given(call, "values")) {
        lua_newtable(L);
        study->labels = column_of_numbers(call->task, &(double){1}, 1);
    } else if (push_value_list(call) > 0) {
        study->labels = value_labels(call, lua_gettop(L));
    }
    if (!study->labels) return fail(call->task, "'values' must list at least one value");
    return (study->values = reference_new(call->task, L, -1));
}

static bool start_study(Call *call, Study *study) {
    Task *task = call->task;
    *study = (Study){reference_new(task, call->L, arg_slot(call, "fn")),
                     .sigma = arg_number(call, "sigma"), .exact = arg_boolean(call, "exact"),
                     .random_x = arg_is(call, "x", "function")};
    if (!(study->sigma >= 0 && isfinite(study->sigma * study->sigma)))
        return fail(task, "'sigma' must be finite and not negative, not %g", study->sigma);
    if (arg_count(call, "reps") < 2) return fail(task, "'reps' must be at least 2");
    if (!read_values(call, study) || !draw_world(call, NULL, &study->first)) return false;
    study->at = study->first;
    const bool has_at = arg_given(call, "at");
    if (has_at && !read_world(call, arg_slot(call, "at"), "at", &study->first, &study->at))
        return false;
    study->tallies = NEW(task, Tally, study->labels->length);
    for (size_t k = 0; !failed(task) && k < study->labels->length; k++)
        start_tally(task, study->at.x->rows, !has_at && !study->random_x, &study->tallies[k]);
    return !failed(task);
}

static Frame *finish_with_parts(Task *task, FrameBuilder *builder, Dense parts) {
    for (Part part = 0; part < PART_COUNT; part++)
        add_numbers(task, builder, PART_NAMES[part], dense_column(parts, part));
    return builder_finish(task, builder);
}

/* A row for each value and point. */
static Frame *pointwise_frame(Task *task, const Study *study, Dense parts) {
    const Frame *at = study->at.x;
    uint32_t *value = NEW(task, uint32_t, parts.rows), *point = NEW(task, uint32_t, parts.rows);
    double *truth = NEW(task, double, parts.rows), *mean = NEW(task, double, parts.rows);
    if (failed(task)) return NULL;
    for (size_t i = 0; i < parts.rows; i++) {
        value[i] = (uint32_t)(i / at->rows);
        point[i] = (uint32_t)(i % at->rows);
        truth[i] = study->at.truth[point[i]];
        mean[i] = study->tallies[value[i]].mean[point[i]];
    }
    FrameBuilder builder = {.rows = parts.rows};
    builder_add(task, &builder, "value", column_rows(task, study->labels, value, parts.rows));
    for (size_t j = 0; j < at->count; j++)
        builder_add(task, &builder, at->names->items[j],
                    column_rows(task, at->columns[j], point, parts.rows));
    add_numbers(task, &builder, "truth", truth);
    add_numbers(task, &builder, "mean", mean);
    return finish_with_parts(task, &builder, parts);
}

static int bias_variance(Call *call) {
    Task *task = call->task;
    Study study;
    if (!start_study(call, &study) || !run_repetitions(call, &study)) return 0;
    const size_t values = study.labels->length, points = study.at.x->rows;
    const Dense averaged = dense_new(task, values, PART_COUNT),
                pointwise = dense_new(task, values * points, PART_COUNT);
    if (failed(task)) return 0;
    for (size_t k = 0; k < values; k++)
        decompose_risk(&study.tallies[k], study.at.truth, study.sigma * study.sigma,
                       dense_block(pointwise, k * points, 0, points, PART_COUNT),
                       dense_block(averaged, k, 0, 1, PART_COUNT));
    FrameBuilder builder = {.rows = values};
    builder_add(task, &builder, "value", study.labels);
    if (!push_frame(call->L, finish_with_parts(task, &builder, averaged))) return 0;
    return 1 + push_frame(call->L, pointwise_frame(task, &study, pointwise));
}

void open_bias_variance(lua_State *L) {
    static const Function functions[] = {
        {"bias_variance",
         "fn: function, *, truth: function, x: frame|function|numbers, sigma: number, "
         "values: table|vector?, reps: count = 500, at: frame|numbers?, exact: boolean = false",
         bias_variance},
        {0}};
    define_functions(L, functions);
}
