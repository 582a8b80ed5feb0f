/* The description of a plot, which says nothing of where it will be drawn. */
#pragma once

#include "frame/column.h"

/* 0xRRGGBB */
typedef uint32_t Colour;
enum { INK = 0x222222, GRID_GREY = 0xebebeb, WHITE = 0xffffff };

typedef enum { SHAPE_DISC, SHAPE_TRIANGLE, SHAPE_SQUARE, SHAPE_DIAMOND, SHAPE_RING } Shape;

typedef enum {
    MARK_POINTS,     /* at (x, y) */
    MARK_LINES,      /* through (x, y), broken at each missing value */
    MARK_BARS,       /* from zero to y: between x and x2, or else placed as boxes are */
    MARK_BOXES,      /* outlines from y to y2, `breadth` wide and centred on x */
    MARK_SEGMENTS,   /* from (x, y) to (x2, y2) */
    MARK_ERROR_BARS, /* segments with caps */
    MARK_BAND,       /* between y and y2, along x */
    MARK_RULES,      /* right across the panel: at each x, or at each y + slope·x */
    MARK_TEXT,       /* beside (x, y), wherever there is room */
} MarkKind;

typedef enum { LABEL_IN_LEGEND, LABEL_AT_LEFT, LABEL_AT_RIGHT, LABEL_ON_LINE } LabelPlace;

/* A mark's coordinates have one length. A factor makes its axis one of categories, which stand at
 * 1, 2, 3 and so on. A row with a value that is not finite is left out. */
typedef struct Mark {
    MarkKind kind;
    const Column *x, *y, *x2, *y2;
    const Column *text; /* a factor */
    double breadth, slope;
    double shift; /* along an x axis of categories, to stand beside another mark */

    Colour colour;
    Shape shape;
    bool dashed;
    const char *label; /* may be NULL */
    LabelPlace label_place;
} Mark;

typedef struct Axis {
    const char *label; /* may be NULL */
    double from, to;   /* NaN follows the data; from > to reverses the axis */
    bool log;
} Axis;

typedef struct Panel {
    const char *title; /* may be NULL */
    Axis x, y;
    const Mark *marks; /* where there is no room for every label, the earlier ones are kept */
    size_t mark_count;
} Panel;

typedef struct Figure {
    const char *title; /* may be NULL */
    const Panel *panels;
    size_t panel_count, columns;
} Figure;

/* NULL if the mark has the coordinates that its kind needs; else what is wrong. */
const char *mark_fault(const Mark *mark);
/* Of a mark without a fault. */
size_t mark_length(const Mark *mark);
