#include "plot/figure.h"

static bool has_coordinates(const Mark *mark) {
    const bool placed = mark->x && mark->y;
    switch (mark->kind) {
    case MARK_POINTS:
    case MARK_LINES:
    case MARK_BARS:
        return placed;
    case MARK_BOXES:
    case MARK_BAND:
        return placed && mark->y2;
    case MARK_SEGMENTS:
    case MARK_ERROR_BARS:
        return placed && mark->x2 && mark->y2;
    case MARK_RULES:
        return !mark->x != !mark->y;
    case MARK_TEXT:
        return placed && mark->text && mark->text->kind == COLUMN_FACTOR;
    }
    return false;
}

size_t mark_length(const Mark *mark) {
    return (mark->x ? mark->x : mark->y)->length;
}

const char *mark_fault(const Mark *mark) {
    if (!has_coordinates(mark)) return "lacks a coordinate";
    const Column *const columns[] = {mark->y, mark->x2, mark->y2, mark->text};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (columns[i] && columns[i]->length != mark_length(mark))
            return "has coordinates of different lengths";
    return NULL;
}
