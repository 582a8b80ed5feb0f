/* From trees back to text, which names terms and coefficients. */
#include <stdlib.h>
#include <string.h>

#include "base/room.h"
#include "expr/factors.h"
#include "expr/lexer.h"
#include "expr/syntax.h"

enum { LONGEST_EXCERPT = 80 };

typedef struct Writer {
    Task *task;
    char *text;
    size_t length, capacity;
} Writer;

static void write_bytes(Writer *writer, const char *bytes, size_t count) {
    char *text =
        make_room(writer->task, writer->text, writer->length, count + 1, &writer->capacity, 1);
    if (!text) return;
    writer->text = text;
    *(char *)mempcpy(writer->text + writer->length, bytes, count) = '\0';
    writer->length += count;
}

static void write_text(Writer *writer, const char *text) {
    if (text) write_bytes(writer, text, strlen(text));
}

static void write_quoted(Writer *writer, const char *text, char quote) {
    write_bytes(writer, &quote, 1);
    for (; *text; text++) {
        const char *escape = *text == '\n' ? "n" : *text == '\t' ? "t" : *text == '\r' ? "r" : NULL;
        if (escape || *text == quote || *text == '\\') write_text(writer, "\\");
        write_bytes(writer, escape ? escape : text, 1);
    }
    write_bytes(writer, &quote, 1);
}

static void write_name(Writer *writer, const char *name) {
    if (is_bare_name(name))
        write_text(writer, name);
    else
        write_quoted(writer, name, '`');
}

static void write_number(Writer *writer, double number) {
    const char *text = value_label(writer->task, COLUMN_NUMBER, number);
    if (text && strtod(text, NULL) != number) text = text_format(writer->task, "%.17g", number);
    write_text(writer, text);
}

static void write_node(Writer *writer, const Node *node);

static void write_items(Writer *writer, const Node *node, const char *opener, const char *separator,
                        const char *closer) {
    write_text(writer, opener);
    for (size_t i = 0; i < node->count; i++) {
        if (i) write_text(writer, separator);
        if (node->branches[i].label) {
            write_name(writer, node->branches[i].label);
            write_text(writer, " = ");
        }
        write_node(writer, node->branches[i].node);
    }
    write_text(writer, closer);
}

static void write_chain(Writer *writer, const Node *node) {
    write_node(writer, node->branches[0].node);
    for (size_t i = 1; i < node->count; i++) {
        const char *symbol = node->branches[i].label, *space = strchr("^/:", *symbol) ? "" : " ";
        write_text(writer, space);
        write_text(writer, symbol);
        write_text(writer, space);
        write_node(writer, node->branches[i].node);
    }
}

static void write_unary(Writer *writer, const Node *node) {
    const Node *first = node->branches[0].node;
    while (first->kind == NODE_CHAIN) first = first->branches[0].node;
    /* Two minus signs together would start a comment. */
    const bool spaced = *node->text != '-' || first->kind == NODE_UNARY;
    write_text(writer, node->text);
    write_items(writer, node, spaced ? " " : "", "", "");
}

static void write_node(Writer *writer, const Node *node) {
    if (node->kind == NODE_NAME || node->kind == NODE_INDEX || node->kind == NODE_CALL)
        write_name(writer, node->text);
    switch (node->kind) {
    case NODE_NAME:
        break;
    case NODE_NUMBER:
        write_number(writer, node->number);
        break;
    case NODE_BOOLEAN:
    case NODE_DOT:
        write_text(writer, node->text);
        break;
    case NODE_TEXT:
        write_quoted(writer, node->text, '"');
        break;
    case NODE_GROUP:
    case NODE_CALL:
        write_items(writer, node, "(", ", ", ")");
        break;
    case NODE_LIST:
        write_items(writer, node, "{", ", ", "}");
        break;
    case NODE_INDEX:
        write_items(writer, node, "[", "][", "]");
        break;
    case NODE_UNARY:
        write_unary(writer, node);
        break;
    case NODE_CHAIN:
        write_chain(writer, node);
        break;
    }
}

const char *node_text(Task *task, const Node *node) {
    if (node->kind == NODE_NAME && is_bare_name(node->text)) return node->text;
    Writer writer = {.task = task};
    write_node(&writer, node);
    return failed(task) ? NULL : writer.text;
}

const char *node_excerpt(Task *task, const Node *node) {
    Writer writer = {.task = task};
    write_node(&writer, node);
    if (writer.length > LONGEST_EXCERPT) {
        writer.length = LONGEST_EXCERPT - 3;
        write_text(&writer, "...");
    }
    return writer.text ? writer.text : "";
}

const char *join_text(Task *task, const char *const *items, size_t count, const char *separator) {
    if (count <= 1) return count ? items[0] : "";
    size_t size = 1 + (count - 1) * strlen(separator);
    for (size_t i = 0; i < count; i++) size += strlen(items[i]);
    char *text = NEW(task, char, size), *end = text;
    for (size_t i = 0; text && i < count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), items[i]);
    return text;
}
