/* auc() and confusion(), which score any predicted probabilities. */
#include "bind/fitting.h"
#include "bind/library.h"
#include "expr/factors.h"
#include "resample/auc.h"

#define SCORED "y: vector, p: numbers, *, event: string|boolean|number?"

/* y as 1 for the event and 0 otherwise, and the names of the two classes in that order. */
static const double *read_classes(Call *call, const char *labels[2]) {
    Task *task = call->task;
    Column *y = arg_object(call, "y");
    const Column *p = arg_object(call, "p");
    if (y->length != p->length)
        fail(task, "'y' has %zu values, but 'p' has %zu", y->length, p->length);
    if (y->kind == COLUMN_FACTOR && y->levels->count > 2) y = as_factor(task, y);
    const Design design = {
        .responses = 1, .y = &y, .response_names = names_new(task, (const char *[]){"y"}, 1)};
    const CodingRequest request = {.accepts = ACCEPTS_BINOMIAL, .event = arg_event(call)};
    Coding coding;
    if (failed(task) || !choose_coding(task, &design, request, &coding)) return NULL;
    labels[0] = class_labels(y)[coding.event == 0];
    labels[1] = coding.event_name;
    return coded_response(task, &coding, y, "y");
}

static int auc(Call *call) {
    const char *labels[2];
    const double *y = read_classes(call, labels);
    const Column *p = arg_object(call, "p");
    double area;
    if (!y || !area_under_curve(call->task, y, p->values, NULL, p->length, &area)) return 0;
    if (isnan(area))
        return fail(call->task, "'y' must have both classes among the rows with a prediction");
    lua_pushnumber(call->L, area);
    return 1;
}

static Names *prefixed(Task *task, const char *prefix, const char *const labels[2]) {
    const char *items[] = {text_format(task, "%s %s", prefix, labels[0]),
                           text_format(task, "%s %s", prefix, labels[1])};
    return failed(task) ? NULL : names_new(task, items, 2);
}

static int confusion(Call *call) {
    const char *labels[2];
    const double *y = read_classes(call, labels), threshold = arg_number(call, "threshold");
    const Column *p = arg_object(call, "p");
    if (!y) return 0;
    double counts[2][2] = {{0}};
    for (size_t i = 0; i < p->length; i++)
        if (!isnan(y[i]) && !isnan(p->values[i])) counts[y[i] != 0][p->values[i] > threshold]++;
    return push_vector_or_matrix(call, dense_view(counts[0], 2, 2),
                                 prefixed(call->task, "predicted", labels),
                                 prefixed(call->task, "actual", labels));
}

void open_classification(lua_State *L) {
    static const Function functions[] = {
        {"auc", SCORED, auc}, {"confusion", SCORED ", threshold: number = 0.5", confusion}, {0}};
    define_functions(L, functions);
}
