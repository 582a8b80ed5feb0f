#include "frame/layout.h"

#include "base/decimal.h"
#include "frame/decimal_mark.h"
#include "frame/faults.h"
#include "frame/fields.h"
#include "frame/footer.h"
#include "frame/preview.h"
#include "frame/spelling.h"

enum { FIRST_YEAR = 1800, LAST_YEAR = 2200, TYPING_RECORDS = 20, CONVINCING_ROWS = 5 };

/* The search moves `next` down the preview, past titles, the header and units, to the first row. */
typedef struct Search {
    Task *task;
    Layout *layout;
    const Preview *preview;
    const Record *next, *end;
} Search;

typedef enum { CELL_EMPTY, CELL_MISSING, CELL_VALUE, CELL_WORD, CELL_KINDS } CellKind;

/* How a record's cells compare with the columns of numbers or booleans below it. */
typedef struct Contrast {
    size_t columns;
    size_t above[CELL_KINDS];
    size_t quoted_values; /* above bare ones */
    size_t other_words;   /* above the other columns, and not in brackets */
} Contrast;

static size_t line_of(const Search *search, const Record *record) {
    return source_line(search->task, search->layout->source, record->start);
}

static CellKind kind_at(const Search *search, const Record *record, size_t column) {
    const Span cell = cell_at(search->preview, record, column);
    double value;
    if (!cell.length) return CELL_EMPTY;
    if (span_among(cell, search->layout->options->missing)) return CELL_MISSING;
    if (spells_any_number(cell) || spells_boolean(cell, &value)) return CELL_VALUE;
    return spells_missing(cell) ? CELL_MISSING : CELL_WORD;
}

static bool quoted_at(const Record *record, size_t column) {
    return column < record->count && record->cells[column].length &&
           *record->cells[column].text == '"';
}

static bool values_below(const Search *search, const Record *record, size_t column) {
    size_t kinds[CELL_KINDS] = {0};
    for (const Record *row = record + 1; row < search->end && row <= record + TYPING_RECORDS; row++)
        kinds[kind_at(search, row, column)]++;
    return kinds[CELL_VALUE] > kinds[CELL_WORD];
}

static Contrast contrast_of(const Search *search, const Record *record) {
    Contrast contrast = {0};
    for (size_t j = 0; j < search->preview->width; j++) {
        const CellKind kind = kind_at(search, record, j);
        const Field *fields = search->layout->fields;
        if (values_below(search, record, j) &&
            !(fields && (fields[j].marked_as_text || fields[j].type == TYPE_TEXT))) {
            contrast.columns++;
            contrast.above[kind]++;
            contrast.quoted_values +=
                kind != CELL_EMPTY && quoted_at(record, j) && !quoted_at(record + 1, j);
        } else if (kind != CELL_EMPTY) {
            contrast.other_words += !strchr("([-", *cell_at(search->preview, record, j).text);
        }
    }
    return contrast;
}

static size_t cells_with_text(const Search *search, const Record *record) {
    size_t count = 0;
    for (size_t j = 0; j < record->filled; j++) count += kind_at(search, record, j) != CELL_EMPTY;
    return count;
}

/* Whether it has words above every column of numbers. */
static bool is_plain_header(const Search *search, const Record *record) {
    if (record == search->end || !record_fits(record, search->preview->width)) return false;
    const Contrast contrast = contrast_of(search, record);
    return contrast.above[CELL_WORD] && !contrast.above[CELL_VALUE] &&
           2 * cells_with_text(search, record) > search->preview->width;
}

/* R's write.table() leaves the row names out of the header. */
static bool lacks_first_name(const Search *search, const Record *record) {
    const size_t width = search->preview->width;
    return record->count + 1 == width && record + 1 < search->end && !is_comment(record) &&
           record_fits(record + 1, width) && !is_plain_header(search, record + 1);
}

/* Whether lines of settings, or of group names, come before the real header. */
static bool header_comes_later(const Search *search, const Record *record) {
    const size_t cells = cells_with_text(search, record), width = search->preview->width;
    const bool names_rows = span_is(record->cells[0], "\"\"") && cells + 1 == width;
    const bool sparse = 2 * cells <= width && !names_rows;
    if (sparse || is_comment(record) || !record_fits(record, width)) {
        if (is_plain_header(search, record + 1)) return true;
    }
    const bool continues = record + 2 < search->end && holds_number(search->preview, record + 1) &&
                           holds_number(search->preview, record + 2);
    for (const Record *later = record + 1;
         !continues && later < search->end && later <= record + TYPING_RECORDS; later++)
        if (later->after_gap) return is_plain_header(search, later);
    return false;
}

static bool is_title(const Search *search, const Record *record) {
    const size_t width = search->preview->width;
    if (record + 1 == search->end) return false;
    if (spells_code_fence(record->cells[0]) || header_comes_later(search, record)) return true;
    if (lacks_first_name(search, record)) return false;
    if (is_comment(record)) return record->filled != width || !record_fits(record + 1, width);
    if (record->filled == 1 && width > 1) return kind_at(search, record, 0) == CELL_WORD;
    if (record_fits(record, width)) return false;
    /* One of several lines of prose, if a header follows them. */
    while (record < search->end && !record_fits(record, width)) record++;
    return is_plain_header(search, record) ||
           (record < search->end && record->after_gap && !holds_number(search->preview, record)) ||
           lacks_first_name(search, record - 1);
}

/* Full lines above the header could be a table of their own, which must not be lost. */
static bool pass_titles(Search *search) {
    const size_t width = search->preview->width;
    const Record *full = NULL;
    bool could_be_rows = false;
    for (const Record *record = search->next; is_title(search, record); record = ++search->next) {
        const size_t cells = cells_with_text(search, record);
        if (cells < 2 || is_comment(record) || !record_fits(record, width)) continue;
        could_be_rows |= 2 * cells > width && (full || holds_number(search->preview, record));
        full = record;
    }
    const size_t line = full ? line_of(search, search->next) : 0;
    if (could_be_rows)
        return fail(search->task,
                    "line %zu looks like a header, but so does the first; give skip=%zu or skip=0",
                    line, line - 1);
    if (full)
        warning(search->task,
                "the lines above line %zu were left out as titles; skip= sets the start", line);
    return true;
}

/* Whether the record's numbers rise, and are years or follow a blank corner. */
static bool numbers_are_labels(const Search *search, const Record *record) {
    const bool has_corner = kind_at(search, record, 0) == CELL_EMPTY;
    double previous = -1, value;
    size_t count = 0;
    for (size_t j = 0; j < record->filled; j++) {
        if (!spells_number(cell_at(search->preview, record, j), '.', &value)) continue;
        const bool is_year = value >= FIRST_YEAR && value <= LAST_YEAR;
        if (value <= previous || !(is_year || (has_corner && value == previous + 1))) return false;
        previous = value;
        count++;
    }
    return count >= 2;
}

static bool recurs_below(const Search *search, const Record *record, size_t column) {
    const Span text = cell_at(search->preview, record, column);
    for (const Record *row = record + 1; row < search->end; row++) {
        const Span cell = cell_at(search->preview, row, column);
        if (cell.length == text.length && memcmp(cell.text, text.text, text.length) == 0)
            return true;
    }
    return false;
}

/* In a table of text, names that all occur again below are likely to be values. */
static bool all_recur_below(const Search *search, const Record *record) {
    for (size_t j = 0; j < search->preview->width; j++)
        if (!recurs_below(search, record, j)) return false;
    return true;
}

static bool is_header(const Search *search, const Record *record) {
    const ReadOptions *options = search->layout->options;
    if (options->header != HEADER_DETECT) return options->header == HEADER_PRESENT;
    if (lacks_first_name(search, record)) return true;
    const Contrast contrast = contrast_of(search, record);
    if (contrast.above[CELL_WORD] || contrast.quoted_values) return true;
    if (options->names) return false;
    const bool alone = record + 1 == search->end && kind_at(search, record, 0) == CELL_VALUE &&
                       !quoted_at(record, 0);
    const bool has_values = contrast.above[CELL_VALUE] || contrast.above[CELL_MISSING] || alone;
    if (has_values && !numbers_are_labels(search, record)) {
        warning(search->task,
                "line %zu holds values, so there is no header and the columns are V1, "
                "V2, ...; give names=, or header=true",
                line_of(search, record));
        return false;
    }
    if (has_values || all_recur_below(search, record))
        warning(search->task, "line %zu was taken as the header; if it is a row, give header=false",
                line_of(search, record));
    return true;
}

/* Units stand above every column of numbers, and hardly anything stands above the others. */
static bool is_units_row(const Search *search, const Record *record) {
    if (record == search->end || !record_fits(record, search->preview->width)) return false;
    const Contrast contrast = contrast_of(search, record);
    const size_t words = contrast.above[CELL_WORD];
    if (!words || contrast.above[CELL_VALUE] || contrast.above[CELL_MISSING] ||
        contrast.other_words)
        return false;
    for (size_t j = 0; j < record->filled; j++) {
        const Span cell = cell_at(search->preview, record, j);
        if ((cell.length && is_digit(*cell.text)) || spells_no_answer(cell)) return false;
    }
    return search->preview->width > 1 || strchr("([", *record->cells->text);
}

static bool rows_are_counted(const Search *search) {
    double number;
    for (const Record *row = search->next; row < search->end; row++)
        if (!spells_number(row->cells[0], '.', &number) ||
            number != (double)(row - search->next + 1))
            return false;
    return search->layout->dialect.separator != ',' ||
           search->end - search->next >= CONVINCING_ROWS;
}

/* A header that is one name short could also have lost a name, or stand above numbers that a comma
 * has cut in two. */
static bool check_row_names(const Search *search, const Record *header) {
    if (quoted_at(search->next, 0) || rows_are_counted(search)) return true;
    for (const Record *row = search->next; row < search->end; row++) {
        const Span cell = row->cells[0];
        const bool is_data = spells_any_number(cell) && (search->layout->dialect.separator == ',' ||
                                                         memchr(cell.text, '.', cell.length));
        if (is_data || recurs_below(search, row, 0))
            return fail(search->task,
                        "line %zu has %zu names, but the rows have %zu cells; quote any cell that "
                        "holds the separator, or give names=",
                        line_of(search, header), header->count, search->preview->width);
    }
    warning(search->task,
            "line %zu has one name too few, so the first column was taken as row names; names= can "
            "name every column",
            line_of(search, header));
    return true;
}

static bool read_header(Search *search) {
    Layout *layout = search->layout;
    const Record *header = is_header(search, search->next) ? search->next++ : NULL;
    const bool shifted = header && lacks_first_name(search, header);
    if (header && !shifted && !record_fits(header, layout->width))
        return fail_as_ragged(search->task, layout->source, header->start, header->count,
                              layout->width);
    const Names *names = layout->options->names;
    if (shifted && !(names && names->count == layout->width) && !check_row_names(search, header))
        return false;
    if (!make_fields(search->task, layout, search->preview, header, shifted)) return false;
    if (header && !layout->options->skip_given && is_units_row(search, search->next))
        warning(search->task, "line %zu was left out, as it holds units or labels and no numbers",
                line_of(search, search->next++));
    layout->start = search->next < search->end ? search->next->start : search->end[-1].end;
    return true;
}

Layout *find_layout(Task *task, const Source *source, const ReadOptions *options) {
    const char *decimal = options->decimal;
    if (decimal && strcmp(decimal, ".") != 0 && strcmp(decimal, ",") != 0)
        fail(task, "dec must be \".\" or \",\", not '%.20s'", decimal);
    const Preview *preview = preview_source(task, source, options);
    Layout *layout = NEW(task, Layout, 1);
    if (failed(task)) return NULL;
    *layout = (Layout){source, options, preview->dialect, .width = preview->width};
    Search search = {task, layout, preview, preview->records, preview->records + preview->count};
    if ((!options->skip_given && !pass_titles(&search)) || !read_header(&search)) return NULL;
    return survey_rows(task, layout, preview, search.next) && find_end_of_rows(task, layout)
               ? layout
               : NULL;
}
