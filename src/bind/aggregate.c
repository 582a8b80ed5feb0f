/* aggregate: summaries of a frame's columns, group by group. */
#include <string.h>

#include "base/progress.h"
#include "bind/keys.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/vector.h"
#include "bind/written_order.h"
#include "expr/groups.h"
#include "expr/stack.h"

typedef struct Aggregation {
    Call *call;
    const Frame *data; /* a snapshot, since the user's function may change the frame */
    const Frame *keys;
    Groups groups;
    FrameBuilder result;
} Aggregation;

static bool add_summary(Aggregation *job, const char *column, const char *summary, bool is_alone) {
    static const char *const known[] = {"count", "mean", "median", "min",
                                        "max",   "sd",   "sum",    "var"};
    Task *task = job->call->task;
    const Column *x = frame_require(task, job->data, column);
    const bool counts = strcmp(summary, "count") == 0;
    if (!x) return false;
    if (!counts && find_summary(summary) == SUMMARY_NONE)
        return fail(task,
                    "unknown summary '%s'%s; give a function, or count, mean, median, min, max, "
                    "sd, sum or var",
                    summary, did_you_mean(task, summary, known, COUNT_OF(known)));
    if (!counts && x->kind == COLUMN_FACTOR)
        return fail(task, "column '%s' is text, which has no %s", column, summary);
    const bool skip_na = arg_boolean(job->call, "skip_na");
    return builder_add(task, &job->result,
                       is_alone ? column : text_format(task, "%s_%s", column, summary),
                       summarize_groups(task, &job->groups, x, find_summary(summary), skip_na));
}

static bool push_group(Aggregation *job, const Column *x, size_t g) {
    Task *task = job->call->task;
    const Arena mark = task_mark(task);
    const uint32_t *members = job->groups.members + job->groups.starts[g];
    Column *values = column_rows(task, x, members, group_size(&job->groups, g));
    if (values && arg_boolean(job->call, "skip_na")) {
        const size_t size = values->length;
        values->length = 0;
        for (size_t i = 0; i < size; i++)
            if (!isnan(values->values[i])) values->values[values->length++] = values->values[i];
    }
    const bool pushed = push_vector(job->call->L, values);
    task_rewind(task, mark);
    return pushed;
}

static const Column *call_on_group(Aggregation *job, int function, const Column *x, size_t g) {
    lua_State *L = job->call->L;
    Task *task = job->call->task;
    lua_pushvalue(L, function);
    if (!keep_going(task) || !push_group(job, x, g)) return NULL;
    lua_call(L, 1, 1);
    const Column *value = to_elements(task, L, -1);
    if (!value)
        fail(task, "the function must return a value or a vector, not %s",
             describe_value(task, L, -1));
    /* It could return one vector each time, and change it in between. */
    else if (lua_isuserdata(L, -1))
        value = column_snapshot(task, value);
    lua_pop(L, 1);
    return value;
}

/* A function that returns several values makes a column of each. */
static bool add_results(Aggregation *job, const char *column, const Column *const *results) {
    Task *task = job->call->task;
    const size_t count = job->groups.count, width = count ? results[0]->length : 1;
    const Column *all = stack_columns(task, results, count);
    if (!all || width == 1) return builder_add(task, &job->result, column, all);
    const Names *labels = results[0]->names;
    uint32_t *places = NEW(task, uint32_t, count);
    for (size_t k = 0; k < width && !failed(task); k++) {
        for (size_t g = 0; g < count; g++) places[g] = (uint32_t)(g * width + k);
        builder_add(task, &job->result,
                    labels ? text_format(task, "%s_%s", column, labels->items[k])
                           : text_format(task, "%s_%zu", column, k + 1),
                    column_rows(task, all, places, count));
    }
    return !failed(task);
}

static bool add_function_summary(Aggregation *job, const char *column, int function) {
    Task *task = job->call->task;
    const Column *x = frame_require(task, job->data, column);
    const Column **results = NEW(task, const Column *, job->groups.count);
    for (size_t g = 0; g < job->groups.count && !failed(task); g++) {
        results[g] = call_on_group(job, function, x, g);
        if (results[g] && (results[g]->length != results[0]->length || results[g]->length == 0))
            fail(task,
                 "the function must return the same number of values, one or more, for each "
                 "group, but group %zu got %zu",
                 g + 1, results[g]->length);
    }
    return !failed(task) && add_results(job, column, results);
}

/* The value is a function, a summary's name or a list of names. Our own `mean` and its like are
 * taken for their names. */
static bool add_summaries(Aggregation *job, const char *column, int slot) {
    lua_State *L = job->call->L;
    Task *task = job->call->task;
    const Function *ours = to_function(L, slot);
    if (ours && ours->signature && find_summary(ours->name) != SUMMARY_NONE)
        return add_summary(job, column, ours->name, true);
    if (lua_isfunction(L, slot)) return add_function_summary(job, column, slot);
    const Names *summaries = to_names(task, L, slot);
    if (!summaries)
        return fail(task, "the summary of '%s' must be a function, a name or a list of names",
                    column);
    for (size_t k = 0; k < summaries->count && !failed(task); k++)
        add_summary(job, column, summaries->items[k], summaries->count == 1);
    return !failed(task);
}

/* `fn` applies to `columns`, or else to every column that is neither a key nor text. */
static bool apply_fn(Aggregation *job) {
    Call *call = job->call;
    const Names *chosen = arg_object(call, "columns"), *names = chosen ? chosen : job->data->names;
    if (!arg_given(call, "fn")) lua_pushliteral(call->L, "mean");
    const int slot = arg_given(call, "fn") ? arg_slot(call, "fn") : lua_gettop(call->L);
    if (!chosen && lua_isstring(call->L, slot) && strcmp(lua_tostring(call->L, slot), "count") == 0)
        return builder_add(
            call->task, &job->result, "count",
            summarize_groups(call->task, &job->groups, job->keys->columns[0], SUMMARY_NONE, false));
    for (size_t j = 0; j < names->count && !failed(call->task); j++)
        if (chosen || (job->data->columns[j]->kind != COLUMN_FACTOR &&
                       !frame_find(job->keys, names->items[j])))
            add_summaries(job, names->items[j], slot);
    return !failed(call->task);
}

static bool start_aggregation(Aggregation *job) {
    Task *task = job->call->task;
    if (!(job->data = frame_snapshot(task, arg_object(job->call, "data")))) return false;
    FrameBuilder keys = {.rows = job->data->rows};
    add_keys(job->call, &keys, job->data, arg_slot(job->call, "by"), "group");
    if (!(job->keys = builder_finish(task, &keys))) return false;
    if (job->keys->count == 0) return fail(task, "'by' must name at least one column");
    if (!group_rows(task, job->keys, &job->groups)) return false;
    const Frame *groups = group_keys(task, job->keys, &job->groups);
    job->result.rows = job->groups.count;
    for (size_t j = 0; groups && j < groups->count; j++)
        builder_add(task, &job->result, groups->names->items[j], groups->columns[j]);
    return !failed(task);
}

static int aggregate(Call *call) {
    Aggregation job = {.call = call};
    const Names *named = other_names(call);
    if (!named || !start_aggregation(&job)) return 0;
    if (named->count == 0 || arg_given(call, "fn") || arg_given(call, "columns")) apply_fn(&job);
    for (size_t j = 0; j < named->count && !failed(call->task); j++) {
        const char *column = named->items[j];
        lua_getfield(call->L, call->named_slot, column);
        if (frame_require(call->task, job.data, column))
            add_summaries(&job, column, lua_gettop(call->L));
        lua_pop(call->L, 1);
    }
    return push_frame(call->L, builder_finish(call->task, &job.result));
}

void open_aggregation(lua_State *L) {
    static const Function functions[] = {
        {"aggregate",
         "data: frame, by: vector, fn: function|strings?, *, columns: strings?, "
         "skip_na: boolean = false, **",
         .body = aggregate},
        {0}};
    define_functions(L, functions);
}
