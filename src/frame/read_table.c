#include "frame/read_table.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "frame/levels.h"

static size_t split_line(char **at, char separator, const char **cells) {
    size_t count = 0;
    for (char *p = *at, last = 0; last != '\n'; *at = ++p) {
        while (*p == ' ' || (separator == ' ' && *p == '\t')) p++;
        if ((!count || separator == ' ') && (*p == '\r' || *p == '\n')) {
            last = *p;
            continue;
        }
        char *out = p;
        cells[count++] = p;
        for (bool quoted = false; *p != '\n'; p++) {
            if (!quoted && (*p == separator || (separator == ' ' && *p == '\t'))) break;
            if (*p == '"') quoted = !quoted;
            if (*p != '"' && *p != '\r') *out++ = *p;
        }
        last = *p;
        *out = '\0';
    }
    return count;
}

static Column *typed_column(Task *task, const char **cells, size_t rows) {
    Column *column = column_new(task, COLUMN_NUMBER, rows);
    for (size_t i = 0; column && i < rows; i++) {
        char *end;
        column->values[i] = strtod(cells[i], &end);
        if (!*cells[i] || !strcmp(cells[i], "NA") || !strcmp(cells[i], "?")) {
            column->values[i] = NAN;
        } else if ((!i || column->kind == COLUMN_BOOLEAN) && strchr("TF", *end) && !cells[i][1] &&
                   *end) {
            column->kind = COLUMN_BOOLEAN;
            column->values[i] = *end == 'T';
        } else if (*end) {
            return column_of_text(task, cells, rows);
        }
    }
    return column;
}

Frame *read_table_from(Task *task, const char *bytes, size_t size, const ReadOptions *options) {
    char *at = text_format(task, "%.*s\n", (int)size, bytes);
    const char **cells = NEW(task, const char *, 2 * size + 2);
    if (failed(task)) return NULL;
    const char *end = at + strlen(at);
    for (size_t i = 0; i < options->skip && strchr(at, '\n')[1]; i++) at = strchr(at, '\n') + 1;
    const char separator = at[strcspn(at, ",\n")] == ',' ? ',' : *at == '\t' ? '\t' : ' ';
    const size_t width = options->names ? options->names->count : split_line(&at, separator, cells);
    const char **names = options->names ? options->names->items : cells;
    size_t count = width;
    while (at < end) count += split_line(&at, separator, cells + count);
    if (!width) return fail(task, "the file is empty"), NULL;
    const size_t rows = count / width - 1, first = !*names[0] || !strcmp(names[0], "row.names");
    Column **columns = NEW(task, Column *, width);
    const char **texts = NEW(task, const char *, rows);
    Names *row_names = NULL;
    for (size_t j = 0; j < width && !failed(task); j++) {
        for (size_t i = 0; i < rows; i++) texts[i] = cells[(i + 1) * width + j];
        if (j < first) row_names = names_new(task, texts, rows);
        columns[j] = typed_column(task, texts, rows);
    }
    Frame *frame =
        frame_new(task, rows, names_new(task, names + first, width - first), columns + first);
    if (frame) frame->row_names = retain(row_names);
    return frame;
}

Frame *read_table(Task *task, const char *path, const ReadOptions *options) {
    FILE *file = fopen(path, "rb");
    if (!file) return fail(task, "cannot read '%s': %s", path, strerror(errno)), NULL;
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *bytes = NEW(task, char, size);
    if (bytes) size = fread(bytes, 1, size, file);
    fclose(file);
    return bytes ? read_table_from(task, bytes, size, options) : NULL;
}
