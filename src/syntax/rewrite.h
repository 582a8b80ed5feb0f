/* A text, the changes to be made to it, and the local variables in scope at the place reached. */
#pragma once

#include "base/task.h"
#include "syntax/lexer.h"
#include "syntax/translate.h"

/* How generated code reaches its run-time support: see syntax/translate.h. */
#define RUNTIME "(-\"" RUNTIME_NAME "\")"

/* Replaces a span, which may be empty. The span's line breaks stay, so that lines keep their
 * numbers. Edits are added in the order of the text, so one whose text is not yet known is added
 * with NULL, which changes nothing, and filled in later. */
typedef struct Edit {
    struct Edit *next;
    Span span;
    const char *text;
} Edit;

typedef struct Rewrite {
    Task *task;
    Edit head, *last;
    Span *locals;
    size_t local_count, local_capacity;
} Rewrite;

void rewrite_begin(Rewrite *rewrite, Task *task);

/* After a failure, returns a spare edit, so that callers need not check. */
Edit *replace_span(Rewrite *rewrite, Span span, const char *text);
Edit *insert_text(Rewrite *rewrite, const char *place, const char *text);
void drop_edits_after(Rewrite *rewrite, Edit *edit);

/* The changed text, followed by a zero byte; `text` itself if nothing changes. */
Span apply_edits(const Rewrite *rewrite, Span text);

void declare_local(Rewrite *rewrite, Span name);
bool is_local(const Rewrite *rewrite, Span name);

/* A string that grows in the task's arena. It is always ended by a zero byte. */
typedef struct Code {
    Task *task;
    char *text; /* NULL while empty */
    size_t length, capacity;
} Code;

void code_add_span(Code *code, Span span);
void code_add(Code *code, const char *text);
