#include "syntax/rewrite.h"

#include <string.h>

#include "base/room.h"

static bool reserve(Code *code, size_t more) {
    char *text = make_room(code->task, code->text, code->length, more + 1, &code->capacity, 1);
    if (text) code->text = text;
    return text;
}

void code_add_span(Code *code, Span span) {
    const size_t length = span_length(span);
    if (!reserve(code, length)) return;
    memcpy(code->text + code->length, span.start, length);
    code->length += length;
    code->text[code->length] = '\0';
}

void code_add(Code *code, const char *text) {
    if (text) code_add_span(code, span_of(text));
}

void rewrite_begin(Rewrite *rewrite, Task *task) {
    *rewrite = (Rewrite){.task = task, .last = &rewrite->head};
}

Edit *replace_span(Rewrite *rewrite, Span span, const char *text) {
    Edit *edit = NEW(rewrite->task, Edit, 1);
    if (!edit) return &rewrite->head;
    *edit = (Edit){.span = span, .text = text};
    return rewrite->last = rewrite->last->next = edit;
}

Edit *insert_text(Rewrite *rewrite, const char *place, const char *text) {
    return replace_span(rewrite, (Span){place, place}, text);
}

void drop_edits_after(Rewrite *rewrite, Edit *edit) {
    edit->next = NULL;
    rewrite->last = edit;
}

/* The spaces stop a "\r" and a "\n" that stood apart from becoming one line break. */
static void append_line_breaks(Code *code, Span span) {
    for (const char *c = span.start; c < span.end; c++) {
        const size_t length = min_size(strspn(c, "\r\n"), (size_t)(span.end - c));
        if (!length) continue;
        code_add_span(code, (Span){c, c + length});
        code_add(code, " ");
        c += length - 1;
    }
}

Span apply_edits(const Rewrite *rewrite, Span text) {
    size_t added = 0;
    for (const Edit *edit = rewrite->head.next; edit; edit = edit->next)
        if (edit->text) added += strlen(edit->text) + 1;
    Code code = {.task = rewrite->task};
    if (!added || !reserve(&code, span_length(text) + added)) return text;
    for (const Edit *edit = rewrite->head.next; edit; edit = edit->next) {
        if (!edit->text) continue;
        code_add_span(&code, (Span){text.start, edit->span.start});
        code_add(&code, edit->text);
        append_line_breaks(&code, edit->span);
        text.start = edit->span.end;
    }
    code_add_span(&code, text);
    return (Span){code.text, code.text + code.length};
}

void declare_local(Rewrite *rewrite, Span name) {
    Span *locals = make_room(rewrite->task, rewrite->locals, rewrite->local_count, 1,
                             &rewrite->local_capacity, sizeof *locals);
    if (!locals) return;
    rewrite->locals = locals;
    rewrite->locals[rewrite->local_count++] = name;
}

bool is_local(const Rewrite *rewrite, Span name) {
    for (size_t i = rewrite->local_count; i-- > 0;)
        if (span_equals(rewrite->locals[i], name)) return true;
    return false;
}
