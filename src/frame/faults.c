#include "frame/faults.h"

#include "base/names.h"

bool fail_as_ragged(Task *task, const Source *source, size_t offset, size_t count, size_t width) {
    return fail(
        task, "line %zu has %zu cell%s, but the table has %zu column%s; %s, or give sep= or skip=",
        source_line(task, source, offset), count, plural(count), width, plural(width),
        count > width ? "quote any cell that holds the separator" : "complete or remove the line");
}

bool fail_at_open_quote(Task *task, const Source *source, size_t offset) {
    return fail(
        task,
        "line %zu opens a quote that is not closed; close it, and double any quote inside the cell",
        source_line(task, source, offset));
}

bool fail_as_not_text(Task *task, const Source *source, size_t offset) {
    return fail(
        task,
        "line %zu is not UTF-8 text; give the file's encoding, such as encoding=\"windows-1252\"",
        source_line(task, source, offset));
}
