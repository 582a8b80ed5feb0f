/* Summaries of vectors, matrices and frames. */
#include "bind/library.h"
#include "bind/vector.h"
#include "expr/covariance.h"
#include "expr/summaries.h"
#include "frame/builder.h"
#include "frame/matrices.h"

/* Text has no mean, so a frame's summaries pass over it; the result's names show what is left. */
static Frame *numeric_columns(Task *task, const Frame *frame) {
    FrameBuilder builder = builder_like(frame);
    for (size_t j = 0; j < frame->count; j++)
        if (frame->columns[j]->kind != COLUMN_FACTOR)
            builder_add(task, &builder, frame->names->items[j], frame->columns[j]);
    if (builder.names.count == 0) fail(task, "the frame has no column of numbers");
    return failed(task) ? NULL : builder_finish(task, &builder);
}

static Column *summarize_each(Task *task, Summary summary, const Frame *frame, bool skip_na) {
    if (!(frame = numeric_columns(task, frame))) return NULL;
    Column *result = column_new(task, COLUMN_NUMBER, frame->count);
    if (!result) return NULL;
    for (size_t j = 0; j < frame->count; j++)
        result->values[j] = summarize_column(task, summary, frame->columns[j], skip_na);
    result->names = retain(frame->names);
    return result;
}

static int summary_function(Call *call) {
    Task *task = call->task;
    const Summary summary = *(const Summary *)call->function->data;
    const bool skip_na = arg_boolean(call, "skip_na");
    if (arg_is(call, "x", "frame")) {
        if (call->rest_count) return fail(task, "a frame is summarised alone");
        return push_vector(call->L, summarize_each(task, summary, arg_object(call, "x"), skip_na));
    }
    const Column *x = arg_elements(call, arg(call, "x"));
    if (x && call->rest_count) x = join_rest(call, x, NULL);
    return x ? push_number(call->L, summarize_column(task, summary, x, skip_na)) : 0;
}

static const Matrix *arg_variables(Call *call, const char *name) {
    Task *task = call->task;
    const void *object = arg_object(call, name);
    if (arg_is(call, name, "matrix")) return object;
    if (arg_is(call, name, "frame")) {
        const Frame *frame = numeric_columns(task, object);
        return frame ? frame_as_matrix(task, frame) : NULL;
    }
    const Column *column = object;
    return column_as_matrix(task, column, column->length, 1);
}

static int push_association(Call *call, Association measure) {
    const bool has_y = arg_given(call, "y"), x_is_vector = arg_is(call, "x", "numbers");
    if (!has_y && x_is_vector) return fail(call->task, "'y' is needed when 'x' is a vector");
    const Matrix *x = arg_variables(call, "x"), *y = has_y ? arg_variables(call, "y") : x;
    const Matrix *result =
        x && y ? associate_columns(call->task, measure, x, y, arg_boolean(call, "skip_na")) : NULL;
    if (result && x_is_vector && arg_is(call, "y", "numbers"))
        return push_number(call->L, result->values[0]);
    return push_matrix(call->L, result);
}

static int covariance(Call *call) {
    return push_association(call, COVARIANCE);
}

static int correlation(Call *call) {
    return push_association(call, arg_is(call, "method", "spearman") ? SPEARMAN : PEARSON);
}

static int variance(Call *call) {
    return arg_is(call, "x", "vector") ? summary_function(call) : covariance(call);
}

static Names *percent_labels(Task *task, const Column *probabilities) {
    const char **items = NEW(task, const char *, probabilities->length);
    for (size_t i = 0; i < probabilities->length && !failed(task); i++)
        items[i] = isnan(probabilities->values[i])
                       ? ""
                       : text_format(task, "%.7g%%", 100 * probabilities->values[i]);
    return failed(task) ? NULL : names_new(task, items, probabilities->length);
}

static int quantile(Call *call) {
    static const double quartiles[] = {0, 0.25, 0.5, 0.75, 1};
    Task *task = call->task;
    const Column *x = arg_elements(call, arg(call, "x"));
    const Column *probs = arg_given(call, "probs")
                              ? arg_object(call, "probs")
                              : column_of_numbers(task, quartiles, COUNT_OF(quartiles));
    Column *result = x && probs ? column_new(task, COLUMN_NUMBER, probs->length) : NULL;
    if (!result) return 0;
    const bool is_unknown = !arg_boolean(call, "skip_na") && count_missing(x->values, x->length);
    if (!quantiles_of(task, x->values, is_unknown ? 0 : x->length, probs->values, probs->length,
                      result->values))
        return 0;
    if (arg_given(call, "probs") && lua_isnumber(call->L, arg_slot(call, "probs")))
        return push_number(call->L, result->values[0]);
    result->names = retain(percent_labels(task, probs));
    return push_vector(call->L, result);
}

static int cumsum(Call *call) {
    const Column *x = arg_object(call, "x");
    Column *result = column_new(call->task, COLUMN_NUMBER, x->length);
    if (!result) return 0;
    running_sums(x->values, x->length, arg_boolean(call, "skip_na"), result->values);
    result->names = retain(x->names);
    return push_vector(call->L, result);
}

/* What `center` or `scale` asks for in column j of `count`: see Scaling. */
static double scaling_option(Call *call, const char *name, size_t j, size_t count, double neutral) {
    const Column *given = arg_object(call, name);
    if (!given) return arg_boolean(call, name) ? NAN : neutral;
    if (given->length != count && given->length != 1)
        return fail(call->task, "'%s' has %zu elements, but there are %zu columns of numbers", name,
                    given->length, count);
    const double value = given->values[given->length == 1 ? 0 : j];
    if (!isfinite(value) || (value == 0 && neutral != 0))
        fail(call->task, "'%s' cannot be %s", name, value == 0 ? "0" : "NA or infinite");
    return value;
}

static Matrix *scale_columns(Call *call, const Matrix *x) {
    Task *task = call->task;
    Matrix *z = matrix_named(matrix_new(task, x->rows, x->columns), x->row_names, x->column_names);
    for (size_t j = 0; j < x->columns && !failed(task); j++) {
        const Scaling scaling = {scaling_option(call, "center", j, x->columns, 0),
                                 scaling_option(call, "scale", j, x->columns, 1)};
        const char *name = x->column_names   ? x->column_names->items[j]
                           : x->columns == 1 ? "x"
                                             : text_format(task, "column %zu", j + 1);
        if (failed(task)) break;
        scale_numbers(task, dense_column(matrix_view(x), j), x->rows, scaling, name,
                      dense_column(matrix_view(z), j));
    }
    return failed(task) ? NULL : z;
}

/* The frame, with the matrix's columns in place of those that are not text. */
static Frame *replace_numbers(Task *task, const Frame *frame, const Matrix *z) {
    FrameBuilder builder = builder_like(frame);
    for (size_t j = 0, next = 0; j < frame->count; j++) {
        const Column *column = frame->columns[j];
        builder_add(task, &builder, frame->names->items[j],
                    column->kind == COLUMN_FACTOR ? column : matrix_column(task, z, next++));
    }
    return failed(task) ? NULL : builder_finish(task, &builder);
}

static int scale(Call *call) {
    const Matrix *x = arg_variables(call, "x"), *z = x ? scale_columns(call, x) : NULL;
    if (!z || arg_is(call, "x", "matrix")) return push_matrix(call->L, z);
    if (arg_is(call, "x", "frame"))
        return push_frame(call->L, replace_numbers(call->task, arg_object(call, "x"), z));
    return push_vector(call->L, matrix_column(call->task, z, 0));
}

#define SKIP_NA "skip_na: boolean = false"
#define ONE "x: vector|matrix|frame, *, " SKIP_NA
#define SEVERAL "x: vector|matrix|frame, ..., " SKIP_NA
#define PAIR "x: numbers|matrix|frame, y: numbers|matrix|frame?, *, " SKIP_NA

static const Function functions[] = {
    {"sum", SEVERAL, summary_function, .data = &(const Summary){SUMMARY_SUM}},
    {"min", SEVERAL, summary_function, .data = &(const Summary){SUMMARY_MIN}},
    {"max", SEVERAL, summary_function, .data = &(const Summary){SUMMARY_MAX}},
    {"mean", ONE, summary_function, .data = &(const Summary){SUMMARY_MEAN}},
    {"sd", ONE, summary_function, .data = &(const Summary){SUMMARY_SD}},
    {"median", ONE, summary_function, .data = &(const Summary){SUMMARY_MEDIAN}},
    {"var", ONE, variance, .data = &(const Summary){SUMMARY_VAR}},
    {"cov", PAIR, .body = covariance},
    {"cor", PAIR ", method: 'pearson'|'spearman' = 'pearson'", .body = correlation},
    {"quantile", "x: numbers|matrix, probs: numbers?, *, " SKIP_NA, .body = quantile},
    {"cumsum", "x: numbers, *, " SKIP_NA, .body = cumsum},
    {"scale",
     "x: numbers|matrix|frame, *, center: boolean|numbers = true, scale: boolean|numbers = true",
     .body = scale},
    {"summary", "x: vector|any", .module = "summary"},
    {0},
};

void open_statistics(lua_State *L) {
    define_functions(L, functions);
}
