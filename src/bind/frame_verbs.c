/* drop_na, sort_by, tabulate and split. */
#include "base/random.h"
#include "base/sort.h"
#include "bind/convert.h"
#include "bind/keys.h"
#include "bind/library.h"
#include "bind/messages.h"
#include "bind/written_order.h"
#include "expr/groups.h"

bool add_keys(Call *call, FrameBuilder *keys, const Frame *data, int slot, const char *name) {
    Task *task = call->task;
    const Column *key = to_column(task, call->L, slot);
    if (!key)
        return fail(task, "a column's name or a vector is needed, not %s%s",
                    describe_value(task, call->L, slot),
                    lua_isboolean(call->L, slot) ? LONE_BOOLEAN_HINT : "");
    const Names *names =
        data && !lua_isuserdata(call->L, slot) ? to_names(task, call->L, slot) : NULL;
    for (size_t j = 0; names && j < names->count; j++)
        builder_add(task, keys, names->items[j], frame_require(task, data, names->items[j]));
    if (names || failed(task)) return !failed(task);
    if (keys->rows == NOT_FOUND) keys->rows = key->length;
    if (key->length != keys->rows)
        return fail(task, "a vector of %zu element%s was given for %zu rows", key->length,
                    plural(key->length), keys->rows);
    return builder_add(task, keys, name, key);
}

/* Adds the keys that `...` took. */
static bool add_rest_keys(Call *call, FrameBuilder *keys, const Frame *data) {
    for (int i = 0; i < call->rest_count && !failed(call->task); i++)
        add_keys(call, keys, data, call->rest_slot + i,
                 text_format(call->task, "value%zu", keys->names.count + 1));
    return !failed(call->task);
}

static uint32_t *complete_rows(Task *task, Column *const *columns, size_t count, size_t *rows) {
    uint32_t *kept = row_run(task, 0, *rows);
    for (size_t j = 0; kept && j < count; j++) {
        const double *values = columns[j]->values;
        const size_t candidates = *rows;
        if (!count_missing(values, columns[j]->length)) continue;
        *rows = 0;
        for (size_t i = 0; i < candidates; i++) {
            const uint32_t row = kept[*rows] = kept[i];
            *rows += !isnan(values[row]);
        }
    }
    return kept;
}

static int drop_missing_elements(Call *call) {
    if (call->rest_count) return fail(call->task, "a vector has no columns to name");
    Column *x = arg_object(call, "data");
    size_t count = x->length;
    const uint32_t *rows = complete_rows(call->task, &x, 1, &count);
    return rows ? push_vector(call->L, column_rows(call->task, x, rows, count)) : 0;
}

static int drop_na(Call *call) {
    if (arg_is(call, "data", "vector")) return drop_missing_elements(call);
    Task *task = call->task;
    const Frame *data = arg_object(call, "data");
    FrameBuilder keys = {.rows = data->rows};
    add_rest_keys(call, &keys, data);
    const Frame *judged = call->rest_count ? builder_finish(task, &keys) : data;
    size_t count = data->rows;
    const uint32_t *rows =
        judged ? complete_rows(task, judged->columns, judged->count, &count) : NULL;
    if (!rows) return 0;
    return push_frame(call->L, count == data->rows ? frame_snapshot(task, data)
                                                   : frame_rows(task, data, rows, count));
}

static int sort_by(Call *call) {
    Task *task = call->task;
    const Frame *data = arg_object(call, "data");
    FrameBuilder keys = {.rows = data->rows};
    if (!add_keys(call, &keys, data, arg_slot(call, "by"), "value1") ||
        !add_rest_keys(call, &keys, data))
        return 0;
    const Column *each = arg_object(call, "descending");
    if (each && (each->kind != COLUMN_BOOLEAN || each->length != keys.names.count))
        return fail(task,
                    "'descending' must be true or false, or a list with one of those for each key");
    uint32_t *rows = row_run(task, 0, data->rows);
    for (size_t j = keys.names.count; j-- > 0 && !failed(task);) {
        const bool descending = each ? each->values[j] == 1 : arg_boolean(call, "descending");
        sort_rows(task, keys.columns[j]->values, rows, data->rows,
                  descending ? DESCENDING : ASCENDING);
    }
    return failed(task) ? 0 : push_frame(call->L, frame_rows(task, data, rows, data->rows));
}

static const Frame *tabulated_keys(Call *call) {
    const Frame *data = call->rest_count ? to_object(call->L, call->rest_slot, &frame_class) : NULL;
    const Names *names = other_names(call);
    FrameBuilder keys = {.rows = data ? data->rows : NOT_FOUND};
    if (data) call->rest_slot++, call->rest_count--;
    if (!names || (data && call->rest_count + names->count == 0)) return names ? data : NULL;
    if (call->rest_count == 1)
        add_keys(call, &keys, data, call->rest_slot, "value");
    else
        add_rest_keys(call, &keys, data);
    for (size_t j = 0; j < names->count && !failed(call->task); j++) {
        lua_getfield(call->L, call->named_slot, names->items[j]);
        add_keys(call, &keys, data, lua_gettop(call->L), names->items[j]);
        lua_pop(call->L, 1);
    }
    return builder_finish(call->task, &keys);
}

static int tabulate(Call *call) {
    const Frame *keys = tabulated_keys(call);
    if (!keys) return 0;
    if (keys->count == 0) return fail(call->task, "there is nothing to count");
    return push_frame(call->L, count_combinations(call->task, keys, arg_boolean(call, "wide")));
}

/* As R's i <- sample(n, floor(share * n)); d[i, ]; d[-i, ]. */
static int split(Call *call) {
    Task *task = call->task;
    const Frame *data = arg_object(call, "data");
    const double share = arg_number(call, "share");
    if (share <= 0 || share >= 1)
        return fail(task, "'share' must be between 0 and 1, not %g", share);
    const size_t n = data->rows, size = (size_t)(share * (double)n);
    if (size == 0) return fail(task, "a share of %g of %zu rows is less than one row", share, n);
    uint32_t *drawn = NEW(task, uint32_t, size), *rest = row_run(task, 0, n);
    if (failed(task) || !sample_without_replacement(task, main_stream(), n, size, drawn)) return 0;
    for (size_t i = 0; i < size; i++) rest[drawn[i]] = NO_ROW;
    for (size_t i = 0, kept = 0; i < n; i++) {
        const uint32_t row = rest[kept] = rest[i];
        kept += row != NO_ROW;
    }
    if (!push_frame(call->L, frame_rows(task, data, drawn, size))) return 0;
    return 1 + push_frame(call->L, frame_rows(task, data, rest, n - size));
}

void open_frame_verbs(lua_State *L) {
    static const Function functions[] = {
        {"drop_na", "data: frame|vector, ...", .body = drop_na},
        {"sort_by", "data: frame, by: vector, ..., descending: boolean|vector = false",
         .body = sort_by},
        {"tabulate", "..., wide: boolean = false, **", .body = tabulate},
        {"split", "data: frame, share: number", .body = split},
        {0}};
    define_functions(L, functions);
}
