/* Marching squares. A contour crosses each edge of the grid whose ends lie on opposite sides of the
 * level. Each cell joins the crossings on its edges in pairs, which are chained into lines. */
#include "plot/contours.h"

#include "base/progress.h"

enum { ALONG_X, ALONG_Y, DIRECTIONS };

/* Edges are numbered from 1, by the node that they start at and their direction. */
typedef struct Crossing {
    size_t joined[2]; /* the edges that the contour goes on to; 0 for none */
} Crossing;

typedef struct Tracer {
    Surface surface;
    double level;
    Crossing *edges;
    size_t pairs;
    double *x, *y;
    size_t length;
} Tracer;

static size_t edge_number(const Tracer *tracer, size_t i, size_t j, size_t direction) {
    return 1 + DIRECTIONS * (i + j * tracer->surface.z.rows) + direction;
}

static void join(Tracer *tracer, size_t a, size_t b) {
    tracer->edges[a].joined[tracer->edges[a].joined[0] != 0] = b;
    tracer->edges[b].joined[tracer->edges[b].joined[0] != 0] = a;
    tracer->pairs++;
}

static void join_cell(Tracer *tracer, size_t i, size_t j) {
    const Dense z = tracer->surface.z;
    /* Going round the cell, side k follows corner k. */
    const double corners[] = {AT(z, i, j), AT(z, i + 1, j), AT(z, i + 1, j + 1), AT(z, i, j + 1)};
    const size_t sides[] = {
        edge_number(tracer, i, j, ALONG_X), edge_number(tracer, i + 1, j, ALONG_Y),
        edge_number(tracer, i, j + 1, ALONG_X), edge_number(tracer, i, j, ALONG_Y)};
    size_t crossed[4], count = 0;
    double centre = 0;
    for (size_t k = 0; k < 4; k++) {
        if (!isfinite(corners[k])) return;
        centre += corners[k] / 4;
        if ((corners[k] > tracer->level) != (corners[(k + 1) % 4] > tracer->level))
            crossed[count++] = sides[k];
    }
    /* At a saddle, the lines cut off the two corners that differ from the centre. */
    const size_t turn = count == 4 && (centre > tracer->level) != (corners[0] > tracer->level);
    for (size_t k = 0; k < count; k += 2)
        join(tracer, crossed[k + turn], crossed[(k + turn + 1) % count]);
}

static void add_point(Tracer *tracer, double x, double y) {
    tracer->x[tracer->length] = x;
    tracer->y[tracer->length++] = y;
}

static void add_crossing(Tracer *tracer, size_t edge) {
    const Surface surface = tracer->surface;
    const size_t node = (edge - 1) / DIRECTIONS, direction = (edge - 1) % DIRECTIONS;
    const size_t i = node % surface.z.rows, j = node / surface.z.rows;
    const size_t next_i = i + (direction == ALONG_X), next_j = j + (direction == ALONG_Y);
    const double here = AT(surface.z, i, j);
    const double share = (tracer->level - here) / (AT(surface.z, next_i, next_j) - here);
    add_point(tracer, surface.x[i] + share * (surface.x[next_i] - surface.x[i]),
              surface.y[j] + share * (surface.y[next_j] - surface.y[j]));
}

/* Removes the link, leaving any other in first place. */
static void unlink_edge(Crossing *crossing, size_t edge) {
    if (crossing->joined[0] == edge) crossing->joined[0] = crossing->joined[1];
    crossing->joined[1] = 0;
}

static void follow(Tracer *tracer, size_t edge) {
    add_crossing(tracer, edge);
    for (size_t next; (next = tracer->edges[edge].joined[0]); edge = next) {
        unlink_edge(&tracer->edges[edge], next);
        unlink_edge(&tracer->edges[next], edge);
        add_crossing(tracer, next);
    }
    add_point(tracer, NAN, NAN);
}

bool contour_lines(Task *task, Surface surface, double level, Column **x, Column **y) {
    const size_t edge_count = 1 + DIRECTIONS * surface.z.rows * surface.z.columns;
    Tracer tracer = {surface, level, .edges = NEW_ZEROS(task, Crossing, edge_count)};
    for (size_t j = 0; j + 1 < surface.z.columns && keep_going(task); j++)
        for (size_t i = 0; i + 1 < surface.z.rows; i++) join_cell(&tracer, i, j);
    tracer.x = NEW(task, double, 3 * tracer.pairs);
    tracer.y = NEW(task, double, 3 * tracer.pairs);
    if (failed(task)) return false;

    /* Lines with loose ends go first, so that what remains is loops. */
    for (size_t edge = 1; edge < edge_count; edge++)
        if (tracer.edges[edge].joined[0] && !tracer.edges[edge].joined[1]) follow(&tracer, edge);
    for (size_t edge = 1; edge < edge_count; edge++)
        if (tracer.edges[edge].joined[0]) follow(&tracer, edge);
    *x = column_of_numbers(task, tracer.x, tracer.length);
    *y = column_of_numbers(task, tracer.y, tracer.length);
    return !failed(task);
}
