/* A libFuzzer harness for the table reader. The first byte chooses options, and the rest is the
 * file. Whatever is read must be a sound frame, which write_csv() and the reader then keep.
 *
 * Link it with the C files of src/base and src/frame. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "frame/read_table.h"
#include "frame/write_csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "broken: %s\n", what);
    abort();
}

static ReadOptions options_from(Task *task, uint8_t bits) {
    static const char *const words[] = {"text", "number", "-9"};
    if (bits >= 16) return (ReadOptions){0};
    return (ReadOptions){
        .separator = bits == 1   ? " "
                     : bits == 2 ? ";"
                                 : NULL,
        .decimal = bits == 3   ? ","
                   : bits == 4 ? "."
                               : NULL,
        .header = bits == 5   ? HEADER_ABSENT
                  : bits == 6 ? HEADER_PRESENT
                              : HEADER_DETECT,
        .missing = bits == 7 ? names_new(task, words, 3) : NULL,
        .skip_given = bits == 8 || bits == 9,
        .skip = bits == 9 ? 2 : 0,
        .names = bits == 10 ? names_new(task, words, 2) : NULL,
        .types = bits == 11 || bits == 12 ? names_new(task, words + (bits - 11), 1) : NULL,
        .encoding = bits == 13 ? "windows-1252" : NULL,
    };
}

static bool same_cell(const Column *a, const Column *b, size_t row) {
    if (isnan(a->values[row]) || isnan(b->values[row]))
        return isnan(a->values[row]) && isnan(b->values[row]);
    if (a->kind != b->kind) return false;
    if (a->kind != COLUMN_FACTOR) return a->values[row] == b->values[row];
    return strcmp(column_text(a, row), column_text(b, row)) == 0;
}

static void require_same(const Frame *a, const Frame *b) {
    require(a->rows == b->rows && a->count == b->count, "the shape is kept");
    for (size_t j = 0; j < a->count; j++) {
        require(a->columns[j]->length == a->rows, "columns have one length");
        require(strcmp(a->names->items[j], b->names->items[j]) == 0, "names are kept");
        for (size_t i = 0; i < a->rows; i++)
            require(same_cell(a->columns[j], b->columns[j], i), "cells are kept");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    Task task;
    task_begin(&task);
    const ReadOptions options = options_from(&task, *data);
    const Frame *frame = read_table_from(&task, (const char *)data + 1, size - 1, &options);
    require(!frame == failed(&task), "there is a frame or a message");
    require(frame || strcmp(task.message, "the file changed while it was being read") != 0,
            "the passes agree");
    if (frame) {
        const char *path = text_format(&task, P_tmpdir "/tenfold-fuzz-%ld.csv", (long)getpid());
        require(write_csv(&task, frame, path), task.message);
        const Frame *again = read_table(&task, path, &(ReadOptions){0});
        /* Text can put the signature of a portable SPSS file just where that has it. */
        require(again || strstr(task.message, "this SPSS file"), task.message);
        if (again) require_same(frame, again);
        unlink(path);
    }
    task_end(&task);
    return 0;
}
