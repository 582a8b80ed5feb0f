#include "frame/write_csv.h"

#include "base/decimal.h"
#include "base/output_file.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "frame/fields.h"
#include "frame/spelling.h"

enum { BLOCK_BYTES = 1 << 20, BLOCKS_A_ROUND = 8 };

typedef enum {
    AS_NEEDED,
    ALWAYS_QUOTED, /* in a column marked as text: see Field in frame/layout.h */
    UNMISTAKABLE,  /* guards whatever could pass for something else, where no mark is possible */
} Quoting;

/* Numbers, or the cells that the values index. */
typedef struct Outlet {
    const double *values; /* NULL for row names, which have a cell each */
    const Span *cells;
} Outlet;

typedef struct Buffer {
    char *text;
    size_t size;
} Buffer;

/* Each round formats some blocks of rows while one thread writes those of the round before. */
typedef struct Writer {
    OutputFile *file;
    Outlet *outlets;
    size_t width, rows;
    size_t longest_row, block_rows;
    size_t first_row; /* of the round */
    Buffer *filling, *filled;
} Writer;

static const char *quoted_cell(Task *task, const char *text, Quoting quoting) {
    const Span span = span_of(text);
    const bool guarded =
        needs_guard(task, text) || (quoting == UNMISTAKABLE && spells_more_than_text(span));
    if (!guarded && quoting != ALWAYS_QUOTED && can_stand_bare(span)) return text;
    char *cell = NEW(task, char, 2 * span.length + sizeof "\"'\""), *out = cell;
    if (!cell) return NULL;
    *out++ = '"';
    if (guarded) *out++ = GUARD;
    for (; *text; *out++ = *text++)
        if (*text == '"') *out++ = '"';
    memcpy(out, "\"", sizeof "\"");
    return cell;
}

const char *csv_cell(Task *task, const char *text) {
    return quoted_cell(task, text, AS_NEEDED);
}

static const char *checked_cell(Task *task, const char *text, Quoting quoting) {
    if (!is_text(span_of(text))) fail(task, "the frame holds text that is not UTF-8");
    return quoted_cell(task, text, quoting);
}

static bool could_be_misread(const Column *column) {
    for (size_t k = 0; column->levels && k < column->levels->count; k++)
        if (spells_more_than_text(span_of(column->levels->items[k]))) return true;
    return false;
}

static bool name_is_bare(Task *task, const char *name) {
    return csv_cell(task, name) == name;
}

/* A mark shows only beside a name that stays bare. */
static Quoting *choose_quoting(Task *task, const Frame *frame) {
    Quoting *quoting = NEW(task, Quoting, frame->count);
    bool can_mark = false;
    for (size_t j = 0; quoting && j < frame->count; j++) {
        quoting[j] = could_be_misread(frame->columns[j]) ? UNMISTAKABLE : AS_NEEDED;
        can_mark |= quoting[j] == AS_NEEDED && name_is_bare(task, frame->names->items[j]);
    }
    for (size_t j = 0; can_mark && j < frame->count; j++)
        if (quoting[j] == UNMISTAKABLE && name_is_bare(task, frame->names->items[j]))
            quoting[j] = ALWAYS_QUOTED;
    return quoting;
}

static bool write_text(Task *task, const Writer *writer, const char *text) {
    return text && output_write(task, writer->file, text, strlen(text));
}

static Quoting quoting_of_name(const char *name, Quoting of_cells) {
    if (strcmp(name, "row.names") == 0) return UNMISTAKABLE;
    return of_cells == ALWAYS_QUOTED ? ALWAYS_QUOTED : AS_NEEDED;
}

/* Row names come first, under an empty name, as R writes them. */
static bool write_header(Task *task, const Writer *writer, const Frame *frame,
                         const Quoting *quoting) {
    const bool has_row_names = writer->width > frame->count;
    if (has_row_names) write_text(task, writer, "\"\"");
    for (size_t j = 0; j < frame->count && !failed(task); j++) {
        const char *name = frame->names->items[j];
        if (j || has_row_names) write_text(task, writer, ",");
        const Quoting style = quoting_of_name(name, quoting[j]);
        write_text(task, writer, checked_cell(task, name, style));
    }
    return write_text(task, writer, "\n") && !failed(task);
}

static const Span *cells_for(Task *task, Writer *writer, const Names *texts, Quoting quoting) {
    Span *cells = NEW(task, Span, texts->count);
    size_t longest = 0;
    for (size_t k = 0; k < texts->count && keep_going(task); k++) {
        const char *cell = checked_cell(task, texts->items[k], quoting);
        if (cell) cells[k] = span_of(cell);
        if (cell) longest = max_size(longest, cells[k].length);
    }
    writer->longest_row += longest;
    return cells;
}

static bool make_outlets(Task *task, Writer *writer, const Frame *frame, const Quoting *quoting) {
    static const Span booleans[] = {LITERAL("FALSE"), LITERAL("TRUE")};
    Outlet *outlet = writer->outlets = NEW_ZEROS(task, Outlet, writer->width);
    if (!outlet) return false;
    writer->longest_row = writer->width * DECIMAL_SIZE;
    if (frame->row_names) outlet->cells = cells_for(task, writer, frame->row_names, AS_NEEDED);
    outlet += writer->width - frame->count;
    for (size_t j = 0; j < frame->count && !failed(task); j++) {
        const Column *column = frame->columns[j];
        outlet[j].values = column->values;
        if (column->kind == COLUMN_BOOLEAN) outlet[j].cells = booleans;
        if (column->kind == COLUMN_FACTOR)
            outlet[j].cells = cells_for(task, writer, column->levels, quoting[j]);
    }
    return !failed(task);
}

static char *format_cell(char *out, const Outlet *outlet, size_t row) {
    const double value = outlet->values ? outlet->values[row] : (double)(row + !outlet->cells);
    if (!isfinite(value)) return stpcpy(out, isnan(value) ? "NA" : value > 0 ? "Inf" : "-Inf");
    if (!outlet->cells) return write_decimal(out, value);
    const Span cell = outlet->cells[(size_t)value];
    return mempcpy(out, cell.text, cell.length);
}

static void format_block(const Writer *writer, size_t index) {
    const size_t start = writer->first_row + index * writer->block_rows;
    const size_t end = min_size(start + writer->block_rows, writer->rows);
    Buffer *buffer = &writer->filling[index];
    char *out = buffer->text;
    for (size_t row = start; row < end; row++) {
        for (size_t j = 0; j < writer->width; j++) {
            out = format_cell(out, &writer->outlets[j], row);
            *out++ = ',';
        }
        out[-1] = '\n';
    }
    buffer->size = (size_t)(out - buffer->text);
}

static bool write_or_format(Task *task, size_t index, void *context) {
    const Writer *writer = context;
    if (index) format_block(writer, index - 1);
    for (size_t i = 0; !index && i < BLOCKS_A_ROUND && !failed(task); i++)
        output_write(task, writer->file, writer->filled[i].text, writer->filled[i].size);
    return !failed(task);
}

static bool write_rows(Task *task, Writer *writer) {
    Buffer buffers[2 * BLOCKS_A_ROUND];
    writer->block_rows = max_size(BLOCK_BYTES / writer->longest_row, 1);
    const size_t blocks = block_count(writer->rows, writer->block_rows);
    const size_t room = min_size(writer->block_rows, writer->rows) * writer->longest_row;
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = (Buffer){NEW(task, char, i < blocks ? room : 0), 0};
    for (size_t round = 0; round <= block_count(blocks, BLOCKS_A_ROUND); round++) {
        writer->first_row = round * BLOCKS_A_ROUND * writer->block_rows;
        writer->filling = buffers + round % 2 * BLOCKS_A_ROUND;
        writer->filled = buffers + (round + 1) % 2 * BLOCKS_A_ROUND;
        if (!parallel_for_if(task, blocks > 1, 1 + BLOCKS_A_ROUND, write_or_format, writer))
            return false;
        progress_report(task, "writing",
                        (double)min_size(writer->first_row, writer->rows) /
                            (double)(writer->rows + 1));
    }
    return true;
}

bool write_csv(Task *task, const Frame *frame, const char *path) {
    /* Without columns, the rows need names to be seen at all. */
    Writer writer = {.width = frame->count + (frame->row_names || !frame->count),
                     .rows = frame->rows};
    const Quoting *quoting = choose_quoting(task, frame);
    if (failed(task) || !make_outlets(task, &writer, frame, quoting)) return false;
    writer.file = output_open(task, path);
    return writer.file && write_header(task, &writer, frame, quoting) &&
           write_rows(task, &writer) && output_commit(task, writer.file);
}
