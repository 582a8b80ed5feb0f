/* A column is scanned as numbers until a cell shows that it is more than that. Such columns are
 * scanned again as text, so a type comes from all the rows and no cell's spelling is lost. */
#include "frame/raw_columns.h"

#include <stdatomic.h>

#include "base/decimal.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "frame/blocks.h"
#include "frame/faults.h"
#include "frame/levels.h"
#include "frame/short_numbers.h"
#include "frame/spelling.h"

#define NOT_IN_UTF8 '\xff'

typedef enum { AS_NUMBERS, AS_TEXT, ALREADY_READ } Mode;

typedef struct Target {
    Mode mode;
    size_t run;         /* how many columns from here on are read as numbers */
    atomic_bool misfit; /* a cell was not a plain number */
} Target;

/* Each thread numbers the cells that it meets, in a task that outlasts its blocks. */
typedef struct Collector {
    Task task;
    Dictionary *dictionaries; /* one for each column */
} Collector;

/* An object. */
typedef struct Scan {
    const Layout *layout;
    Blocks blocks;
    Target *targets;
    double **values; /* of each column */
    char decimal;    /* in plain numbers */
    size_t thread_count;
    Collector collectors[];
} Scan;

/* One block's place in a scan. */
typedef struct Cursor {
    Task *task;
    Scan *scan;
    Collector *collector;
    Scanner scanner;
    const char *text;
    size_t offset; /* of the text in the source */
} Cursor;

static void scan_finalize(void *object) {
    Scan *scan = object;
    for (size_t i = 0; i < scan->thread_count; i++) task_end(&scan->collectors[i].task);
}

static size_t offset_of(const Cursor *cursor, const char *at) {
    return cursor->offset + (size_t)(at - cursor->text);
}

/* A quick test for what spells_code() must look at. */
static bool may_be_code(const char *text, double value) {
    return has_leading_zero(text) || value >= EXACT_LIMIT;
}

/* A number with padding or quotes, an infinity, or a missing value. */
static bool read_plain_number(const Scan *scan, Span cell, double *value) {
    const Layout *layout = scan->layout;
    const Span inside = inside_quotes(&layout->dialect, cell);
    if (inside.length &&
        scan_decimal(inside.text, scan->decimal, value) == inside.text + inside.length)
        return !(may_be_code(inside.text, *value) && spells_code(inside));
    *value = NAN;
    return spells_missing(inside) || span_among(inside, layout->options->missing) ||
           (spells_number(inside, layout->decimal, value) && isinf(*value));
}

static bool collect_text(Cursor *cursor, size_t column, Span cell, double *value) {
    Task *keeper = &cursor->collector->task;
    Dictionary *dictionary = &cursor->collector->dictionaries[column];
    const size_t known = dictionary->count;
    const size_t number = dictionary_add(keeper, dictionary, cell.text, cell.length);
    if (number == NOT_FOUND) return fail_as(cursor->task, keeper->failure, "%s", keeper->message);
    *value = (double)number;
    return number < known || is_text(cell) ||
           fail_as_not_text(cursor->task, cursor->scan->layout->source,
                            offset_of(cursor, cell.text));
}

static bool store_cell(Cursor *cursor, size_t column, size_t row, Span cell) {
    Target *target = &cursor->scan->targets[column];
    double *value = &cursor->scan->values[column][row];
    if (target->mode == AS_TEXT) return collect_text(cursor, column, cell, value);
    if (target->mode == AS_NUMBERS && !target->misfit &&
        !read_plain_number(cursor->scan, cell, value))
        target->misfit = true;
    return true;
}

/* One bare number of any length, on the terms of take_short_numbers(). */
static size_t take_number(const Scan *scan, const char **text, double *value) {
    const char *end = scan_decimal(*text, scan->decimal, value);
    if (!end || may_be_code(*text, *value)) return 0;
    if (*end != scan->layout->dialect.separator && !is_line_end(*end)) return 0;
    *text = end + 1;
    return 1;
}

/* Returns the column at which the bare numbers stop. */
static size_t take_numbers(const Scan *scan, Scanner *scanner, size_t column, size_t row) {
    const char separator = scan->layout->dialect.separator;
    const size_t end = column + scan->targets[column].run;
    for (bool are_short = true; column < end;) {
        const size_t taken = are_short
                                 ? take_short_numbers(&scanner->at, scan->decimal, separator,
                                                      scan->values + column, end - column, row)
                                 : take_number(scan, &scanner->at, &scan->values[column][row]);
        if (!taken && !are_short) break;
        are_short &= taken > 0;
        column += taken;
        if (taken && is_line_end(scanner->at[-1])) {
            scanner->at = after_line_end(scanner->at - 1);
            scanner->record_ended = true;
            break;
        }
    }
    return column;
}

static bool scan_record(Cursor *cursor, size_t row) {
    Scanner *scanner = &cursor->scanner;
    const Layout *layout = cursor->scan->layout;
    const char *start = scanner->at;
    size_t count = 0;
    bool overflows = false;
    for (Span cell; !scanner->record_ended; count++) {
        if (count < layout->width) count = take_numbers(cursor->scan, scanner, count, row);
        if (scanner->record_ended || !next_cell(scanner, &cell)) break;
        if (count >= layout->width)
            overflows |= inside_quotes(&layout->dialect, cell).length > 0;
        else if (!store_cell(cursor, count, row, cell))
            return false;
    }
    if (scanner->open_quote) return fail_as_changed(cursor->task);
    return (count >= layout->width && !overflows) ||
           fail_as_ragged(cursor->task, layout->source, offset_of(cursor, start), count,
                          layout->width);
}

/* A record for which there is no room is too short to be a row, unless the file has changed. */
static bool refuse_record(Cursor *cursor) {
    const Layout *layout = cursor->scan->layout;
    const size_t offset = offset_of(cursor, cursor->scanner.at);
    size_t count = 0;
    for (Span cell; next_cell(&cursor->scanner, &cell);) count++;
    if (count >= layout->width || cursor->scanner.open_quote) return fail_as_changed(cursor->task);
    return fail_as_ragged(cursor->task, layout->source, offset, count, layout->width);
}

static bool scan_records(Cursor *cursor, Block *block) {
    size_t rows = 0;
    for (; next_record(&cursor->scanner); rows++) {
        if (rows == block->room) return refuse_record(cursor);
        if (!scan_record(cursor, block->first_row + rows)) return false;
    }
    const bool same = block->rows == NOT_FOUND || block->rows == rows;
    block->rows = rows;
    return same || fail_as_changed(cursor->task);
}

static bool scan_block(Task *task, size_t index, void *context) {
    Scan *scan = context;
    Block *block = &scan->blocks.items[index];
    const size_t size = block->end - block->start;
    const char *text = source_text(task, scan->layout->source, block->start, size);
    if (!text) return false;
    progress_report(task, "reading", (double)index / (double)scan->blocks.count);
    block->thread = thread_index(task);
    Cursor cursor = {task,
                     scan,
                     &scan->collectors[block->thread],
                     {&scan->layout->dialect, text, text + size, false, NULL},
                     text,
                     block->start};
    return scan_records(&cursor, block);
}

/* Joins the threads' dictionaries, and renumbers each block's cells to match. */
static bool gather_cells(Task *task, const Scan *scan, size_t column, RawColumn *raw) {
    size_t starts[MAX_THREADS];
    for (size_t i = 0; i < scan->thread_count; i++) {
        starts[i] = raw->cell_count;
        raw->cell_count += scan->collectors[i].dictionaries[column].count;
    }
    raw->is_text = true;
    raw->cells = NEW(task, const char *, raw->cell_count);
    if (!raw->cells) return false;
    for (size_t i = 0; i < scan->thread_count; i++) {
        const Dictionary *dictionary = &scan->collectors[i].dictionaries[column];
        for (size_t k = 0; k < dictionary->count; k++)
            raw->cells[starts[i] + k] = dictionary->items[k];
    }
    for (const Block *block = scan->blocks.items; block < scan->blocks.items + scan->blocks.count;
         block++)
        for (size_t i = 0; block->thread && i < block->rows; i++)
            raw->column->values[block->first_row + i] += (double)starts[block->thread];
    return true;
}

/* Row names are nearly always 1, 2, 3 or 0, 1, 2, which need no text. */
static bool counts_rows(const Scan *scan) {
    const double *values = scan->values[0];
    double next = NAN;
    for (const Block *block = scan->blocks.items; block < scan->blocks.items + scan->blocks.count;
         block++)
        for (size_t i = 0; i < block->rows; i++) {
            if (isnan(next)) next = values[block->first_row] != 0;
            if (values[block->first_row + i] != next++) return false;
        }
    return true;
}

/* One pass over the blocks. Afterwards the misfits are due as text; true if there are any. */
static bool run_pass(Task *task, Scan *scan, RawColumn *raw) {
    Target *targets = scan->targets;
    for (size_t j = scan->layout->width, run = 0; j-- > 0;)
        targets[j].run = run = targets[j].mode == AS_NUMBERS ? run + 1 : 0;
    if (!parallel_for(task, scan->blocks.count, scan_block, scan)) return false;
    if (scan->layout->has_row_names && targets->mode == AS_NUMBERS && !targets->misfit)
        targets->misfit = !counts_rows(scan);
    bool more = false;
    for (size_t j = 0; j < scan->layout->width; j++) {
        if (targets[j].mode == AS_TEXT && !gather_cells(task, scan, j, &raw[j])) return false;
        targets[j].mode =
            targets[j].mode == AS_NUMBERS && targets[j].misfit ? AS_TEXT : ALREADY_READ;
        more |= targets[j].mode == AS_TEXT;
    }
    return more;
}

static Mode first_mode(const Field *field) {
    const bool asked = field->type == TYPE_TEXT || field->type == TYPE_BOOLEAN;
    return asked || field->marked_as_text || field->expects_text ? AS_TEXT : AS_NUMBERS;
}

/* Where a decimal comma is only likely, or needs quotes, no number with a mark is plain. */
static char plain_decimal(const Layout *layout) {
    const bool clear = layout->decimal_known && layout->dialect.separator != ',';
    return layout->decimal == '.' || clear ? layout->decimal : NOT_IN_UTF8;
}

static Scan *scan_new(Task *task, const Layout *layout, Blocks blocks, RawColumn *raw) {
    const size_t threads = blocks.count > 1 ? thread_count() : 1;
    Scan *scan = object_new(task, 1, sizeof *scan + threads * sizeof(Collector), scan_finalize);
    if (!scan) return NULL;
    *scan = (Scan){layout, blocks, .decimal = plain_decimal(layout), .thread_count = threads};
    scan->targets = NEW_ZEROS(task, Target, layout->width);
    scan->values = NEW(task, double *, layout->width);
    for (size_t i = 0; i < threads; i++) {
        task_begin(&scan->collectors[i].task);
        scan->collectors[i].dictionaries = NEW_ZEROS(task, Dictionary, layout->width);
    }
    for (size_t i = 0; i < blocks.count; i++) blocks.items[i].rows = NOT_FOUND;
    for (size_t j = 0; j < layout->width && !failed(task); j++) {
        raw[j] = (RawColumn){.column = column_new(task, COLUMN_NUMBER, blocks.room)};
        if (raw[j].column) scan->values[j] = raw[j].column->values;
        scan->targets[j].mode = first_mode(&layout->fields[j]);
    }
    return failed(task) ? NULL : scan;
}

/* Closes the gaps that empty lines and cells of several lines leave between the blocks. */
static void close_gaps(const Blocks *blocks, Column *column) {
    column->length = 0;
    for (const Block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (block->first_row != column->length)
            memmove(column->values + column->length, column->values + block->first_row,
                    block->rows * sizeof *column->values);
        column->length += block->rows;
    }
}

static bool scan_blocks(Task *task, const Layout *layout, Blocks blocks, RawColumn *raw) {
    Scan *scan = scan_new(task, layout, blocks, raw);
    if (!scan) return false;
    while (run_pass(task, scan, raw)) continue;
    for (size_t j = 0; j < layout->width && !failed(task); j++) close_gaps(&blocks, raw[j].column);
    return !failed(task);
}

RawColumn *scan_columns(Task *task, const Layout *layout) {
    RawColumn *raw = NEW(task, RawColumn, layout->width);
    const Arena mark = task_mark(task);
    Blocks blocks;
    if (raw && cut_at_lines(task, layout, &blocks) && scan_blocks(task, layout, blocks, raw))
        return raw;
    /* A cut inside a quoted cell looks like a fault in the file, so only exact cuts can tell. */
    if (task->failure != FAILURE_INPUT) return NULL;
    task->failure = FAILURE_NONE;
    task_rewind(task, mark);
    return cut_at_records(task, layout, &blocks) && scan_blocks(task, layout, blocks, raw) ? raw
                                                                                           : NULL;
}
