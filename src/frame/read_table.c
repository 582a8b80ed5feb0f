#include "frame/read_table.h"

#include "base/decimal.h"
#include "base/progress.h"
#include "frame/fields.h"
#include "frame/read_stat.h"
#include "frame/spelling.h"
#include "frame/text_column.h"
#include "frame/totals.h"

static bool refuse_other_formats(Task *task, const Source *source) {
    static const struct {
        Span signature;
        const char *what;
    } formats[] = {
        {LITERAL("PK\3\4"), "a workbook or a zip archive; save the sheet as CSV, or unpack it"},
        {LITERAL("\xD0\xCF\x11\xE0"), "an Excel workbook; save the sheet as CSV"},
        {LITERAL("\3757zXZ"), "compressed by xz; unpack it, or use gzip"},
        {LITERAL("BZh91AY&SY"), "compressed by bzip2; unpack it, or use gzip"},
        {LITERAL("\x28\xB5\x2F\xFD"), "compressed by zstd; unpack it, or use gzip"},
        {LITERAL("RDX3\nX\n\0"), "an R workspace; save the table with write.csv()"},
        {LITERAL("RDX2\nX\n\0"), "an R workspace; save the table with write.csv()"},
        {LITERAL("X\n\0\0\0"), "an R object; save the table with write.csv()"},
        {LITERAL("PAR1\x15"), "a Parquet file; save the table as CSV"},
        {LITERAL("%PDF-"), "a PDF document; save the table as CSV"},
        {LITERAL("<!DOCTYPE "), "a web page; download the raw file that it shows"},
        {LITERAL("<!doctype "), "a web page; download the raw file that it shows"},
        {LITERAL("<?xml "), "XML; save the table as CSV"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (source_has(task, source, 0, formats[i].signature))
            return fail(task, "this is %s", formats[i].what);
    return !failed(task);
}

/* NULL if they are the usual 1, 2, 3, or all empty. */
static Names *row_names_from(Task *task, const Layout *layout, const RawColumn *raw) {
    const Column *column = raw->column;
    if (!column->length || (!raw->is_text && column->values[0] == 1)) return NULL;
    const char **items = NEW(task, const char *, column->length);
    bool any = false, guarded;
    for (size_t i = 0; i < column->length && keep_going(task); i++) {
        if (raw->is_text) {
            const Span cell = span_of(raw->cells[(size_t)column->values[i]]);
            items[i] = cell_text(task, &layout->dialect, cell, &guarded);
        } else {
            char text[DECIMAL_SIZE], *end = write_decimal(text, column->values[i]);
            *end = '\0';
            items[i] = NEW_COPY(task, char, text, (size_t)(end + 1 - text));
        }
        any |= items[i] && *items[i];
    }
    return any && !failed(task) ? names_new(task, items, column->length) : NULL;
}

static bool is_blank(const RawColumn *raw) {
    for (size_t i = 0; i < raw->column->length; i++)
        if (!isnan(raw->column->values[i])) return false;
    return true;
}

/* A field with neither a name nor a value is only a stray separator. */
static Frame *assemble(Task *task, const Layout *layout, RawColumn *raw) {
    const char **names = NEW(task, const char *, layout->width);
    Column **columns = NEW(task, Column *, layout->width);
    size_t count = 0;
    for (size_t j = layout->has_row_names; j < layout->width && keep_going(task); j++) {
        const Field *field = &layout->fields[j];
        if (!*field->name && layout->width > 1 && is_blank(&raw[j])) continue;
        names[count] = name_or_place(task, field->name, count);
        if (!finish_column(task, layout, field, names[count], &raw[j])) break;
        apply_numeric_marks(raw[j].column, layout->options->missing, layout->decimal);
        columns[count++] = raw[j].column;
    }
    if (failed(task)) return NULL;
    Frame *frame =
        frame_new(task, raw->column->length, distinct_names(task, names, count), columns);
    if (frame && layout->has_row_names)
        frame->row_names = retain(row_names_from(task, layout, raw));
    return failed(task) ? NULL : frame;
}

static Frame *read_text(Task *task, const Source *source, const ReadOptions *options) {
    source = source_decoded(task, source, options->encoding);
    const Layout *layout = source ? find_layout(task, source, options) : NULL;
    RawColumn *raw = layout ? scan_columns(task, layout) : NULL;
    if (!raw) return NULL;
    drop_totals_row(task, layout, raw);
    return assemble(task, layout, raw);
}

static Frame *read_source(Task *task, const Source *source, const char *path,
                          const ReadOptions *options) {
    source = source ? source_unzipped(task, source) : NULL;
    if (!source || !refuse_other_formats(task, source)) return NULL;
    const StatFormat *format = find_stat_format(task, source);
    return format ? read_stat_file(task, source, format, path, options)
                  : read_text(task, source, options);
}

Frame *read_table_from(Task *task, const char *bytes, size_t size, const ReadOptions *options) {
    return read_source(task, source_of_bytes(task, bytes, size), NULL, options);
}

Frame *read_table(Task *task, const char *path, const ReadOptions *options) {
    const Source *source = source_open(task, path);
    if (!source) return NULL;
    Frame *frame = read_source(task, source, path, options);
    if (!frame) fail_within(task, "%.300s", strcmp(path, "-") == 0 ? "standard input" : path);
    return frame;
}
