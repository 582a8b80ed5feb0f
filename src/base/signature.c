#include "base/signature.h"

#include <stdlib.h>
#include <string.h>

static char *trimmed(char *text, const char *unwanted) {
    text += strspn(text, unwanted);
    size_t length = strlen(text);
    while (length && strchr(unwanted, text[length - 1])) text[--length] = '\0';
    return text;
}

static Argument parse_preset(char *text) {
    if (*text == '\'') {
        const char *word = trimmed(text, "'");
        return (Argument){.type = word, .text = word};
    }
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return (Argument){.type = "boolean", .number = *text == 't'};
    return (Argument){.type = "number", .number = strtod(text, NULL)};
}

/* "name: type|type? = preset" */
static bool parse_parameter(char *text, Parameter *parameter) {
    parameter->name = strsep(&text, ":");
    if (!text) return false;
    char *types = strsep(&text, "=");
    parameter->optional = text || strchr(types, '?');
    if (text) parameter->preset = parse_preset(trimmed(text, " "));
    for (char *type; (type = strsep(&types, "|"));) {
        if (parameter->alternative_count == MAX_ALTERNATIVES) return false;
        const bool is_word = strchr(type, '\'');
        parameter->alternatives[parameter->alternative_count++] =
            (Alternative){.name = trimmed(type, " ?'"), .is_word = is_word};
    }
    return true;
}

static bool parse_list(char *text, Signature *signature) {
    bool positional = true;
    for (char *item; (item = strsep(&text, ","));) {
        item = trimmed(item, " ");
        signature->takes_rest |= strcmp(item, "...") == 0;
        signature->takes_other_names |= strcmp(item, "**") == 0;
        if (*item == '*' || *item == '.') {
            positional = false;
        } else if (*item) {
            if (signature->count == MAX_PARAMETERS) return false;
            if (!parse_parameter(item, &signature->parameters[signature->count++])) return false;
            signature->positional += positional;
        }
    }
    return true;
}

Signature *signature_parse(Task *task, const char *text) {
    size_t most = 1;
    for (const char *c = text; *c; c++) most += *c == ',';
    Signature *signature = keep_begin(task, sizeof *signature);
    if (!signature) return NULL;
    signature->parameters = NEW_ZEROS(task, Parameter, most);
    char *copy = NEW_COPY(task, char, text, strlen(text) + 1);
    keep_end(task, signature);
    if (failed(task)) return NULL;
    if (parse_list(copy, signature)) return signature;
    fail(task, "malformed signature \"%s\"", text);
    return NULL;
}

size_t signature_find(const Signature *signature, const char *name) {
    for (size_t i = 0; i < signature->count; i++) {
        const char *candidate = signature->parameters[i].name;
        if (*candidate == *name && strcmp(candidate, name) == 0) return i;
    }
    return NOT_FOUND;
}

const Argument *argument(const Arguments *arguments, const char *name) {
    static const Argument absent;
    const size_t index = signature_find(arguments->signature, name);
    return index == NOT_FOUND ? &absent : &arguments->values[index];
}

bool argument_is(const Arguments *arguments, const char *name, const char *alternative) {
    const char *type = argument(arguments, name)->type;
    return type && strcmp(type, alternative) == 0;
}
