#include "frame/fields.h"

#include <ctype.h>

#include "frame/faults.h"
#include "frame/levels.h"
#include "frame/spelling.h"

bool can_stand_bare(Span text) {
    /* A file that starts with a tag is taken for Stata's, or for markup. */
    if (text.length > 1 && *text.text == '<' && isalpha((unsigned char)text.text[1])) return false;
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char c = (unsigned char)text.text[i];
        if (c < 0x80 && !isalnum(c) && !(c && strchr("_.-+/:()*<>", c))) return false;
    }
    return text.length && !spells_more_than_text(text);
}

const char *name_or_place(Task *task, const char *name, size_t column) {
    const char *place = *name ? NULL : text_format(task, "V%zu", column + 1);
    return place ? place : name;
}

static const char *name_in(Task *task, const Layout *layout, const Record *header, size_t column) {
    const Span cell = column < header->count ? header->cells[column] : span_of("");
    if (!is_text(cell)) fail_as_not_text(task, layout->source, header->start);
    bool guarded;
    const char *text = failed(task) ? NULL : cell_text(task, &layout->dialect, cell, &guarded);
    return text && column == 0 && !guarded && strcmp(text, "row.names") == 0 ? "" : text;
}

static bool is_marked(const Preview *preview, const Record *header, size_t column) {
    const Dialect *dialect = &preview->dialect;
    if (!is_quoted(dialect, header->cells[column]) ||
        !can_stand_bare(inside_quotes(dialect, header->cells[column])))
        return false;
    for (const Record *row = header + 1; row < preview->records + preview->count; row++)
        if (column >= row->count ||
            !(is_quoted(dialect, row->cells[column]) || span_is(row->cells[column], "NA")))
            return false;
    return true;
}

static void find_marks(Layout *layout, const Preview *preview, const Record *header) {
    bool has_bare_name = false;
    for (size_t j = 0; j < header->filled; j++)
        has_bare_name |= header->cells[j].length && *header->cells[j].text != '"';
    for (size_t j = 0; has_bare_name && j < header->filled; j++)
        layout->fields[j].marked_as_text = is_marked(preview, header, j);
}

/* With one name for every field, the row names become a column. */
static bool apply_names(Task *task, Layout *layout, const Names *names) {
    if (names->count == layout->width) layout->has_row_names = false;
    const size_t first = layout->has_row_names;
    if (names->count != layout->width - first)
        return fail(task, "'names' has %zu names, but the table has %zu columns", names->count,
                    layout->width - first);
    for (size_t j = first; j < layout->width; j++) layout->fields[j].name = names->items[j - first];
    return true;
}

static bool set_type(Task *task, Field *field, const char *type) {
    static const char *const types[] = {"auto", "number", "text", "boolean"};
    for (field->type = 0; field->type < COUNT_OF(types); field->type++)
        if (strcmp(type, types[field->type]) == 0) return true;
    return fail(task, "no type '%.60s'; the types are %s", type,
                quoted_list(task, types, COUNT_OF(types)));
}

static bool apply_named_types(Task *task, Field *fields, size_t count, const ReadOptions *options) {
    Names names = {count, NEW(task, const char *, count)};
    for (size_t j = 0; names.items && j < count; j++)
        names.items[j] = name_or_place(task, fields[j].name, j);
    for (size_t i = 0; i < options->typed->count && !failed(task); i++) {
        const char *name = options->typed->items[i];
        const size_t j = names_find(&names, name);
        if (j == NOT_FOUND)
            return fail(task, "'types' names '%.60s', which is not a column%s", name,
                        did_you_mean(task, name, names.items, count));
        set_type(task, &fields[j], options->types->items[i]);
    }
    return !failed(task);
}

static bool apply_types(Task *task, Field *fields, size_t count, const ReadOptions *options) {
    const Names *types = options->types;
    if (options->typed) return apply_named_types(task, fields, count, options);
    if (types->count != 1 && types->count != count)
        return fail(task, "'types' has %zu types, but the table has %zu columns", types->count,
                    count);
    for (size_t j = 0; j < count; j++)
        if (!set_type(task, &fields[j], types->items[j % types->count])) return false;
    return true;
}

bool make_fields(Task *task, Layout *layout, const Preview *preview, const Record *header,
                 bool shifted) {
    Field *fields = layout->fields = NEW_ZEROS(task, Field, layout->width);
    for (size_t j = 0; j < layout->width && !failed(task); j++)
        fields[j].name = header && j >= shifted ? name_in(task, layout, header, j - shifted) : "";
    if (failed(task)) return false;
    if (header && !shifted) find_marks(layout, preview, header);
    layout->has_row_names = header && !*fields->name;

    const ReadOptions *options = layout->options;
    if (options->names && !apply_names(task, layout, options->names)) return false;
    const size_t first = layout->has_row_names;
    return !options->types || apply_types(task, fields + first, layout->width - first, options);
}

/* `suffix` is the last that was tried with this name. */
static const char *unused_name(Task *task, Dictionary *taken, size_t *suffix, const char *name) {
    for (const size_t count = taken->count;;) {
        const char *fresh = text_format(task, "%s.%zu", name, ++*suffix);
        if (!fresh || dictionary_add(task, taken, fresh, strlen(fresh)) >= count) return fresh;
    }
}

Names *distinct_names(Task *task, const char **names, size_t count) {
    Dictionary taken = {0};
    size_t *numbers = NEW(task, size_t, count), *suffixes = NEW_ZEROS(task, size_t, count);
    for (size_t j = 0; j < count && !failed(task); j++) {
        numbers[j] = dictionary_add(task, &taken, names[j], strlen(names[j]));
    }
    const char **renamed = NEW(task, const char *, count);
    size_t seen = 0, repeats = 0;
    for (size_t j = 0; j < count && !failed(task); j++) {
        if (numbers[j] == seen)
            seen++;
        else
            renamed[repeats++] = names[j] =
                unused_name(task, &taken, &suffixes[numbers[j]], names[j]);
    }
    if (failed(task)) return NULL;
    if (repeats)
        warning(task, "the header repeats a name, so the later column%s %s",
                repeats == 1 ? " is" : "s are", quoted_list(task, renamed, repeats));
    return names_new(task, names, count);
}

void apply_numeric_marks(Column *column, const Names *marks, char decimal) {
    for (size_t k = 0; marks && column->kind == COLUMN_NUMBER && k < marks->count; k++) {
        const Span text = span_of(marks->items[k]);
        double mark;
        if (!spells_number(text, decimal, &mark) && !spells_number(text, '.', &mark)) continue;
        for (size_t i = 0; i < column->length; i++)
            if (column->values[i] == mark) column->values[i] = NAN;
    }
}
