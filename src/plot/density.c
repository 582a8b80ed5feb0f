#include "plot/density.h"

/* A few shades look the same as many, and compress far better. */
enum { SHADES = 16, DARKEST_INK = 255 };

/* Adds each point to the pixels within `reach` of it, and returns the highest count. */
static uint32_t count_points(const Scene *scene, const Trace *trace, const Raster *raster,
                             size_t reach, uint32_t *counts) {
    const Box box = raster->box;
    const double across = (double)raster->columns / (box.right - box.left);
    const double down = (double)raster->rows / (box.bottom - box.top);
    uint32_t most = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const Point point = scene_place(scene, trace->x[i], trace->y[i]);
        if (!box_holds(box, point)) continue;
        const size_t column = (size_t)((point.x - box.left) * across);
        const size_t row = (size_t)((point.y - box.top) * down);
        for (size_t r = row - min_size(row, reach); r <= row + reach && r < raster->rows; r++)
            for (size_t c = column - min_size(column, reach);
                 c <= column + reach && c < raster->columns; c++) {
                const uint32_t count = ++counts[r * raster->columns + c];
                if (count > most) most = count;
            }
    }
    return most;
}

void draw_density(Canvas *canvas, const Scene *scene, const Trace *trace) {
    const Box box = scene->area;
    const double pixels = canvas->metrics.pixels;
    Raster raster = {box, (size_t)ceil((box.right - box.left) * pixels),
                     (size_t)ceil((box.bottom - box.top) * pixels), NULL};
    const size_t size = raster.columns * raster.rows;
    uint32_t *counts = NEW_ZEROS(canvas->task, uint32_t, size);
    uint8_t *ink = NEW_ZEROS(canvas->task, uint8_t, size);
    if (failed(canvas->task)) return;
    const uint32_t most = count_points(scene, trace, &raster, !canvas->metrics.cells, counts);
    const float to_shade = SHADES / logf((float)most + 1);
    for (size_t i = 0; i < size; i++) {
        if (!counts[i]) continue;
        const size_t shade = min_size((size_t)(logf((float)counts[i]) * to_shade), SHADES - 1);
        ink[i] = (uint8_t)(PALEST_INK + (DARKEST_INK - PALEST_INK) * shade / (SHADES - 1));
    }
    raster.ink = ink;
    canvas->device->raster(canvas, raster, trace->mark->colour);
}
