/* The rows that a model uses. Every number on them is finite, so no later stage scans them. */
#include "expr/summaries.h"
#include "formula/finite.h"
#include "formula/formula.h"
#include "formula/terms.h"
#include "frame/matrices.h"

/* The inputs, and then the columns of the matrix, as bare numbers. */
typedef struct Numbers {
    size_t count;
    const double **columns;
} Numbers;

static Numbers numbers_of(Task *task, const ModelFrame *frame) {
    const Frame *variables = frame->variables;
    const size_t count = variables->count + (frame->matrix ? frame->matrix->columns : 0);
    const double **columns = NEW(task, const double *, count);
    for (size_t j = 0; columns && j < count; j++)
        columns[j] = j < variables->count
                         ? variables->columns[j]->values
                         : dense_column(matrix_view(frame->matrix), j - variables->count);
    return (Numbers){count, columns};
}

static const char *name_of(const ModelFrame *frame, size_t j) {
    const Names *inputs = frame->terms->inputs;
    return j < inputs->count ? inputs->items[j] : frame->terms->names->items[j - inputs->count];
}

/* NULL if there is no row to drop. */
static bool *rows_to_drop(Task *task, Numbers numbers, const bool *finite, size_t rows,
                          const bool *excluded) {
    bool *dropped = excluded ? NEW_COPY(task, bool, excluded, rows) : NULL;
    for (size_t j = 0; j < numbers.count && !failed(task); j++) {
        if (finite[j]) continue;
        if (!dropped) dropped = NEW_ZEROS(task, bool, rows);
        const double *x = numbers.columns[j];
        for (size_t i = 0; dropped && i < rows; i++) dropped[i] |= isnan(x[i]) != 0;
    }
    return dropped;
}

static bool refuse_no_rows(Task *task, const ModelFrame *frame, Numbers numbers) {
    for (size_t j = 0; j < numbers.count; j++)
        if (count_missing(numbers.columns[j], frame->data_rows) == frame->data_rows)
            return fail(task, "'%s' is missing in every row", name_of(frame, j));
    return fail(task, "no rows are left: each of the %zu has a missing value or is excluded",
                frame->data_rows);
}

/* The count of dropped rows is seen only when a model is printed. That is too quiet when a column
 * of notes, say, takes most of the data with it. */
static void warn_of_sparse_input(Task *task, const ModelFrame *frame, Numbers numbers) {
    for (size_t j = 0; j < numbers.count; j++) {
        const size_t missing = count_missing(numbers.columns[j], frame->data_rows);
        if (2 * missing <= frame->data_rows) continue;
        warning(task, "'%s' is missing in %zu of the %zu rows, so they are dropped",
                name_of(frame, j), missing, frame->data_rows);
        return;
    }
}

static bool drop_rows(Task *task, ModelFrame *frame, Numbers numbers, const bool *dropped) {
    size_t count = 0;
    for (size_t i = 0; i < frame->data_rows; i++) count += !dropped[i];
    if (count == frame->data_rows) return true;
    if (count == 0) return refuse_no_rows(task, frame, numbers);
    if (2 * count < frame->data_rows) warn_of_sparse_input(task, frame, numbers);
    uint32_t *kept = object_new(task, count, sizeof *kept, NULL);
    if (!kept) return false;
    for (size_t i = 0, k = 0; k < count; i++)
        if (!dropped[i]) kept[k++] = (uint32_t)i;
    frame->kept = kept;
    frame->variables = frame_rows(task, frame->variables, kept, count);
    if (frame->matrix) frame->matrix = matrix_rows(task, frame->matrix, kept, count);
    return !failed(task);
}

static ModelFrame *keep_frame(Task *task, const ModelFrame *draft) {
    ModelFrame *frame = failed(task) ? NULL : keep_begin(task, sizeof *frame);
    if (!frame) return NULL;
    *frame = *draft;
    const void *const parts[] = {frame->terms, frame->variables, frame->kept, frame->matrix};
    for (size_t i = 0; i < COUNT_OF(parts); i++) hold(task, parts[i]);
    keep_end(task, frame);
    return failed(task) ? NULL : frame;
}

static ModelFrame *complete_rows(Task *task, ModelFrame frame, const bool *excluded) {
    if (failed(task)) return NULL;
    const size_t rows = frame.data_rows = frame.variables->rows;
    if (rows == 0) fail(task, "the data has no rows");
    Numbers numbers = numbers_of(task, &frame);
    const bool *finite = finite_columns(task, numbers.columns, numbers.count, rows);
    const bool *dropped = finite ? rows_to_drop(task, numbers, finite, rows, excluded) : NULL;
    if (dropped && drop_rows(task, &frame, numbers, dropped)) numbers = numbers_of(task, &frame);
    for (size_t j = 0; j < numbers.count && !failed(task); j++)
        if (!finite[j])
            refuse_infinite(task, name_of(&frame, j), numbers.columns[j], frame.variables->rows,
                            frame.kept);
    return keep_frame(task, &frame);
}

static ModelFrame *frame_of_formula(Task *task, const Formula *formula, const Frame *data,
                                    const bool *excluded) {
    ModelFrame frame = {0};
    if (data && data->rows == 0)
        fail(task, "the data has no rows");
    else
        frame.terms = resolve_terms(task, formula, data, &frame.variables);
    return complete_rows(task, frame, excluded);
}

ModelFrame *model_frame(Task *task, const Formula *formula, const Frame *data,
                        const bool *excluded) {
    if (formula->sides.response) return frame_of_formula(task, formula, data, excluded);
    fail(task, "the formula needs a response before the '~'");
    return NULL;
}

ModelFrame *model_frame_any_side(Task *task, const Formula *formula, const Frame *data) {
    return frame_of_formula(task, formula, data, NULL);
}

ModelFrame *model_frame_of_matrix(Task *task, const Matrix *x, const Frame *y,
                                  const bool *excluded) {
    if (x->rows != y->rows) {
        fail(task, "the matrix has %zu rows, but the response has %zu", x->rows, y->rows);
        return NULL;
    }
    const ModelFrame frame = {.terms = matrix_terms(task, x, y),
                              .variables = frame_snapshot(task, y),
                              .matrix = matrix_snapshot(task, x)};
    return complete_rows(task, frame, excluded);
}

const Frame *model_frame_columns(Task *task, const ModelFrame *frame) {
    const Frame *variables = frame->variables;
    if (!frame->matrix) return variables;
    const size_t count = variables->count + frame->matrix->columns;
    const char **names = NEW(task, const char *, count);
    Column **columns = NEW(task, Column *, count);
    for (size_t j = 0; j < count && !failed(task); j++) {
        names[j] = name_of(frame, j);
        columns[j] = j < variables->count
                         ? variables->columns[j]
                         : matrix_column(task, frame->matrix, j - variables->count);
    }
    if (failed(task)) return NULL;
    Frame *all = frame_new(task, variables->rows, names_new(task, names, count), columns);
    for (Tag tag = 0; all && tag < TAG_COUNT; tag++) all->tags[tag] = retain(variables->tags[tag]);
    return all;
}
