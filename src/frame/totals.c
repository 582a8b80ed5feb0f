#include "frame/totals.h"

#include "frame/spelling.h"

enum { FEWEST_UNLABELLED_ROWS = 5 };

/* A spreadsheet adds up more digits than it saves. */
static const double LOOSE = 1e-3, TIGHT = 1e-12;

static Span text_at(const Layout *layout, const RawColumn *raw, size_t row) {
    const Span cell = span_of(raw->cells[(size_t)raw->column->values[row]]);
    return trimmed_span(inside_quotes(&layout->dialect, cell));
}

static double number_at(const Layout *layout, const RawColumn *raw, size_t row) {
    double value = raw->column->values[row];
    if (!raw->is_text) return value;
    return spells_number(text_at(layout, raw, row), layout->decimal, &value) ? value : NAN;
}

static bool is_label(Span text) {
    return spells_total(text) || spells_mean(text);
}

/* Such a word is a label only in the last row: elsewhere it is a level, such as Average. */
static const RawColumn *find_label(const Layout *layout, const RawColumn *raw, size_t last) {
    for (size_t j = 0; j < layout->width; j++) {
        const Field *field = &layout->fields[j];
        if (!raw[j].is_text || field->marked_as_text || !is_label(text_at(layout, &raw[j], last)))
            continue;
        size_t row = 0;
        while (!is_label(text_at(layout, &raw[j], row))) row++;
        if (row == last) return &raw[j];
    }
    return NULL;
}

static bool sums_up(const Layout *layout, const RawColumn *raw, bool as_mean, double tolerance) {
    const size_t last = raw->column->length - 1;
    const double stated = number_at(layout, raw, last);
    double sum = 0, count = 0;
    for (size_t i = 0; i < last && !isnan(stated); i++) {
        const double value = number_at(layout, raw, i);
        if (isnan(value)) continue;
        sum += value;
        count++;
    }
    return count > 1 && fabs((as_mean ? sum / count : sum) - stated) < tolerance * fabs(stated);
}

static bool all_sum_up(const Layout *layout, const RawColumn *raw, size_t last) {
    size_t count = 0;
    for (size_t j = layout->has_row_names; j < layout->width; j++) {
        if (raw[j].is_text || isnan(raw[j].column->values[last])) continue;
        if (!sums_up(layout, &raw[j], false, TIGHT)) return false;
        count++;
    }
    return count > 1;
}

void drop_totals_row(Task *task, const Layout *layout, RawColumn *raw) {
    const size_t rows = raw->column->length, last = rows - 1;
    const RawColumn *label = rows ? find_label(layout, raw, last) : NULL;
    if (!label) {
        if (rows >= FEWEST_UNLABELLED_ROWS && all_sum_up(layout, raw, last))
            warning(task, "row %zu is the sum of the others; if it is a row of totals, remove it",
                    rows);
        return;
    }
    const Span text = text_at(layout, label, last);
    size_t j = 0;
    while (j < layout->width && !sums_up(layout, &raw[j], spells_mean(text), LOOSE)) j++;
    if (j == layout->width) return;
    for (j = 0; j < layout->width; j++) raw[j].column->length = last;
    warning(task, "the last row, '%.*s', was left out, as it sums up the others", (int)text.length,
            text.text);
}
