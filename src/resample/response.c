#include "resample/response.h"

#include <string.h>

#include "resample/learner.h"

const char *const *class_labels(const Column *y) {
    static const char *const booleans[] = {"false", "true"}, *const numbers[] = {"0", "1"};
    return y->kind == COLUMN_FACTOR    ? y->levels->items
           : y->kind == COLUMN_BOOLEAN ? booleans
                                       : numbers;
}

static bool choose_event(Task *task, const Column *y, const char *name, const char *event,
                         Coding *coding) {
    const char *const *labels = class_labels(y);
    if (y->kind == COLUMN_FACTOR && y->levels->count != 2)
        return fail(task, "the response '%s' must have two levels, but it has %zu (%s)", name,
                    y->levels->count, quoted_list(task, labels, y->levels->count));
    const size_t index = event && strcmp(event, labels[0]) == 0 ? 0 : 1;
    if (event && strcmp(event, labels[index]) != 0)
        return fail(task, "'event' must be a value of '%s' (%s), not '%s'", name,
                    quoted_list(task, labels, 2), event);
    *coding = (Coding){FAMILY_BINOMIAL, (double)index, labels[index]};
    return true;
}

static Family family_of(const Column *y, CodingRequest request) {
    if (request.family) return *request.family;
    if (!(request.accepts & ACCEPTS_BINOMIAL)) return FAMILY_GAUSSIAN;
    const bool numeric = y->kind == COLUMN_NUMBER && request.accepts & ACCEPTS_GAUSSIAN;
    return numeric ? FAMILY_GAUSSIAN : FAMILY_BINOMIAL;
}

bool choose_coding(Task *task, const Design *design, CodingRequest request, Coding *coding) {
    if (design->responses == 0) return fail(task, "the formula has no response");
    if (design->responses > 1 && !(request.accepts & ACCEPTS_SEVERAL_RESPONSES))
        return fail(task, "takes one response, not %zu (ols, ridge and lasso take several)",
                    design->responses);
    *coding = (Coding){.family = family_of(design->y[0], request)};
    if (coding->family == FAMILY_GAUSSIAN)
        return !request.event ||
               fail(task, "'event' is for a binary response; a response of 0 and 1 "
                          "needs family=\"binomial\"");
    if (design->responses > 1) return fail(task, "several responses at once must all be numbers");
    return choose_event(task, design->y[0], design->response_names->items[0], request.event,
                        coding);
}

const double *coded_response(Task *task, const Coding *coding, const Column *y, const char *name) {
    if (coding->family == FAMILY_GAUSSIAN && y->kind == COLUMN_FACTOR) {
        fail(task, "the response '%s' is text, but this method needs numbers%s", name,
             y->levels->count == 2 ? " (logistic fits a response with two levels)" : "");
        return NULL;
    }
    if (coding->family == FAMILY_GAUSSIAN) return y->values;
    double *coded = NEW(task, double, y->length);
    for (size_t i = 0; coded && i < y->length; i++) {
        const double value = y->values[i];
        if (value != 0 && value != 1 && !isnan(value)) {
            fail(task,
                 "the response '%s' must be 0 or 1, true or false, or have two levels, but it has "
                 "the value %g",
                 name, value);
            return NULL;
        }
        coded[i] = isnan(value) ? NAN : (double)(value == coding->event);
    }
    return coded;
}
