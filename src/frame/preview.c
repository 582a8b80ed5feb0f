#include "frame/preview.h"

#include <ctype.h>

#include "base/progress.h"
#include "frame/faults.h"
#include "frame/spelling.h"

enum { MOST_RECORDS = 100, FEWEST_LINES = 8, FIRST_SIZE = 16 << 10, AMPLE_SIZE = 256 << 10 };

/* What a record counts for if it has quotes that are not around a whole cell. */
static const double STRAY_SCORE = 0.5;

/* Whole lines from the start of the source. */
typedef struct Head {
    const char *text;        /* at offset 0 */
    const char *start, *end; /* without what is skipped */
    bool is_whole;
} Head;

/* A way to cut the head. */
typedef struct Trial {
    Preview preview;
    double score;           /* the share of records that fit */
    const char *open_quote; /* that ended it */
    bool wants_more;        /* text, to close that quote */
} Trial;

Span cell_at(const Preview *preview, const Record *record, size_t column) {
    if (column >= record->count) return span_of("");
    return trimmed_span(inside_quotes(&preview->dialect, record->cells[column]));
}

/* A lone # before a separator is the name of a column. */
bool is_comment(const Record *record) {
    const Span first = record->cells[0];
    if (!first.length || *first.text != '#') return false;
    return first.length > 1 || record->count == 1 || first.text[1] == ' ';
}

static size_t bytes_in_numbers(const Preview *preview, const Record *record) {
    size_t bytes = 0;
    for (size_t j = 0; j < record->filled; j++)
        if (spells_any_number(cell_at(preview, record, j))) bytes += record->cells[j].length;
    return bytes;
}

bool holds_number(const Preview *preview, const Record *record) {
    return bytes_in_numbers(preview, record);
}

/* The first `size` bytes, or more if they hold too few lines. */
static bool read_head(Task *task, const Source *source, size_t skip, size_t size, Head *head) {
    for (const Arena mark = task_mark(task);; size *= 4, task_rewind(task, mark)) {
        size = min_size(size, source->size);
        const char *text = source_text(task, source, 0, size);
        if (!text) return false;
        *head = (Head){text, text, text + size, .is_whole = size == source->size};
        const size_t wanted = skip + (size < AMPLE_SIZE ? MOST_RECORDS : FEWEST_LINES);
        if (head->is_whole || count_line_ends(text, size) >= wanted) break;
    }
    while (!head->is_whole && !is_line_end(head->end[-1])) head->end--;
    if (source_has(task, source, 0, span_of("\uFEFF"))) head->start += strlen("\uFEFF");
    for (size_t i = 0; i < skip && head->start < head->end; i++)
        head->start = next_line(head->start);
    head->start = head->start < head->end ? head->start : head->end;
    return !failed(task);
}

/* Where quotes are doubled, a backslash and a quote are never followed by plain text. */
static bool has_backslash_escapes(const Head *head, char separator) {
    for (const char *at = head->start; (at = memmem(at, (size_t)(head->end - at), "\\\"", 2)); at++)
        if (separator == BLANKS || (at[2] != '"' && at[2] != separator && !is_line_end(at[2])))
            return true;
    return separator == BLANKS;
}

static Record read_record(Task *task, Scanner *scanner, const Head *head) {
    Record record = {.start = (size_t)(scanner->at - head->text)};
    Span cell;
    for (Scanner ahead = *scanner; next_cell(&ahead, &cell);) record.count++;
    Span *cells = NEW(task, Span, record.count);
    for (size_t j = 0; cells && next_cell(scanner, &cell); j++) {
        cells[j] = cell;
        if (cell.length && !span_is(cell, "\"\"")) record.filled = j + 1;
    }
    record.cells = cells;
    record.end = (size_t)((scanner->at < head->end ? scanner->at : head->end) - head->text);
    return record;
}

/* The commonest count above 1, and the larger in a tie. */
static size_t usual_count(const Preview *preview) {
    size_t usual = 1, most = 0;
    for (size_t i = 0; i < preview->count; i++) {
        const size_t count = preview->records[i].count;
        if (count < 2 || count == usual) continue;
        size_t times = 0;
        for (size_t k = 0; k < preview->count; k++)
            times += preview->records[k].count == count && !is_comment(&preview->records[k]);
        if (times < most || (times == most && count < usual)) continue;
        usual = count;
        most = times;
    }
    return usual;
}

static bool has_stray_quote(const Preview *preview, const Record *record) {
    for (const Span *cell = record->cells; cell < record->cells + record->count; cell++)
        if (memchr(cell->text, '"', cell->length) && !is_quoted(&preview->dialect, *cell))
            return true;
    return false;
}

static void measure(Trial *trial) {
    Preview *preview = &trial->preview;
    const Record *end = preview->records + preview->count;
    const size_t usual = usual_count(preview);
    preview->width = 1;
    for (const Record *record = preview->records; record < end; record++) {
        if (!record_fits(record, usual)) continue;
        preview->width = max_size(preview->width, record->filled);
        trial->score += has_stray_quote(preview, record) ? STRAY_SCORE : 1;
    }
    trial->score /= (double)preview->count;
    /* A header may lack the separator that ends each row, but not the other way round. */
    for (const Record *record = preview->records; record < end; record++)
        if (record->count < usual) preview->width = max_size(preview->width, record->filled);
}

static Trial try_separator(Task *task, const Head *head, char separator) {
    Record *records = NEW(task, Record, MOST_RECORDS);
    Trial trial = {.preview = {dialect_of(separator, has_backslash_escapes(head, separator)),
                               .records = records}};
    Scanner scanner = {&trial.preview.dialect, head->start, head->end, false, NULL};
    for (const char *previous = scanner.at;
         trial.preview.count < MOST_RECORDS && keep_going(task) && next_record(&scanner);
         previous = scanner.at) {
        const bool after_gap = scanner.at != previous;
        Record record = read_record(task, &scanner, head);
        record.after_gap = after_gap;
        if (!scanner.open_quote && !failed(task)) records[trial.preview.count++] = record;
    }
    trial.open_quote = scanner.open_quote;
    trial.wants_more = scanner.open_quote && scanner.at >= head->end && !head->is_whole &&
                       trial.preview.count < FEWEST_LINES;
    if (trial.preview.count) measure(&trial);
    return trial;
}

/* Whether the separator runs through the table, and does not just occur in some of its text. */
static bool divides_records(const Preview *preview) {
    size_t first = 0, divided = 0;
    while (first < preview->count &&
           (preview->records[first].count < 2 || is_comment(&preview->records[first])))
        first++;
    for (size_t i = first; i < preview->count; i++) divided += preview->records[i].count > 1;
    if (first == 0 && preview->dialect.separator != BLANKS) return divided;
    return 2 * divided > preview->count - first && (divided > 1 || preview->count <= 2);
}

/* One bare name above `New York` or `12,5` heads a single column. It would be a title if a header
 * or a table of numbers came next, and a header without its row names if those counted from 1. */
static bool heads_single_column(const Preview *preview) {
    const Record *first = preview->records, *second = first + 1;
    const bool by_blanks = preview->dialect.separator == BLANKS;
    if (preview->count < 2 || first->count > 1 || *first->cells->text == '"' || is_comment(first))
        return false;
    if (second->after_gap || (second->count > 2 && !by_blanks)) return false;
    if (preview->count > 2 && !holds_number(preview, second) && holds_number(preview, second + 1))
        return false;
    if (!by_blanks) return preview->dialect.separator == ',';
    if (span_is(second->cells[0], "1") && second->count == 2) return false;
    for (size_t j = 0; j < second->count; j++)
        if (!spells_any_number(second->cells[j])) return true;
    return false;
}

static size_t all_bytes_in_numbers(const Preview *preview) {
    size_t bytes = 0;
    for (size_t i = 0; i < preview->count; i++)
        bytes += bytes_in_numbers(preview, &preview->records[i]);
    return bytes;
}

/* Blanks occur in any text, so they must also bring numbers or quoted cells to light. */
static bool blanks_are_better(const Trial *blanks, const Trial *best) {
    if (blanks->score <= best->score) return false;
    const Preview *preview = &blanks->preview;
    const Record *last = &preview->records[preview->count - 1];
    if (all_bytes_in_numbers(preview) > all_bytes_in_numbers(&best->preview)) return true;
    return best->score == 0 ? blanks->score == 1 || *last->cells->text == '"'
                            : best->score <= STRAY_SCORE;
}

/* Blanks come with backslash escapes, under which a cell with doubled quotes may fall apart. */
static bool has_unquoted_blanks(Task *task, const Head *head) {
    const Trial whole = try_separator(task, head, NO_SEPARATOR);
    for (size_t i = 0; i < whole.preview.count; i++) {
        const Span line = whole.preview.records[i].cells[0];
        if ((memchr(line.text, ' ', line.length) || memchr(line.text, '\t', line.length)) &&
            !is_quoted(&whole.preview.dialect, line))
            return true;
    }
    return whole.open_quote;
}

static Trial find_separator(Task *task, const Head *head) {
    Trial best = {0}, stopped = {0};
    bool doubtful = false;
    for (const char *separator = "\t;|, "; *separator && !failed(task); separator++) {
        const bool by_blanks = *separator == BLANKS;
        if (best.score == 1) break;
        if (by_blanks ? !has_unquoted_blanks(task, head)
                      : !memchr(head->start, *separator, (size_t)(head->end - head->start)))
            continue;
        const Trial trial = try_separator(task, head, *separator);
        if (trial.open_quote && trial.preview.count < FEWEST_LINES && !by_blanks) stopped = trial;
        if (!divides_records(&trial.preview)) continue;
        if (heads_single_column(&trial.preview))
            doubtful |= !by_blanks && !holds_number(&trial.preview, trial.preview.records + 1);
        else if (by_blanks ? blanks_are_better(&trial, &best) : trial.score > best.score)
            best = trial;
    }
    /* An open quote hides the records that would have spoken for a separator. */
    if (stopped.open_quote && best.score <= STRAY_SCORE) return stopped;
    if (best.score > 0) return best;
    if (doubtful)
        warning(task, "line 1 has no comma, so the file was read as a single column; if it is a "
                      "title, give skip=1");
    return try_separator(task, head, NO_SEPARATOR);
}

static bool can_separate(char c) {
    return c > 0 && !isalnum(c) && !strchr("\"\r\n.+-", c);
}

/* The user's, or that of Excel's "sep=;" line, which is passed over; else 0. */
static char stated_separator(Head *head, const ReadOptions *options) {
    const char *line = head->start;
    const bool has_line = strncmp(line, "sep=", 4) == 0 && can_separate(line[4]) &&
                          (is_line_end(line[5]) || line[5] == line[4]);
    if (has_line) head->start = next_line(line) < head->end ? next_line(line) : head->end;
    if (options->separator) return *options->separator ? *options->separator : (char)BLANKS;
    return has_line ? line[4] : '\0';
}

static bool check_trial(Task *task, const Source *source, const Head *head, const Trial *trial) {
    if (trial->open_quote && trial->preview.count < 2)
        return fail_at_open_quote(task, source, (size_t)(trial->open_quote - head->text));
    if (trial->preview.count) return true;
    return fail(task, source->size ? "the file has no table in it" : "the file is empty");
}

const Preview *preview_source(Task *task, const Source *source, const ReadOptions *options) {
    const char *given = options->separator;
    if (given && *given && (given[1] || !can_separate(*given)))
        fail(task, "sep must be one character such as \",\" or \"\\t\", not '%.20s'", given);
    Head head;
    for (size_t size = FIRST_SIZE;
         !failed(task) && read_head(task, source, options->skip, size, &head); size *= 4) {
        const char separator = stated_separator(&head, options);
        const Trial trial =
            separator ? try_separator(task, &head, separator) : find_separator(task, &head);
        if (!head.is_whole && (trial.wants_more || (trial.preview.count < 2 && !trial.open_quote)))
            continue;
        if (check_trial(task, source, &head, &trial))
            return NEW_COPY(task, Preview, &trial.preview, 1);
    }
    return NULL;
}
