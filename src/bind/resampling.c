#include "bind/resampling.h"

#include "base/progress.h"
#include "bind/messages.h"
#include "bind/model_data.h"
#include "bind/reference.h"
#include "resample/criteria.h"

enum { DEFAULT_FOLDS = 10 };

typedef struct LossCall {
    const Reference *function;
    const double *y, *predicted;
    size_t count;
    double *out;
} LossCall;

static bool call_loss(lua_State *L, Task *task, void *context) {
    const LossCall *job = context;
    push_reference(L, job->function);
    for (size_t i = 0; i < job->count && keep_going(task); i++) {
        const double y = job->y[i], predicted = job->predicted[i];
        lua_pushvalue(L, 1);
        lua_pushnumber(L, y);
        lua_pushnumber(L, predicted);
        lua_call(L, 2, 1);
        job->out[i] = lua_isboolean(L, 2)             ? lua_toboolean(L, 2)
                      : lua_type(L, 2) == LUA_TNUMBER ? lua_tonumber(L, 2)
                                                      : NAN;
        if (!isfinite(job->out[i]))
            return fail(task, "the loss of y = %g and yhat = %g is %s, not a finite number", y,
                        predicted,
                        lua_type(L, 2) != LUA_TNUMBER ? describe_value(task, L, 2)
                        : isnan(job->out[i])          ? "NA"
                                                      : "infinite");
        lua_settop(L, 1);
    }
    return true;
}

static bool custom_loss(Task *task, const void *function, const double *y, const double *predicted,
                        size_t count, double *out) {
    return call_back(task, call_loss, &(LossCall){function, y, predicted, count, out});
}

static bool is_binary(const Problem *problem) {
    for (size_t r = 0; problem->family == FAMILY_GAUSSIAN && r < problem->responses; r++)
        for (size_t i = 0; i < problem->rows; i++)
            if (problem->y[r][i] != 0 && problem->y[r][i] != 1) return false;
    return true;
}

bool read_loss(Call *call, const Model *model, Loss *loss) {
    *loss = (Loss){.kind = model->coding.family == FAMILY_BINOMIAL ? LOSS_LOG : LOSS_SQUARED};
    if (arg_is(call, "loss", "function")) {
        *loss = (Loss){LOSS_CUSTOM, custom_loss,
                       reference_new(call->task, call->L, arg_slot(call, "loss"))};
        return loss->function;
    }
    for (LossKind kind = 0; kind < LOSS_CUSTOM; kind++)
        if (arg_is(call, "loss", loss_name(kind))) loss->kind = kind;
    return loss->kind == LOSS_SQUARED || loss->kind == LOSS_ABSOLUTE ||
           is_binary(model->recipe.problem) ||
           fail(call->task, "loss=\"%s\" is for a binary response", loss_name(loss->kind));
}

static bool read_own_folds(Call *call, const Model *model, Folds *folds) {
    Task *task = call->task;
    if (arg_given(call, "cv")) return fail(task, "give 'cv' or 'folds', but not both");
    const size_t rows = model->recipe.problem->rows;
    const double *codes = arg_row_values(call, "folds", model, ROW_CODES);
    uint32_t *fold_of = NEW_ZEROS(task, uint32_t, rows), *number = NEW_ZEROS(task, uint32_t, rows);
    if (failed(task)) return false;
    /* Only the sample's rows count, so that models with other rows number their folds alike. */
    for (size_t i = 0; i < rows; i++) number[(size_t)codes[i]] |= model->sample.counts[i] != 0;
    uint32_t count = 0;
    for (size_t code = 0; code < rows; code++) number[code] = number[code] ? count++ : 0;
    for (size_t i = 0; i < rows; i++) fold_of[i] = number[(size_t)codes[i]];
    *folds = (Folds){count, fold_of};
    return count >= 2 || fail(task, "'folds' must name at least two folds");
}

static size_t count_units(Task *task, const Model *model, Grouping grouping) {
    const Arena mark = task_mark(task);
    Sample sample = model->sample;
    Units units = {0};
    if (regroup(task, &sample, grouping)) find_units(task, &sample, &units);
    task_rewind(task, mark);
    return units.count;
}

static bool keeps_groups_whole(Task *task, const Model *model, Grouping grouping,
                               const Folds *folds) {
    Sample sample = model->sample;
    Units units;
    if (!grouping.groups && !sample.problem->groups) return true;
    if (!regroup(task, &sample, grouping) || !find_units(task, &sample, &units)) return false;
    uint32_t *first = NEW_ZEROS(task, uint32_t, units.count); /* each group's first row, from 1 */
    for (size_t i = 0; first && i < sample.problem->rows; i++) {
        if (!sample.counts[i]) continue;
        uint32_t *row = &first[units.unit_of[i]];
        if (!*row) *row = (uint32_t)i + 1;
        if (folds->fold_of[*row - 1] != folds->fold_of[i])
            return fail(task, "'folds' splits a group: rows %zu and %zu are in different folds",
                        data_row(model, *row - 1) + 1, data_row(model, i) + 1);
    }
    return first;
}

bool read_folds(Call *call, const Model *model, Grouping grouping, Folds *folds) {
    if (arg_given(call, "folds"))
        return read_own_folds(call, model, folds) &&
               keeps_groups_whole(call->task, model, grouping, folds);
    *folds = (Folds){0};
    if (arg_is(call, "cv", "loo") || arg_is(call, "cv", "loocv")) return true;
    const size_t units = count_units(call->task, model, grouping);
    const bool counted = arg_is(call, "cv", "count");
    folds->count = counted ? arg_count(call, "cv") : min_size(DEFAULT_FOLDS, units);
    if (counted && folds->count < 2)
        return fail(call->task, "'cv' must be at least 2 folds, not %zu", folds->count);
    if (folds->count > units && !call->task->quiet)
        return fail(call->task, "cv=%zu is more folds than the %zu %s; use fewer, or cv=\"loo\"",
                    folds->count, units,
                    grouping.groups || model->recipe.problem->groups ? "groups" : "rows");
    folds->count = min_size(folds->count, units);
    return !failed(call->task);
}

double read_sigma2(Call *call) {
    const double sigma2 = arg_given(call, "sigma2") ? arg_number(call, "sigma2") : NAN;
    if (sigma2 <= 0 || isinf(sigma2))
        fail(call->task, "'sigma2' must be positive and finite, not %g", sigma2);
    return sigma2;
}

bool check_grid(Task *task, const TuningOption *option, Grid grid) {
    if (grid.count == 0) return fail(task, "'%s' has no values", option->name);
    for (size_t k = 0; k < grid.count; k++) {
        const double value = grid.values[k];
        if (isnan(value)) return fail(task, "'%s' has a missing value", option->name);
        if (value < option->least || (option->above_least && value == option->least))
            return fail(task, "'%s' must be %s %g, not %g", option->name,
                        option->above_least ? "more than" : "at least", option->least, value);
        if (option->whole && (value != floor(value) || value > (double)MAX_LENGTH))
            return fail(task, "'%s' must be a whole number up to %zu, not %g", option->name,
                        MAX_LENGTH, value);
    }
    return true;
}

bool read_grid(Call *call, Method *method) {
    const TuningOption *options = method->learner->tuning;
    Tuning *tuning = &method->tuning;
    tuning->fixed = !options[0].name;
    for (size_t i = 0; i < MAX_TUNING_OPTIONS && options[i].name; i++) {
        const Argument *given = arg(call, options[i].name);
        if (!given->given) continue;
        if (tuning->grid.count)
            return fail(call->task, "give '%s' or '%s', but not both", options[0].name,
                        options[i].name);
        const Column *list = given->object;
        const Grid grid = list ? (Grid){list->values, list->length} : (Grid){&given->number, 1};
        if (!check_grid(call->task, &options[i], grid)) return false;
        tuning->option = i;
        tuning->fixed = !list;
        tuning->grid = (Grid){NEW_COPY(call->task, double, grid.values, grid.count), grid.count};
    }
    return !failed(call->task);
}

/* Options that only cross-validation uses make it the default, and contradict any other `by`. */
static bool settle_criterion(Call *call, Tuning *tuning) {
    static const char *const for_folds[] = {"cv", "folds", "loss"};
    tuning->by = tuning->one_se ? BY_CV : BY_DEFAULT;
    for (Criterion by = BY_CV; by <= BY_NONE; by++)
        if (arg_is(call, "by", criterion_name(by))) tuning->by = by;
    for (size_t i = 0; i < COUNT_OF(for_folds); i++) {
        if (!arg_given(call, for_folds[i])) continue;
        if (tuning->by == BY_DEFAULT) tuning->by = BY_CV;
        if (tuning->by != BY_CV && !(tuning->by == BY_LOOCV && i == 2))
            return fail(call->task, "'%s' has no effect with by=\"%s\"", for_folds[i],
                        criterion_name(tuning->by));
    }
    return true;
}

bool read_choosing(Call *call, const Model *model, Tuning *tuning) {
    Folds folds = {0};
    tuning->one_se = arg_is(call, "rule", "1se");
    tuning->sigma2 = read_sigma2(call);
    if (failed(call->task) || !settle_criterion(call, tuning) ||
        !read_loss(call, model, &tuning->loss) || !read_folds(call, model, (Grouping){0}, &folds))
        return false;
    tuning->folds = folds.count;
    tuning->fold_of = folds.fold_of;
    return true;
}
