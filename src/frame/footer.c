#include "frame/footer.h"

#include "frame/spelling.h"

enum { LONGEST_FOOTER = 2048, SPACES_IN_PROSE = 3 };

static bool is_prose(Span text) {
    size_t spaces = 0;
    for (size_t i = 0; i < text.length; i++) spaces += text.text[i] == ' ';
    return spaces >= SPACES_IN_PROSE || memmem(text.text, text.length, ": ", 2);
}

/* The offset in `tail` of the footer, or `size`. */
static size_t footer_start(const Layout *layout, const char *tail, size_t size) {
    size_t footer = size;
    Scanner scanner = {&layout->dialect, tail, tail + size, false, NULL};
    for (const char *previous = tail; next_record(&scanner); previous = scanner.at) {
        const size_t start = (size_t)(scanner.at - tail);
        const bool set_apart = scanner.at != previous || footer < size;
        Span first, cell;
        next_cell(&scanner, &first);
        bool is_note = layout->width > 1 && set_apart && is_prose(first);
        while (next_cell(&scanner, &cell)) is_note &= !cell.length;
        footer = is_note || spells_code_fence(first) ? min_size(footer, start) : size;
    }
    return footer;
}

bool find_end_of_rows(Task *task, Layout *layout) {
    const size_t end = layout->source->size;
    size_t size = min_size(end - layout->start, LONGEST_FOOTER);
    const char *tail = source_text(task, layout->source, end - size, size);
    if (!tail) return false;
    /* Only whole lines after the last quote are surely outside any cell. */
    const char *quote = memrchr(tail, '"', size), *start = quote ? quote : tail;
    if (quote || size == LONGEST_FOOTER) start = next_line(start);
    size -= min_size((size_t)(start - tail), size);
    const size_t footer = footer_start(layout, start, size);
    layout->end = end - size + footer;
    if (footer < size && !spells_code_fence((Span){start + footer, size - footer}))
        warning(task, "the notes from line %zu on were left out",
                source_line(task, layout->source, layout->end));
    return !failed(task);
}
