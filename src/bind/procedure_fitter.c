/* Fitting a sample by calling the user's function, and predicting by what it returned. */
#include <string.h>

#include "base/progress.h"
#include "bind/messages.h"
#include "bind/procedure.h"
#include "bind/reference.h"
#include "formula/terms.h"
#include "linalg/blas.h"
#include "resample/compare.h"
#include "resample/prediction.h"
#include "resample/refit.h"
#include "resample/score.h"

/* Two ways of computing one response agree to this fraction. */
static const double SAME_RESPONSE = 1e-9;

/* The path's state: one for each candidate. */
typedef struct Result {
    const Reference *value;
    const Model *model; /* NULL if the value is a function */
} Result;

static const Result *result_of(Candidate candidate) {
    return (const Result *)candidate.path->state + candidate.index;
}

const Model *procedure_model(Candidate candidate) {
    return candidate.path && fitter_of(candidate.path) == &procedure_fitter
               ? result_of(candidate)->model
               : NULL;
}

int push_procedure_result(lua_State *L, Candidate candidate) {
    push_reference(L, result_of(candidate)->value);
    return 1;
}

static bool set_tag(Task *task, Frame *frame, Tag tag, const double *values, const uint32_t *rows) {
    Column *column = column_new(task, COLUMN_NUMBER, frame->rows);
    for (size_t i = 0; column && i < frame->rows; i++)
        column->values[i] = values ? values[rows[i]] : rows[i];
    release(frame->tags[tag]);
    return (frame->tags[tag] = retain(column));
}

Frame *frame_of_sample(Task *task, const Frame *frame, const uint32_t *kept, const Sample *sample) {
    const Problem *problem = sample->problem;
    const uint32_t *rows = repeated_rows(task, sample);
    uint32_t *in_frame = NEW(task, uint32_t, sample->size);
    if (failed(task)) return NULL;
    for (size_t i = 0; i < sample->size; i++) in_frame[i] = kept ? kept[rows[i]] : rows[i];
    Frame *result = frame_rows(task, frame, in_frame, sample->size);
    if (result) set_tag(task, result, TAG_ORIGIN, NULL, rows);
    if (result && problem->groups) set_tag(task, result, TAG_GROUP, problem->groups, rows);
    if (result && problem->strata) set_tag(task, result, TAG_STRATUM, problem->strata, rows);
    return failed(task) ? NULL : result;
}

typedef struct Training {
    const Path *path;
    const Frame *train;
    size_t candidate;
} Training;

/* Predicting and freeing go down through the models, on the C stack. */
static bool check_nesting(Task *task, const Model *model) {
    enum { MAX_DEPTH = 100 };
    for (size_t depth = 0; model; model = procedure_model(model->choice.best))
        if (++depth > MAX_DEPTH)
            return fail(task, "the function's model has models nested more than %d deep",
                        MAX_DEPTH);
    return true;
}

static bool call_function(lua_State *L, Task *task, void *context) {
    const Training *training = context;
    const Path *path = training->path;
    const Procedure *procedure = path->method->settings;
    const double place = path->values[training->candidate];
    if (!training->train) {
        push_reference(L, procedure->ready[(size_t)place]);
    } else {
        push_reference(L, procedure->function);
        if (!push_frame(L, frame_snapshot(task, training->train))) return false;
        lua_call(L, 1 + (procedure->values && push_tuning_value(L, procedure->model, place)), 1);
    }
    Result *result = (Result *)path->state + training->candidate;
    result->model = to_object(L, -1, &model_class);
    if (!result->model && !lua_isfunction(L, -1))
        return fail(task, "the function must return a model, or a function that predicts, not %s",
                    describe_value(task, L, -1));
    if (result->model && !model_candidate(task, result->model).path) return false;
    return check_nesting(task, result->model) && hold(task, result->model) &&
           (result->value = reference_new(task, L, -1));
}

typedef struct Predicting {
    const Reference *function;
    const Coding *coding;
    const Frame *frame;
    Dense out;
} Predicting;

static bool call_predictor(lua_State *L, Task *task, void *context) {
    const Predicting *job = context;
    push_reference(L, job->function);
    if (!push_frame(L, frame_snapshot(task, job->frame))) return false;
    lua_call(L, 1, 1);
    const Column *column = to_column(task, L, -1);
    if (!column || (column->kind == COLUMN_FACTOR && !job->coding->event_name))
        return fail(task, "the predictions must be numbers, not %s",
                    column ? "text" : describe_value(task, L, -1));
    const bool lone = lua_type(L, -1) == LUA_TNUMBER;
    if (!lone && column->length != job->out.rows)
        return fail(task, "there are %zu predictions for %zu rows", column->length, job->out.rows);
    for (size_t i = 0; i < job->out.rows; i++) {
        const char *class = column->kind == COLUMN_FACTOR ? column_text(column, i) : NULL;
        job->out.data[i] =
            class ? strcmp(class, job->coding->event_name) == 0 : column->values[lone ? 0 : i];
    }
    return true;
}

bool predict_by_function(Task *task, const Reference *function, const Frame *frame, Dense out) {
    return call_back(task, call_predictor, &(Predicting){function, &(Coding){0}, frame, out});
}

static bool events_differ(const Coding *a, const Coding *b) {
    return a->event_name && b->event_name && a->event != b->event &&
           strcmp(a->event_name, b->event_name) != 0;
}

static bool predict_by_model(Task *task, const Model *inner, const Coding *coding,
                             const Frame *frame, Dense out) {
    Prediction prediction;
    if (!model_predict(task, inner, &(NewData){.frame = frame}, INTERVAL_NONE, 0, &prediction))
        return inner->formula
                   ? false
                   : fail_within(task, "the function's model must predict from a frame, so fit it "
                                       "with a formula or name the columns of X");
    if (prediction.fit.columns != 1)
        return fail(task, "the function's model must have one response");
    const bool other_event = events_differ(&inner->coding, coding);
    for (size_t i = 0; i < out.rows; i++)
        out.data[i] = other_event ? 1 - prediction.fit.data[i] : prediction.fit.data[i];
    return true;
}

static bool predict_frame(Task *task, const Path *path, size_t candidate, const Frame *frame,
                          Dense out) {
    const Coding *coding = &((const Procedure *)path->method->settings)->model->coding;
    const Result *result = result_of((Candidate){path, candidate});
    if (result->model) return predict_by_model(task, result->model, coding, frame, out);
    return call_back(task, call_predictor, &(Predicting){result->value, coding, frame, out});
}

/* The design is always the problem's own: new data goes to predict_frame(). */
static bool predict(Task *task, const Path *path, Range candidates, const Design *design, Rows rows,
                    Dense out) {
    (void)design;
    const Model *model = ((const Procedure *)path->method->settings)->model;
    const Arena mark = task_mark(task);
    uint32_t *in_data = NEW(task, uint32_t, rows.count);
    for (size_t i = 0; in_data && i < rows.count; i++)
        in_data[i] = (uint32_t)data_row(model, row_at(rows, i));
    const bool whole = rows.count == model->data->rows;
    const Frame *frame = !in_data ? NULL
                         : whole  ? model->data
                                  : frame_rows(task, model->data, in_data, rows.count);
    for (size_t k = 0; frame && k < candidates.count; k++) {
        if (!predict_frame(task, path, candidates.first + k, frame,
                           dense_block(out, 0, k, rows.count, 1)))
            return false;
        for (size_t i = 0; i < rows.count; i++)
            if (!isfinite(AT(out, i, k)))
                return fail(task, "the function's prediction for row %zu is %s",
                            (size_t)in_data[i] + 1, isnan(AT(out, i, k)) ? "missing" : "infinite");
    }
    task_rewind(task, mark);
    return frame;
}

static void warn_unless_probabilities(Task *task, Dense fitted) {
    size_t outside = 0;
    for (size_t i = 0; i < fitted.rows; i++) outside += fitted.data[i] < 0 || fitted.data[i] > 1;
    if (outside)
        warning(task,
                "a binary response takes probabilities, but %zu of the %zu predictions are outside "
                "[0, 1]",
                outside, fitted.rows);
}

/* The df is that of the returned model, which knows nothing of any search that led to it. */
static bool measure_candidate(Task *task, Path *path, size_t candidate) {
    const Sample *sample = path->sample;
    const Model *inner = result_of((Candidate){path, candidate})->model;
    path->df[candidate] = inner ? inner->choice.best.path->df[inner->choice.best.index] : NAN;
    const Arena mark = task_mark(task);
    Rows rows;
    const double *weights;
    const Dense fitted = dense_new(task, sample->distinct, 1);
    if (!fitted.data || !sample_rows(task, sample, &rows, &weights) ||
        !predict(task, path, (Range){candidate, 1}, NULL, rows, fitted))
        return false;
    const bool binomial = sample->problem->family == FAMILY_BINOMIAL;
    if (binomial && path->purpose == PURPOSE_SHOW) warn_unless_probabilities(task, fitted);
    const Loss loss = {.kind = binomial ? LOSS_LOG : LOSS_SQUARED};
    if (!predictions_to_losses(task, &loss, sample->problem, rows, fitted)) return false;
    path->rss[candidate] = (binomial ? 2 : 1) * dot(weights, fitted.data, rows.count);
    task_rewind(task, mark);
    return true;
}

/* Such a model has seen the held-out rows, and would look as good as it does in training. */
static bool refuse_all_rows(Task *task, const Model *model, const Model *inner,
                            const Sample *sample) {
    const ModelFrame *frame = inner->recipe.frame;
    if (frame->data_rows != model->data->rows || sample->size >= model->sample.size ||
        !same_responses(task, model, inner))
        return !failed(task);
    return fail(task, "the function's model was fitted to all the data; fit it to the frame that "
                      "the function is given");
}

/* Predictions of log(y) would be scored against y. The training rows' y may differ, as when the
 * function trims outliers, so the model's response is worked out from the original data. */
static bool refuse_other_response(Task *task, const Model *model, const Model *inner) {
    const Problem *problem = model->recipe.problem;
    const Names *inputs = inner->formula ? inner->recipe.frame->terms->inputs : NULL;
    if (!inputs) return true;
    for (size_t i = 0; i < inputs->count; i++)
        if (!frame_find(model->data, inputs->items[i])) return true;
    const Arena mark = task_mark(task);
    const NewData data = {model->data, .with_response = true, .unseen_is_missing = true};
    const Design *design = design_for_new_data(task, inner->recipe.schema, data);
    const char *name = design ? design->response_names->items[0] : NULL;
    const double *y = design ? coded_response(task, &inner->coding, design->y[0], name) : NULL;
    const bool flipped = events_differ(&inner->coding, &model->coding);
    for (size_t i = 0; y && i < problem->rows; i++) {
        const double value = y[data_row(model, i)];
        const double own = flipped ? 1 - value : value, wanted = problem->y[0][i];
        if (model->sample.counts[i] && fabs(own - wanted) > SAME_RESPONSE * (1 + fabs(wanted)))
            return fail(task,
                        "the function's model predicts '%s', which is %g where the response '%s' "
                        "is %g; with learner(), return a function that converts its predictions",
                        name, own, variable_name(problem, problem->columns), wanted);
    }
    task_rewind(task, mark);
    return y;
}

/* Checks the model that the function returned, and passes on what happened to it. */
static bool review_candidate(Task *task, Path *path, size_t candidate, bool *separated,
                             size_t *left_out) {
    const Model *model = ((const Procedure *)path->method->settings)->model;
    const Model *inner = result_of((Candidate){path, candidate})->model;
    if (!inner) return true;
    const Candidate best = inner->choice.best;
    separated[candidate] = best.path->separated && best.path->separated[best.index];
    left_out[candidate] = columns_left_out(best);
    if (path->purpose != PURPOSE_SHOW) return refuse_all_rows(task, model, inner, path->sample);
    if (model->data->tags[TAG_ORIGIN]) return true;
    const bool interpolates = inner->coding.family == FAMILY_GAUSSIAN &&
                              (fitter_of(best.path)->can_interpolate ||
                               best.path->df[best.index] >= (double)inner->sample.size);
    return refuse_other_response(task, model, inner) &&
           (!interpolates || check_interpolating(task, &path->method->tuning));
}

static bool needs_measures(const Path *path) {
    const Tuning *tuning = &path->method->tuning;
    return path->purpose == PURPOSE_SHOW || (path->purpose == PURPOSE_CHOOSE && !tuning->fixed &&
                                             tuning->by != BY_CV && tuning->by != BY_LOOCV);
}

static bool procedure_fit(Task *task, Path *path, Grid grid) {
    const Procedure *procedure = path->method->settings;
    const Model *model = procedure->model;
    const bool whole = path->sample->counts == model->sample.counts;
    Training training = {path, NULL, 0};
    if (!(whole && procedure->ready)) {
        Frame *train = frame_of_sample(task, model->data, model->recipe.frame->kept, path->sample);
        if (train && path->purpose == PURPOSE_SHOW && !model->data->tags[TAG_ORIGIN]) {
            /* The full data are no resample. */
            release(train->tags[TAG_ORIGIN]);
            train->tags[TAG_ORIGIN] = NULL;
        }
        training.train = train;
    }
    if (failed(task) || !path_with_values(task, path, grid.count ? grid : procedure->places))
        return false;
    path->state = NEW_ZEROS(task, Result, path->count);
    bool *separated = NEW_ZEROS(task, bool, path->count);
    size_t *left_out = NEW_ZEROS(task, size_t, path->count);
    path->separated = separated;
    path->left_out = left_out;
    for (; training.candidate < path->count && keep_going(task); training.candidate++)
        if (call_back(task, call_function, &training) &&
            review_candidate(task, path, training.candidate, separated, left_out) &&
            needs_measures(path))
            measure_candidate(task, path, training.candidate);
    return !failed(task);
}

const Fitter procedure_fitter = {.on_main_thread = true,
                                 .by_candidate = true,
                                 .fit = procedure_fit,
                                 .predict = predict,
                                 .predict_frame = predict_frame};
