#include "frame/decimal_mark.h"

#include <math.h>

#include "frame/spelling.h"

/* The numbers of one column. */
typedef struct Survey {
    size_t points, commas; /* that only this decimal mark can read */
    size_t ambiguous;      /* such as 1.234 */
    Span example;          /* the largest of those, with a point */
    double largest_ambiguous, largest_whole;
} Survey;

/* False if the cell is a word. */
static bool count_cell(Survey *survey, Span cell) {
    const bool has_point = memchr(cell.text, '.', cell.length);
    double value, ignored;
    const bool by_point = spells_number(cell, '.', &value);
    if (by_point && !has_point && !memchr(cell.text, ',', cell.length)) {
        survey->largest_whole = fmax(survey->largest_whole, fabs(value));
        return true;
    }
    const bool by_comma = spells_number(cell, ',', &ignored);
    survey->points += by_point && !by_comma;
    survey->commas += by_comma && !by_point;
    if (by_point && by_comma && has_point) {
        survey->ambiguous++;
        if (fabs(value) > survey->largest_ambiguous) survey->example = cell;
        survey->largest_ambiguous = fmax(survey->largest_ambiguous, fabs(value));
    }
    return by_point || by_comma || spells_missing(cell);
}

/* As in 293, 3.449, 1.624, 509: every point is before three digits, and in a number that would be
 * far smaller than the whole ones, none of which reaches a thousand. */
static bool points_look_like_thousands(const Survey *survey) {
    return survey->ambiguous > 1 && !survey->points && survey->largest_whole < 1000 &&
           survey->largest_whole > 5 * survey->largest_ambiguous;
}

/* Row names are labels, whatever they look like. So is text in a file with commas between its
 * cells, where a stray "1,5" must not cast doubt on every 1.234. */
static bool has_a_vote(const Layout *layout, size_t j) {
    const Field *field = &layout->fields[j];
    if (j == 0 && layout->has_row_names) return false;
    return layout->dialect.separator != ',' || !(field->expects_text || field->marked_as_text);
}

bool survey_rows(Task *task, Layout *layout, const Preview *preview, const Record *first) {
    size_t points = 0, commas = 0;
    Span suspect = {0};
    for (size_t j = 0; j < layout->width; j++) {
        Survey survey = {0};
        for (const Record *row = first; row < preview->records + preview->count; row++)
            layout->fields[j].expects_text |= !count_cell(&survey, cell_at(preview, row, j));
        if (!has_a_vote(layout, j)) continue;
        points += survey.points;
        commas += survey.commas;
        if (!suspect.text && points_look_like_thousands(&survey)) suspect = survey.example;
    }
    const char separator = layout->dialect.separator, *given = layout->options->decimal;
    /* A file with commas between its cells needs quotes for any others, so its points prevail. */
    const bool by_comma =
        separator == ',' ? commas && !points : commas > points || (separator == ';' && !points);
    layout->decimal_known = given || (separator == ',' ? points : !points != !commas);
    layout->decimal = given ? *given : by_comma ? ',' : '.';
    if (given || by_comma || !suspect.text || separator == ',') return true;
    return fail(task,
                "the point in numbers such as '%.*s' may stand for thousands; give dec=\",\" if it "
                "does, or else dec=\".\"",
                (int)suspect.length, suspect.text);
}
