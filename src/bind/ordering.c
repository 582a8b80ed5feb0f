/* Sorting vectors, and finding elements in them. */
#include "base/sort.h"
#include "bind/library.h"
#include "bind/vector.h"
#include "expr/factors.h"
#include "expr/operations.h"
#include "expr/subscripts.h"
#include "expr/summaries.h"

static SortDirection arg_direction(const Call *call) {
    return arg_boolean(call, "decreasing") ? DESCENDING : ASCENDING;
}

static int sort(Call *call) {
    const Column *x = arg_object(call, "x");
    if (x->names) {
        const uint32_t *rows = order_numbers(call->task, x->values, x->length, arg_direction(call));
        return rows ? push_vector(call->L, column_rows(call->task, x, rows, x->length)) : 0;
    }
    Column *sorted = column_snapshot(call->task, x);
    if (!sorted || !column_writable(call->task, sorted)) return 0;
    sort_numbers(call->task, sorted->values, sorted->length, arg_direction(call));
    return push_vector(call->L, sorted);
}

/* Sorts by the keys that break ties, last first. */
static bool order_by_rest(Call *call, uint32_t *rows, size_t length) {
    for (int slot = call->rest_slot + call->rest_count - 1; slot >= call->rest_slot; slot--) {
        const Column *key = to_column(call->task, call->L, slot);
        if (!key || key->length != length)
            return fail(call->task, "argument %d must be a vector of %zu elements, like the first",
                        slot, length);
        if (!sort_rows(call->task, key->values, rows, length, arg_direction(call))) return false;
    }
    return true;
}

static int order(Call *call) {
    const Column *x = arg_object(call, "x");
    uint32_t *rows = NEW(call->task, uint32_t, x->length);
    if (!rows) return 0;
    for (size_t i = 0; i < x->length; i++) rows[i] = (uint32_t)i;
    if (!order_by_rest(call, rows, x->length) ||
        !sort_rows(call->task, x->values, rows, x->length, arg_direction(call)))
        return 0;
    return push_vector(call->L, column_of_positions(call->task, rows, x->length));
}

static int unique(Call *call) {
    Column x = *(const Column *)arg_object(call, "x");
    x.names = NULL;
    size_t count;
    const uint32_t *rows = distinct_rows(call->task, &x, NULL, &count);
    return rows ? push_vector(call->L, column_rows(call->task, &x, rows, count)) : 0;
}

static int which(Call *call) {
    const Column *x = arg_object(call, "x");
    uint32_t *rows = NEW(call->task, uint32_t, x->length);
    if (!rows || !require_truth(call->task, x, "which")) return 0;
    size_t count = 0;
    for (size_t i = 0; i < x->length; i++) {
        rows[count] = (uint32_t)i;
        count += x->values[i] > 0;
    }
    Column *result = column_of_positions(call->task, rows, count);
    if (result && x->names) result->names = retain(names_at(call->task, x->names, rows, count));
    return push_vector(call->L, result);
}

static int which_extreme(Call *call) {
    const Column *x = arg_object(call, "x");
    const Summary summary = *(const Summary *)call->function->data;
    const double extreme = summarize_column(call->task, summary, x, true);
    for (size_t i = 0; i < x->length; i++)
        if (x->values[i] == extreme) return push_number(call->L, (double)i + 1);
    return fail(call->task, "'x' has no values%s", x->length ? " but NA" : "");
}

static const Function functions[] = {
    {"sort", "x: vector, decreasing: boolean = false", .body = sort},
    {"order", "x: vector, ..., decreasing: boolean = false", .body = order},
    {"unique", "x: vector", .body = unique},
    {"which", "x: vector", .body = which},
    {"which_min", "x: numbers", which_extreme, .data = &(const Summary){SUMMARY_MIN}},
    {"which_max", "x: numbers", which_extreme, .data = &(const Summary){SUMMARY_MAX}},
    {0},
};

void open_ordering(lua_State *L) {
    define_functions(L, functions);
}
