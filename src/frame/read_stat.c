#include "frame/read_stat.h"

#include <readstat.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/room.h"
#include "frame/fields.h"
#include "frame/spelling.h"
#include "frame/stat_column.h"

typedef readstat_error_t Parse(readstat_parser_t *parser, const char *path, void *context);

/* A display format that shows a number as a date. */
typedef struct DateFormat {
    const char *prefix;
    double seconds_per_unit;
} DateFormat;

typedef struct Program {
    const char *name;
    double epoch; /* in seconds from 1970 */
    DateFormat dates[16];
} Program;

struct StatFormat {
    const Program *program;
    Parse *parse;
    size_t offset;
    const char *signature;
    const char *first_bytes; /* one of which comes before the signature */
};

enum { DAY = 86400, LONGEST_SET_NAME = 256 };

static const Program stata = {
    "Stata", -3653.0 * DAY, {{"%td", DAY}, {"%d", DAY}, {"%tc", 1e-3}, {"%tC", 1e-3}}};
static const Program spss = {"SPSS",
                             -141428.0 * DAY,
                             {{"DATE", 1},
                              {"ADATE", 1},
                              {"EDATE", 1},
                              {"JDATE", 1},
                              {"SDATE", 1},
                              {"YMDHMS", 1},
                              {"MOYR", 1},
                              {"QYR", 1}}};
static const Program sas = {"SAS",
                            -3653.0 * DAY,
                            {{"DATETIME", 1},
                             {"E8601DT", 1},
                             {"DATE", DAY},
                             {"DDMMYY", DAY},
                             {"MMDDYY", DAY},
                             {"YYMMDD", DAY},
                             {"E8601DA", DAY},
                             {"MONYY", DAY},
                             {"WEEKDATE", DAY},
                             {"WORDDATE", DAY}}};

/* Before version 13, a Stata file began with its release, 104 to 115, its byte order and a 1. */
#define OLD_STATA_RELEASES "hijklmnopqrs"

static const StatFormat formats[] = {
    {&stata, readstat_parse_dta, 0, "<stata_dta>", NULL},
    {&stata, readstat_parse_dta, 1, "\1\1", OLD_STATA_RELEASES},
    {&stata, readstat_parse_dta, 1, "\2\1", OLD_STATA_RELEASES},
    {&spss, readstat_parse_sav, 0, "$FL2", NULL},
    {&spss, readstat_parse_sav, 0, "$FL3", NULL},
    {&spss, readstat_parse_por, 40, "ASCII SPSS PORT FILE", NULL},
    {&sas, readstat_parse_sas7bdat, 12, "\xC2\xEA\x81\x60", NULL},
    {&sas, readstat_parse_xport, 0, "HEADER RECORD*******LIB", NULL},
};

const StatFormat *find_stat_format(Task *task, const Source *source) {
    const char *first = source_text(task, source, 0, min_size(source->size, 1));
    for (const StatFormat *format = formats; first && format < formats + COUNT_OF(formats);
         format++)
        if ((!format->first_bytes || strchr(format->first_bytes, *first)) &&
            source_has(task, source, format->offset, span_of(format->signature)))
            return format;
    return NULL;
}

typedef struct Import {
    Task *task;
    const StatFormat *format;
    const ReadOptions *options;
    StatVariable *variables;
    size_t count, room;
    Dictionary set_names;
    ValueLabel **label_sets; /* one for each of those names */
    size_t set_room;
    size_t longest_set_name;
} Import;

/* ReadStat takes a few bytes at a time, so they come through a window. */
typedef struct Stream {
    Task *task;
    const Source *source;
    size_t position, window_start, window_size;
    char window[1 << 16];
} Stream;

static int open_stream(const char *path, void *context) {
    (void)path, (void)context;
    return 0;
}

static int close_stream(void *context) {
    (void)context;
    return 0;
}

static readstat_off_t seek_stream(readstat_off_t offset, readstat_io_flags_t whence,
                                  void *context) {
    Stream *stream = context;
    const size_t base = whence == READSTAT_SEEK_SET   ? 0
                        : whence == READSTAT_SEEK_CUR ? stream->position
                                                      : stream->source->size;
    if (base + (size_t)offset > stream->source->size) return -1;
    stream->position = base + (size_t)offset;
    return (readstat_off_t)stream->position;
}

static ssize_t read_stream(void *buffer, size_t size, void *context) {
    Stream *stream = context;
    size = min_size(size, stream->source->size - stream->position);
    for (size_t done = 0; done < size;) {
        if (stream->position - stream->window_start >= stream->window_size) {
            stream->window_start = stream->position;
            stream->window_size =
                min_size(sizeof stream->window, stream->source->size - stream->position);
            if (!source_read(stream->task, stream->source, stream->position, stream->window_size,
                             stream->window))
                return -1;
        }
        const size_t at = stream->position - stream->window_start;
        const size_t part = min_size(size - done, stream->window_size - at);
        memcpy((char *)buffer + done, stream->window + at, part);
        done += part;
        stream->position += part;
    }
    return (ssize_t)size;
}

static int status_of(const Import *import) {
    return keep_going(import->task) ? READSTAT_HANDLER_OK : READSTAT_HANDLER_ABORT;
}

static const char *checked_text(Task *task, const char *text) {
    if (!text) return "";
    if (!is_text(span_of(text))) fail(task, "its text is not UTF-8; give the file's encoding=");
    return text_format(task, "%s", text);
}

static size_t label_set_named(Import *import, const char *name) {
    if (!name) return NOT_FOUND;
    const size_t fresh = import->set_names.count;
    ValueLabel **sets = make_room(import->task, import->label_sets, fresh, 1, &import->set_room,
                                  sizeof(ValueLabel *));
    if (!sets) return NOT_FOUND;
    sets[fresh] = NULL;
    import->label_sets = sets;
    return dictionary_add(import->task, &import->set_names, name,
                          strnlen(name, import->longest_set_name));
}

/* ReadStat hands over the name of a Stata label set as the file has it, in a field of fixed size
 * that a damaged file may leave without an end. */
static int take_metadata(readstat_metadata_t *metadata, void *context) {
    Import *import = context;
    const int release = readstat_get_file_format_version(metadata);
    if (import->format->program == &stata)
        import->longest_set_name = release < 110 ? 8 : release < 118 ? 32 : 128;
    return status_of(import);
}

static Calendar calendar_for(const Program *program, const char *format) {
    for (const DateFormat *date = program->dates; format && date->prefix; date++)
        if (strncmp(format, date->prefix, strlen(date->prefix)) == 0)
            return (Calendar){date->seconds_per_unit, program->epoch};
    return (Calendar){0};
}

static int take_variable(int index, readstat_variable_t *variable, const char *labels,
                         void *context) {
    Import *import = context;
    Task *task = import->task;
    StatVariable *variables =
        make_room(task, import->variables, import->count, 1, &import->room, sizeof *variables);
    if (failed(task) || (size_t)index != import->count) return READSTAT_HANDLER_ABORT;
    import->variables = variables;
    import->variables[import->count++] = (StatVariable){
        .name = checked_text(task, readstat_variable_get_name(variable)),
        .label_set = label_set_named(import, labels),
        .calendar = calendar_for(import->format->program, readstat_variable_get_format(variable)),
        .is_string = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING,
        .column = column_new(task, COLUMN_NUMBER, 0),
    };
    return status_of(import);
}

static bool is_string(readstat_value_t value) {
    return readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING;
}

/* The stated number of rows may be absent or false, so a column doubles whenever it is full. */
static bool append(Task *task, Column *column, double value) {
    const size_t length = column->length;
    if (length == MAX_LENGTH) return fail(task, "a frame has at most %zu rows", MAX_LENGTH);
    if ((length & (length - 1)) == 0) {
        const Arena mark = task_mark(task);
        double *larger = retain(object_new(task, max_size(2 * length, 1), sizeof *larger, NULL));
        task_rewind(task, mark);
        if (!larger) return false;
        memcpy(larger, column->values, length * sizeof *larger);
        release(column->values);
        column->values = larger;
    }
    column->values[column->length++] = value;
    return true;
}

static double string_number(const Import *import, StatVariable *variable, const char *text) {
    if (!text || span_among(span_of(text), import->options->missing)) return NAN;
    const size_t known = variable->strings.count;
    const size_t number = dictionary_add(import->task, &variable->strings, text, strlen(text));
    if (number == known) checked_text(import->task, text);
    return (double)number;
}

static int take_value(int row, readstat_variable_t *variable, readstat_value_t value,
                      void *context) {
    Import *import = context;
    const size_t index = (size_t)readstat_variable_get_index(variable);
    if (index >= import->count || (size_t)row != import->variables[index].column->length)
        return READSTAT_HANDLER_ABORT;
    StatVariable *target = &import->variables[index];
    double number = NAN;
    if (!readstat_value_is_missing(value, variable) && is_string(value) == target->is_string)
        number = target->is_string ? string_number(import, target, readstat_string_value(value))
                                   : readstat_double_value(value);
    append(import->task, target->column, number);
    return status_of(import);
}

static int take_label(const char *set_name, readstat_value_t value, const char *text,
                      void *context) {
    Import *import = context;
    const size_t set = label_set_named(import, set_name);
    ValueLabel *label = NEW(import->task, ValueLabel, 1);
    if (failed(import->task) || set == NOT_FOUND) return status_of(import);
    *label = (ValueLabel){import->label_sets[set], NAN, .label = checked_text(import->task, text)};
    if (is_string(value))
        label->text = checked_text(import->task, readstat_string_value(value));
    else if (!readstat_value_is_missing(value, NULL))
        label->number = readstat_double_value(value);
    import->label_sets[set] = label;
    return status_of(import);
}

static bool run_parser(Import *import, const Source *source, Parse *parse) {
    Stream *stream = NEW_ZEROS(import->task, Stream, 1);
    readstat_parser_t *parser = stream && source ? readstat_parser_init() : NULL;
    if (!parser) return fail_as(import->task, FAILURE_MEMORY, "not enough memory");
    stream->task = import->task;
    stream->source = source;
    readstat_set_open_handler(parser, open_stream);
    readstat_set_close_handler(parser, close_stream);
    readstat_set_seek_handler(parser, seek_stream);
    readstat_set_read_handler(parser, read_stream);
    readstat_set_io_ctx(parser, stream);
    readstat_set_metadata_handler(parser, take_metadata);
    readstat_set_variable_handler(parser, take_variable);
    readstat_set_value_handler(parser, take_value);
    readstat_set_value_label_handler(parser, take_label);
    readstat_set_file_character_encoding(parser, import->options->encoding);
    const readstat_error_t error = parse(parser, "", import);
    readstat_parser_free(parser);
    if (error == READSTAT_OK) return !failed(import->task);
    const bool about_text =
        error == READSTAT_ERROR_CONVERT_BAD_STRING || error == READSTAT_ERROR_UNSUPPORTED_CHARSET;
    return fail(import->task, "cannot read this %s file: %s%s", import->format->program->name,
                readstat_error_message(error), about_text ? "; give its encoding=" : "");
}

/* Beside the data, under the same name or as formats.sas7bcat. */
static bool read_sas_catalogue(Import *import, const char *path) {
    Task *task = import->task;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *candidates[] = {
        text_format(task, "%.*s.sas7bcat", (int)(name - path + (ptrdiff_t)strcspn(name, ".")),
                    path),
        text_format(task, "%.*sformats.sas7bcat", (int)(name - path), path)};
    for (size_t i = 0; i < COUNT_OF(candidates) && !failed(task); i++)
        if (access(candidates[i], R_OK) == 0)
            return run_parser(import, source_open(task, candidates[i]), readstat_parse_sas7bcat) ||
                   fail_within(task, "%.300s", candidates[i]);
    return !failed(task);
}

static Frame *assemble(const Import *import) {
    Task *task = import->task;
    const char **names = NEW(task, const char *, import->count);
    Column **columns = NEW(task, Column *, import->count);
    const size_t rows = import->count ? import->variables->column->length : 0;
    for (size_t j = 0; j < import->count && keep_going(task); j++) {
        StatVariable *variable = &import->variables[j];
        names[j] = name_or_place(task, variable->name, j);
        columns[j] = variable->column;
        if (columns[j]->length != rows) fail(task, "the file ends within a row");
        if (!variable->is_string) apply_numeric_marks(columns[j], import->options->missing, '.');
        finish_stat_column(
            task, variable,
            variable->label_set == NOT_FOUND ? NULL : import->label_sets[variable->label_set]);
    }
    return failed(task)
               ? NULL
               : frame_new(task, rows, distinct_names(task, names, import->count), columns);
}

Frame *read_stat_file(Task *task, const Source *source, const StatFormat *format, const char *path,
                      const ReadOptions *options) {
    if (options->separator || options->decimal || options->header || options->skip_given ||
        options->names || options->types) {
        fail(task, "this is a %s file, for which the only options are na= and encoding=",
             format->program->name);
        return NULL;
    }
    Import import = {task, format, .options = options, .longest_set_name = LONGEST_SET_NAME};
    if (!run_parser(&import, source, format->parse)) return NULL;
    if (path && format->program == &sas && import.set_names.count &&
        !read_sas_catalogue(&import, path))
        return NULL;
    return assemble(&import);
}
