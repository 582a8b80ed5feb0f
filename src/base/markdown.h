/* Markdown, rendered by lowdown. HTML in the text stays text. */
#pragma once

#include "base/task.h"

typedef enum {
    MARKDOWN_TERMINAL, /* fitted to stdout, and styled if that takes colour */
    MARKDOWN_HTML,     /* a fragment */
    MARKDOWN_MAN,      /* the body of a man page, to follow its .TH line */
} MarkdownOutput;

/* In the task's arena; NULL on failure. */
char *render_markdown(Task *task, const char *text, MarkdownOutput output);
