/* vcov, confint, anova, and what summary() and posterior() are made from. */
#include "resample/inference.h"

#include "base/distributions.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/model.h"
#include "frame/levels.h"
#include "models/posterior.h"
#include "resample/compare.h"
#include "resample/criteria.h"

static Matrix *named_square(Task *task, Dense values, const Problem *problem) {
    Matrix *matrix = failed(task) ? NULL : matrix_from(task, values);
    if (matrix) matrix->row_names = retain(coefficient_names(task, problem));
    if (matrix && values.rows == values.columns) matrix->column_names = retain(matrix->row_names);
    return matrix;
}

static bool require_residual_df(Task *task, const Model *model) {
    const Candidate best = model->choice.best;
    return !best.path || model->coding.family == FAMILY_BINOMIAL ||
           isnan(best.path->df[best.index]) || !isnan(residual_variance(best)) ||
           fail(task, "the fit leaves no degrees of freedom to estimate the noise from");
}

static int vcov(Call *call) {
    const Model *model = arg_inner_model(call);
    if (model->recipe.problem->responses > 1)
        return fail(call->task, "is for one response at a time");
    const Dense covariance = coefficient_covariance(call->task, model, 0);
    require_residual_df(call->task, model);
    return push_matrix(call->L, named_square(call->task, covariance, model->recipe.problem));
}

/* A text column that goes through `names` again and again, each `run` times in a row. */
static void add_cycle(Task *task, FrameBuilder *builder, const char *name, const Names *names,
                      size_t run) {
    const char **items = NEW(task, const char *, builder->rows);
    if (failed(task)) return;
    for (size_t i = 0; i < builder->rows; i++) items[i] = names->items[i / run % names->count];
    const Column *column = column_of_text(task, items, builder->rows);
    if (column) builder_add(task, builder, name, column);
}

/* The first columns of a coefficient table: the response if there are several, term, estimate. */
static bool start_table(Call *call, const Model *model, double level, CoefficientTable *table,
                        FrameBuilder *builder) {
    Task *task = call->task;
    if (failed(task) || !coefficient_table(task, model, level, table)) return false;
    const Problem *problem = model->recipe.problem;
    *builder = (FrameBuilder){.rows = table->estimate.rows * table->estimate.columns};
    if (problem->responses > 1)
        add_cycle(task, builder, "response", problem->design->response_names, table->estimate.rows);
    add_cycle(task, builder, "term", coefficient_names(task, problem), 1);
    return add_numbers(task, builder, "estimate", dense_copy(task, table->estimate).data);
}

static bool has_tests(const Model *model) {
    return model->recipe.method.fitter->has_tests;
}

static bool require_tests(Task *task, const Model *model) {
    return has_tests(model) || fail(task,
                                    "this %s model has no textbook tests or intervals, as they "
                                    "would ignore its selection, "
                                    "penalty or smoothing; see bootstrap() and compare()",
                                    model->recipe.method.learner->name);
}

static int confint(Call *call) {
    const Model *model = arg_object(call, "fit");
    CoefficientTable table;
    FrameBuilder builder;
    if (!require_tests(call->task, model) || !require_residual_df(call->task, model) ||
        !start_table(call, model, arg_level(call), &table, &builder))
        return 0;
    add_numbers(call->task, &builder, "lower", table.lower.data);
    add_numbers(call->task, &builder, "upper", table.upper.data);
    return push_frame(call->L, builder_finish(call->task, &builder));
}

/* The table and whether it has tests; nothing for a model with no coefficients. */
static int coefficients(Call *call) {
    const Model *model = arg_inner_model(call);
    if (!model->choice.best.path || !is_linear(model->recipe.method.fitter)) return 0;
    CoefficientTable table;
    FrameBuilder builder;
    if (!start_table(call, model, 0.95, &table, &builder)) return 0;
    /* A procedure may have selected the model that it returned. */
    const bool tested = has_tests(arg_object(call, "fit"));
    for (size_t i = 0; !tested && i < builder.rows; i++)
        table.se.data[i] = table.statistic.data[i] = table.p.data[i] = NAN;
    add_numbers(call->task, &builder, "se", table.se.data);
    add_numbers(call->task, &builder, "statistic", table.statistic.data);
    add_numbers(call->task, &builder, "p", table.p.data);
    if (!push_frame(call->L, builder_finish(call->task, &builder))) return 0;
    lua_pushboolean(call->L, tested);
    return 2;
}

static int push_steps(Call *call, Family family, const char *heading, const Names *labels,
                      Step *steps) {
    static const char *const names[][6] = {
        [FAMILY_GAUSSIAN] = {"df", "sum_sq", "residual_df", "rss", "statistic", "p"},
        [FAMILY_BINOMIAL] = {"df", "change", "residual_df", "deviance", "statistic", "p"}};
    Task *task = call->task;
    if (failed(task)) return 0;
    test_steps(task, family, steps, labels->count);
    FrameBuilder builder = {.rows = labels->count};
    const Dense table = dense_new(task, labels->count, COUNT_OF(names[0]));
    for (size_t i = 0; table.data && i < table.rows; i++) {
        const Step *s = &steps[i];
        const double row[] = {s->df, s->change, s->residual_df, s->rss, s->statistic, s->p};
        for (size_t j = 0; j < table.columns; j++) AT(table, i, j) = row[j];
    }
    add_cycle(task, &builder, heading, labels, 1);
    for (size_t j = 0; !failed(task) && j < table.columns; j++)
        add_numbers(task, &builder, names[family][j], dense_column(table, j));
    return push_frame(call->L, builder_finish(task, &builder));
}

static int anova_of_terms(Call *call, const Model *model) {
    const Names *terms = model->recipe.problem->design->terms;
    const char **labels = NEW(call->task, const char *, terms->count + 1);
    if (!labels) return 0;
    labels[0] = "(none)";
    for (size_t t = 0; t < terms->count; t++) labels[t + 1] = terms->items[t];
    const Names *names = names_new(call->task, labels, terms->count + 1);
    return push_steps(call, model->coding.family, "term", names,
                      sequential_steps(call->task, model));
}

static int anova_of_models(Call *call, const Model **models, size_t count) {
    Task *task = call->task;
    Step *steps = NEW(task, Step, count);
    const char **labels = NEW(task, const char *, count);
    for (size_t m = 0; m < count && !failed(task); m++) {
        const Path *path = models[m]->choice.path;
        steps[m] = (Step){residual_df(path, 0), path->rss[0]};
        labels[m] = terms_text(task, models[m]->recipe.frame->terms);
        if (path->sample->size != models[0]->sample.size)
            fail(
                task,
                "models 1 and %zu were fitted to different rows (%zu and %zu); use drop_na() first",
                m + 1, models[0]->sample.size, path->sample->size);
    }
    const size_t rows = models[0]->sample.distinct;
    if (!failed(task) && put_on_shared_rows(task, models, count, main_stream()) != rows)
        fail(task, "the models were fitted to different rows; use drop_na() first");
    return failed(task) ? 0
                        : push_steps(call, models[0]->coding.family, "model",
                                     names_new(task, labels, count), steps);
}

static int anova(Call *call) {
    const size_t count = (size_t)call->rest_count + 1;
    const Model **models = NEW(call->task, const Model *, count);
    for (size_t m = 0; models && m < count; m++) {
        const int slot = m ? call->rest_slot + (int)m - 1 : arg_slot(call, "fit");
        if (!(models[m] = to_object(call->L, slot, &model_class)))
            return fail(call->task, "argument %zu must be a model, not %s", m + 1,
                        describe_value(call->task, call->L, slot));
        if (!require_tests(call->task, models[m])) return 0;
        if (models[m]->recipe.problem->responses > 1)
            return fail(call->task, "is for one response at a time");
    }
    if (!models) return 0;
    return count == 1 ? anova_of_terms(call, models[0]) : anova_of_models(call, models, count);
}

static int push_posterior_factor(Call *call) {
    const Model *model = arg_inner_model(call);
    const Dense factor = posterior_factor(call->task, model);
    if (!factor.data) return 0;
    const Problem *problem = model->recipe.problem;
    return push_matrix(
        call->L, named_square(call->task, without_absent_intercept(problem, factor), problem));
}

static int upper_f(Call *call) {
    lua_pushnumber(call->L, f_p_value(arg_number(call, "f"), arg_number(call, "df1"),
                                      arg_number(call, "df2")));
    return 1;
}

void open_inference(lua_State *L) {
    static const Function functions[] = {
        {"vcov", "fit: model", vcov},
        {"confint", "fit: model, *, level: number = 0.95", confint},
        {"anova", "fit: model, ...", anova},
        {"posterior", "fit: model, *, level: number = 0.95, draws: count = 0, sigma2: number?",
         .module = "posterior"},
        {0}};
    static const Function core[] = {{"coefficients", "fit: model", coefficients},
                                    {"posterior_factor", "fit: model", push_posterior_factor},
                                    {"f_p_value", "f: number, df1: number, df2: number", upper_f},
                                    {0}};
    define_functions(L, functions);
    define_core_functions(L, core);
}
