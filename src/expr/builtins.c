#include "expr/builtins.h"

#include <string.h>

#include "expr/operations.h"
#include "expr/summaries.h"

const Column *setting(const Application *application, const char *name) {
    size_t place = 0;
    while (strcmp(application->builtin->parameters[place], name) != 0) place++;
    return application->arguments[place].column;
}

const Column *setting_numbers(Task *task, const Application *application, const char *name) {
    const Column *column = setting(application, name);
    for (size_t i = 0; column && i < column->length; i++)
        if (column->kind != COLUMN_NUMBER || !isfinite(column->values[i]))
            fail(task, "'%s' must be finite numbers", name);
    return failed(task) ? NULL : column;
}

bool setting_boolean(Task *task, const Application *application, const char *name, bool preset) {
    const Column *column = setting(application, name);
    if (!column) return preset;
    if (column->kind != COLUMN_BOOLEAN || column->length != 1)
        return fail(task, "'%s' must be true or false", name);
    return column->values[0] == 1;
}

size_t setting_count(Task *task, const Application *application, const char *name, size_t preset,
                     size_t most) {
    const Column *column = setting(application, name);
    if (!column) return preset;
    const double count = column->kind == COLUMN_NUMBER && column->length == 1 ? *column->values : 0;
    if (count >= 1 && count <= (double)most && count == floor(count)) return (size_t)count;
    fail(task, "'%s' must be a whole number from 1 to %zu", name, most);
    return preset;
}

Frame *numbered_block(Task *task, size_t rows, size_t count) {
    const char **names = NEW(task, const char *, count);
    Column **columns = NEW(task, Column *, count);
    for (size_t j = 0; j < count && !failed(task); j++) {
        names[j] = text_format(task, "%zu", j + 1);
        columns[j] = column_new(task, COLUMN_NUMBER, rows);
    }
    return failed(task) ? NULL : frame_new(task, rows, names_new(task, names, count), columns);
}

static bool apply_identity(Task *task, Application *application) {
    (void)task;
    application->result = application->arguments[0];
    return true;
}

static const Column *apply_to_column(Task *task, const Application *application, const Column *x) {
    const Column *second = application->arguments[1].column;
    if (second) return apply_binary(task, find_binary(application->name), x, second);
    const Unary operation = find_unary(application->name);
    if (operation != UNARY_NOT || x->kind == COLUMN_BOOLEAN) return apply_unary(task, operation, x);
    fail(task, "'not' needs true or false (compare first, in brackets: not (x == 1))");
    return NULL;
}

static bool apply_element_wise(Task *task, Application *application) {
    const Value x = application->arguments[0];
    if (x.column) return give_column(application, apply_to_column(task, application, x.column));
    Column **columns = NEW(task, Column *, x.block->count);
    for (size_t j = 0; j < x.block->count && !failed(task); j++)
        columns[j] = (Column *)apply_to_column(task, application, x.block->columns[j]);
    return give_block(application, frame_new(task, x.block->rows, x.block->names, columns));
}

static bool apply_choice(Task *task, Application *application) {
    const Value *arguments = application->arguments;
    return give_column(application, apply_ifelse(task, arguments[0].column, arguments[1].column,
                                                 arguments[2].column));
}

static bool apply_membership(Task *task, Application *application) {
    if (!application->lesson) application->lesson = setting(application, "set");
    return give_column(application,
                       apply_is_in(task, application->arguments[0].column, application->lesson));
}

static bool apply_summary(Task *task, Application *application) {
    const Column *second = setting(application, "skip_na");
    if (second && second->kind != COLUMN_BOOLEAN)
        return fail(task, "%s() takes one vector (ifelse chooses row by row)", application->name);
    const double summary =
        summarize_column(task, find_summary(application->name), application->arguments[0].column,
                         setting_boolean(task, application, "skip_na", false));
    return give_column(application, column_of_numbers(task, &summary, 1));
}

static bool apply_quantile(Task *task, Application *application) {
    static const double quartiles[] = {0, 0.25, 0.5, 0.75, 1};
    const Column *x = application->arguments[0].column;
    const Column *given = setting_numbers(task, application, "probs");
    const double *probabilities = given ? given->values : quartiles;
    const size_t count = given ? given->length : COUNT_OF(quartiles);
    for (size_t i = 0; i < count; i++)
        if (probabilities[i] < 0 || probabilities[i] > 1) fail(task, "'probs' must be from 0 to 1");
    const bool skip_na = setting_boolean(task, application, "skip_na", false);
    Column *result = column_new(task, COLUMN_NUMBER, count);
    if (failed(task) || !require_numbers(task, x, "quantile")) return false;
    const bool is_missing = !skip_na && count_missing(x->values, x->length);
    application->result.column = result;
    return quantiles_of(task, x->values, is_missing ? 0 : x->length, probabilities, count,
                        result->values);
}

/* clang-format off */
static const Builtin builtins[] = {
    {"I",        apply_identity,     {"x"},                                 1, 1, .takes_blocks = true},
    {"log",      apply_element_wise, {"x", "base"},                         1, 2, .takes_blocks = true},
    {"round",    apply_element_wise, {"x", "digits"},                       1, 2, .takes_blocks = true},
    {"scale",    apply_scale,        {"x", "center", "scale"},              1, 1, .takes_blocks = true},
    {"quantile", apply_quantile,     {"x", "probs", "skip_na"},             1, 1, .summarizes = true},
    {"ifelse",   apply_choice,       {"test", "yes", "no"},                 3, 3, false, false},
    {"is_in",    apply_membership,   {"x", "set"},                          2, 1, false, false},
    {"factor",   apply_factor,       {"x", "levels", "labels"},             1, 1, false, false},
    {"relevel",  apply_relevel,      {"x", "ref"},                          2, 1, false, false},
    {"poly",     apply_poly,         {"x", "degree", "raw"},                1, 1, false, false},
    {"cut", apply_cut, {"x", "breaks", "labels", "right", "include_lowest"},          2, 1, false, false},
    {"bs",  apply_bs,  {"x", "df", "knots", "degree", "intercept", "boundary_knots"}, 1, 1, false, false},
    {"ns",  apply_ns,  {"x", "df", "knots", "intercept", "boundary_knots"},           1, 1, false, false},
};

static const Builtin
    unary =   {NULL, apply_element_wise, {"x"},            1, 1, .takes_blocks = true},
    binary =  {NULL, apply_element_wise, {"a", "b"},       2, 2, .takes_blocks = true},
    summary = {NULL, apply_summary,      {"x", "skip_na"}, 1, 1, .summarizes = true};
/* clang-format on */

const Builtin *find_builtin(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(builtins[i].name, name) == 0) return &builtins[i];
    if (find_unary(name) != UNARY_NONE) return &unary;
    if (find_binary(name) != BINARY_NONE) return &binary;
    return find_summary(name) != SUMMARY_NONE ? &summary : NULL;
}

const char *suggest_builtin(Task *task, const char *name) {
    static const char *const habits[][2] = {
        {"c", " (a list is written {1, 2})"},
        {"as.factor", " (write factor)"},
        {"as.numeric", " (write as_number)"},
        {"is.na", " (write is_na)"},
        {"log2", " (write log(x, 2))"},
        {"log10", " (write log(x, 10))"},
        {"offset", " (subtract it from the response: I(y - x) ~ ...)"},
    };
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        if (strcmp(habits[i][0], name) == 0) return habits[i][1];
    const char *names[COUNT_OF(builtins)];
    for (size_t i = 0; i < COUNT_OF(builtins); i++) names[i] = builtins[i].name;
    return did_you_mean(task, name, names, COUNT_OF(names));
}
