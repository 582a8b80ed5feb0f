/* From the values of the variables to the columns of the design. */
#include "base/parallel.h"
#include "formula/finite.h"
#include "formula/frozen.h"

enum { BLOCK_ROWS = 2048, WORTH_THREADS = 1 << 18 };

/* Of the columns that must be computed: 32 GB. */
static const size_t max_design_size = 4000000000;

typedef struct Assembly {
    const Layout *layout;
    const DesignSource *source;
    const size_t *computed; /* the columns that are not shared with a variable */
    double *storage;
} Assembly;

/* NULL unless a variable is the column as it stands: numbers, or the codes of up to two levels. */
static const double *shared_column(const Layout *layout, const Value *values, size_t j) {
    const size_t t = layout->term_of[j], k = layout->first_variable[t];
    const Part part = layout->parts[k];
    if (layout->first_variable[t + 1] > k + 1) return NULL;
    if (part.is_categorical && (part.width > 1 || !part.first_level)) return NULL;
    return value_column(values[layout->variables[k]], j - layout->first_column[t])->values;
}

/* A missing code stays NaN, since code·0 is. */
VECTORISED_EXACT static void multiply_in(double *restrict out, const double *restrict x,
                                         size_t count, bool is_first, double level) {
    for (size_t i = 0; i < count; i++) {
        const double factor = level < 0 ? x[i] : x[i] == level ? 1 : x[i] * 0;
        out[i] = is_first ? factor : out[i] * factor;
    }
}

static void fill_rows(const Assembly *assembly, size_t j, size_t first, size_t count, double *out) {
    const Layout *layout = assembly->layout;
    const size_t t = layout->term_of[j];
    size_t rest = j - layout->first_column[t];
    for (size_t k = layout->first_variable[t]; k < layout->first_variable[t + 1]; k++) {
        const Part part = layout->parts[k];
        const size_t place = rest % part.width;
        const Column *column = value_column(assembly->source->values[layout->variables[k]], place);
        multiply_in(out + first, column->values + first, count, k == layout->first_variable[t],
                    part.is_categorical ? (double)(part.first_level + place) : -1);
        rest /= part.width;
    }
}

static bool fill_column(Task *task, size_t index, void *context) {
    const Assembly *assembly = context;
    const size_t j = assembly->computed[index], rows = assembly->source->rows;
    double *out = assembly->storage + index * rows;
    bool finite = true;
    for (size_t first = 0; first < rows; first += BLOCK_ROWS) {
        const size_t count = min_size(BLOCK_ROWS, rows - first);
        fill_rows(assembly, j, first, count, out);
        finite = finite && all_finite(out + first, count);
    }
    return finite || refuse_infinite(task, assembly->layout->names->items[j], out, rows,
                                     assembly->source->data_rows);
}

static bool fill_columns(Task *task, Design *design, const Layout *layout,
                         const DesignSource *source) {
    size_t *computed = NEW(task, size_t, design->columns), count = 0;
    design->x = NEW(task, const double *, design->columns);
    if (failed(task)) return false;
    for (size_t j = 0; j < design->columns; j++)
        if (!(design->x[j] = shared_column(layout, source->values, j))) computed[count++] = j;
    if (count == 0) return true;
    const size_t size = saturating_product(count, design->rows);
    if (size > max_design_size)
        return fail(task,
                    "a design of %zu rows by %zu columns is too large (the limit is %zu numbers)",
                    design->rows, design->columns, max_design_size);
    Assembly assembly = {layout, source, computed, NEW(task, double, size)};
    if (!assembly.storage) return false;
    for (size_t k = 0; k < count; k++) design->x[computed[k]] = assembly.storage + k * design->rows;
    return parallel_for_if(task, size >= WORTH_THREADS, count, fill_column, &assembly);
}

static void list_responses(Task *task, Design *design, const Schema *schema, const Value *values) {
    design->response_names = schema->layout->response_names;
    design->responses = design->response_names->count;
    Column **y = NEW(task, Column *, design->responses);
    for (size_t v = 0, r = 0; y && v < schema->frame->terms->responses; v++)
        for (size_t j = 0; j < value_width(values[v]); j++)
            y[r++] = (Column *)value_column(values[v], j);
    design->y = y;
}

/* The schema keeps its own values alive. */
static void hold_values(Task *task, const Schema *schema, const Value *values) {
    for (size_t v = 0; v < schema->frame->terms->variable_count; v++) {
        if (values[v].column != schema->whole[v].column) hold(task, values[v].column);
        if (values[v].block != schema->whole[v].block) hold(task, values[v].block);
    }
}

Design *assemble_design(Task *task, const Schema *schema, const DesignSource *source) {
    Design *design = failed(task) ? NULL : keep_begin(task, sizeof *design);
    if (!design) return NULL;
    const Terms *terms = schema->frame->terms;
    const Layout *layout = schema->layout;
    *design = (Design){.rows = source->rows,
                       .columns = layout->names->count,
                       .intercept = terms->intercept,
                       .names = layout->names,
                       .terms = terms->names,
                       .term_of = layout->term_of,
                       .first_variable = layout->has_interactions ? layout->first_variable : NULL,
                       .variables = layout->has_interactions ? layout->variables : NULL};
    hold(task, schema);
    hold(task, source->owner);
    hold_values(task, schema, source->values);
    if (source->with_response) list_responses(task, design, schema, source->values);
    if (terms->terms)
        fill_columns(task, design, layout, source);
    else
        design->x = NEW_COPY(task, const double *, source->matrix_columns, design->columns);
    keep_end(task, design);
    return failed(task) ? NULL : design;
}
