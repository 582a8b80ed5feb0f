#include "formula/term_names.h"

#include "formula/expansion.h"
#include "frame/levels.h"

static const uint32_t *refuse_dot(Task *task, size_t *count, void *context) {
    (void)context;
    *count = 0;
    fail(task, "'.' cannot be part of this formula; name the terms");
    return NULL;
}

Names *term_names(Task *task, const Node *terms) {
    Dictionary labels = {0};
    Expansion expansion;
    if (!expand_terms(task, terms, (Numbering){number_by_text, refuse_dot, &labels}, &expansion))
        return NULL;
    const char **items = NEW(task, const char *, expansion.count);
    for (size_t t = 0; t < expansion.count && !failed(task); t++)
        items[t] = term_label(task, expansion.terms[t], labels.items);
    return failed(task) ? NULL : names_new(task, items, expansion.count);
}
