#include "plot/layout.h"

#include <stdio.h>

#include "plot/axes.h"
#include "plot/labels.h"
#include "plot/marks.h"

enum { MOST_LEGEND_LINES = 3 };

/* Each of these draws at the top of the box, and takes what it used off the box. */

static void draw_title(Canvas *canvas, const char *title, Font font, Box *box) {
    if (!title) return;
    const Metrics *metrics = &canvas->metrics;
    const double room = box->right - box->left;
    font = font_to_fit(canvas, title, font, room);
    draw_text(canvas, (Point){box->left, box->top + metrics->line / 2}, title, font, room);
    box->top += metrics->line + metrics->gap.y;
}

static bool is_in_legend(const Mark *mark) {
    return mark->label && mark->label_place == LABEL_IN_LEGEND && mark->kind != MARK_TEXT;
}

static void draw_omitted(Canvas *canvas, const Scene *scene, size_t first, Box *box) {
    size_t omitted = 0;
    for (size_t i = first; i < scene->count; i++) omitted += is_in_legend(scene->traces[i].mark);
    char text[40];
    snprintf(text, sizeof text, "and %zu more", omitted);
    draw_text(canvas, (Point){box->left, box->top + canvas->metrics.line / 2}, text, small_font,
              box->right - box->left);
    box->top += canvas->metrics.line;
}

/* Above the axes, where it hides no data. */
static void draw_legend(Canvas *canvas, const Scene *scene, Box *box) {
    const Metrics *metrics = &canvas->metrics;
    const double gap = metrics->gap.x, key = 3 * gap, inset = metrics->cells ? 0.001 : 2;
    double x = INFINITY;
    for (size_t i = 0, lines = 0; i < scene->count; i++) {
        const Mark *mark = scene->traces[i].mark;
        if (!is_in_legend(mark)) continue;
        const double width = key + gap + text_extent(canvas, mark->label, small_font);
        if (x + width > box->right) {
            if (lines++ == MOST_LEGEND_LINES) {
                draw_omitted(canvas, scene, i, box);
                return;
            }
            x = box->left;
            box->top += metrics->line;
        }
        draw_key(canvas, scene, mark,
                 (Box){x, box->top - metrics->line + inset, x + key - inset / 2, box->top - inset});
        draw_text(canvas, (Point){x + key + gap, box->top - metrics->line / 2}, mark->label,
                  small_font, box->right - x - key - gap);
        x += width + 2 * gap;
    }
}

static bool draw_panel(Canvas *canvas, const Panel *panel, Box box) {
    Scene scene;
    if (!scene_of_panel(canvas->task, panel, &scene)) return false;
    draw_title(canvas, panel->title, title_font, &box);
    draw_legend(canvas, &scene, &box);
    const double most = (box.right - box.left) * 0.3;
    const double left = end_label_room(canvas, &scene, LABEL_AT_LEFT, most);
    const double right = end_label_room(canvas, &scene, LABEL_AT_RIGHT, most);
    if (!draw_axes(canvas, panel, &scene, box, left, right))
        return fail(canvas->task, "there is no room to draw the plot (it needs a greater width or "
                                  "height, or fewer panels)");
    if (scene.blank)
        draw_text(canvas, box_centre(scene.area), "no data", axis_font, box.right - box.left);
    draw_marks(canvas, &scene);
    draw_end_labels(canvas, &scene, LABEL_AT_LEFT, left);
    draw_end_labels(canvas, &scene, LABEL_AT_RIGHT, right);
    draw_inner_labels(canvas, &scene);
    return !failed(canvas->task);
}

bool draw_figure(Canvas *canvas, const Figure *figure) {
    const Metrics *metrics = &canvas->metrics;
    const double margin = metrics->cells ? 0 : 2 * metrics->gap.y;
    Box page = {margin, margin, canvas->width - margin, canvas->height - margin};
    Font heading = title_font;
    heading.size += 2;
    draw_title(canvas, figure->title, heading, &page);

    const size_t columns = figure->columns, rows = block_count(figure->panel_count, columns);
    const Point gutter = {2 * metrics->gap.x, metrics->line};
    const Point pitch = {floor((page.right - page.left + gutter.x) / (double)columns),
                         floor((page.bottom - page.top + gutter.y) / (double)rows)};
    for (size_t i = 0; i < figure->panel_count; i++) {
        const size_t row = i / columns, column = i % columns;
        const double left = page.left + pitch.x * (double)column;
        const double top = page.top + pitch.y * (double)row;
        const Arena mark = task_mark(canvas->task);
        if (!draw_panel(canvas, &figure->panels[i],
                        (Box){left, top, left + pitch.x - gutter.x, top + pitch.y - gutter.y}))
            return false;
        task_rewind(canvas->task, mark);
    }
    return true;
}
