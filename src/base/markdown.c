#include "base/markdown.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#include <lowdown.h>

#include "base/names.h"
#include "base/terminal.h"

/* lowdown may run past the width that it is given, by its indent. */
enum { WIDEST_TEXT = 100, INDENT = 4, DEEPEST_NESTING = 64 };

static void set_width(struct lowdown_opts *options) {
    const size_t columns = min_size(terminal_dimensions(STDOUT_FILENO).columns, WIDEST_TEXT);
    const size_t width = columns > INDENT ? columns - INDENT : columns;
#ifdef HAVE_LOWDOWN_OPTS_TERM /* lowdown 2 */
    options->term = (struct lowdown_opts_term){.cols = columns, .width = width, .hpadding = INDENT};
#else
    options->cols = width;
#endif
}

static struct lowdown_opts options_for(MarkdownOutput output) {
    struct lowdown_opts options = {.maxdepth = DEEPEST_NESTING,
                                   .feat = LOWDOWN_TABLES | LOWDOWN_FENCED | LOWDOWN_COMMONMARK |
                                           LOWDOWN_NOINTEM};
    switch (output) {
    case MARKDOWN_TERMINAL:
        options.type = LOWDOWN_TERM;
        set_width(&options);
        /* Bold and underline alone, as lowdown's colours suit only a dark background. */
        options.oflags =
            terminal_takes_colour(STDOUT_FILENO) ? LOWDOWN_TERM_NOCOLOUR : LOWDOWN_TERM_NOANSI;
        break;
    case MARKDOWN_HTML:
        options.type = LOWDOWN_HTML;
        options.oflags = LOWDOWN_HTML_ESCAPE;
        break;
    case MARKDOWN_MAN:
        options.type = LOWDOWN_MAN;
        options.oflags = LOWDOWN_NROFF_GROFF;
        break;
    }
    return options;
}

char *render_markdown(Task *task, const char *text, MarkdownOutput output) {
    const struct lowdown_opts options = options_for(output);
    char *rendered = NULL;
    size_t length = 0;
    /* lowdown measures text in the locale's encoding, and ours is always UTF-8. */
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), usual = uselocale(unicode);
    const bool succeeded = lowdown_buf(&options, text, strlen(text), &rendered, &length, NULL);
    uselocale(usual);
    if (unicode) freelocale(unicode);
    if (!succeeded) fail(task, "the Markdown is nested too deeply");
    char *copy = succeeded ? text_format(task, "%.*s", (int)length, length ? rendered : "") : NULL;
    free(rendered);
    return copy;
}
