/* The plotting functions, whose bodies are in lib/plot, and what those need from C. */
#include <langinfo.h>
#include <locale.h>
#include <string.h>

#include "base/output_file.h"
#include "bind/convert.h"
#include "bind/figure.h"
#include "bind/formula.h"
#include "bind/library.h"
#include "bind/model.h"
#include "expr/factors.h"
#include "plot/contours.h"
#include "plot/devices.h"
#include "plot/statistics.h"
#include "plot/variables.h"

/* Asks the environment without changing the process's own locale. */
static bool locale_is_utf8(void) {
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale) return false;
    const bool utf8 = strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    freelocale(locale);
    return utf8;
}

/* The arguments are a figure, its width and its height, then one that depends on the function.
 * These functions have no signature, so that errors name the function that the user called. */
static Bytes render(Call *call, Writer *writer) {
    lua_State *L = call->L;
    luaL_checktype(L, 1, LUA_TTABLE);
    Page page = {.width = luaL_checknumber(L, 2), .height = luaL_checknumber(L, 3)};
    luaL_argcheck(L, page.width >= 1 && page.width <= LARGEST_PAGE, 2, "out of range");
    luaL_argcheck(L, page.height >= 1 && page.height <= LARGEST_PAGE, 3, "out of range");
    if (writer == write_cells) {
        page.ascii = !locale_is_utf8();
        page.coloured = lua_toboolean(L, 4);
    }
    Figure figure;
    if (!writer || !read_figure(call->task, L, 1, &figure)) return (Bytes){0};
    return render_figure(call->task, writer, &figure, page);
}

static int push_rendered(Call *call, Writer *writer) {
    const Bytes bytes = render(call, writer);
    lua_pushlstring(call->L, bytes.data, bytes.data ? bytes.size : 0);
    return 1;
}

static int figure_cells(Call *call) {
    return push_rendered(call, write_cells);
}

static int figure_svg(Call *call) {
    return push_rendered(call, write_svg);
}

static int save_figure(Call *call) {
    const char *path = luaL_checkstring(call->L, 4);
    const Bytes bytes = render(call, writer_for_path(call->task, path));
    if (bytes.data) write_whole_file(call->task, path, bytes.data, bytes.size);
    return 0;
}

static const Column *column_at(Call *call, int slot) {
    const Column *column = to_column(call->task, call->L, slot);
    if (!column) fail(call->task, "only vectors and lists can be plotted");
    if (column && column->doubt) fail(call->task, "%s", column->doubt->items[0]);
    return failed(call->task) ? NULL : column;
}

static const Column *factor_at(Call *call, int slot) {
    const Column *column = column_at(call, slot);
    return column && column->kind != COLUMN_FACTOR ? as_factor(call->task, column) : column;
}

/* A plot keeps the data as it was, and this copies nothing. Also says what kind of data it is. */
static int coordinate(Call *call) {
    static const char *const kinds[] = {"number", "boolean", "factor"};
    const Column *column = column_at(call, 1);
    if (!column || !push_vector(call->L, column_snapshot(call->task, column))) return 0;
    lua_pushstring(call->L, kinds[column->kind]);
    return 2;
}

/* (formula, data) */
static int variables(Call *call) {
    const Formula *formula = to_formula(call, 1);
    Frame *responses, *predictors;
    if (!formula || !formula_variables(call->task, formula, to_object(call->L, 2, &frame_class),
                                       &responses, &predictors))
        return 0;
    push_frame(call->L, responses);
    return 1 + push_frame(call->L, predictors);
}

/* A model's variables, on the rows that it was fitted to. */
static int model_variables(Call *call) {
    const Model *model = to_object(call->L, 1, &model_class);
    luaL_argexpected(call->L, model, 1, "model");
    const Frame *frame = model_frame_columns(call->task, model->recipe.frame);
    return frame ? push_frame(call->L, frame_snapshot(call->task, frame)) : 0;
}

static int histogram_bins(Call *call) {
    const Column *x = column_at(call, 1);
    const Column *breaks = lua_isnoneornil(call->L, 2) ? NULL : column_at(call, 2);
    return failed(call->task) ? 0 : push_frame(call->L, histogram(call->task, x, breaks));
}

static int count_levels(Call *call) {
    const Column *factor = factor_at(call, 1);
    return factor ? push_frame(call->L, level_counts(call->task, factor)) : 0;
}

static int boxes(Call *call) {
    const Column *y = column_at(call, 1), *groups = factor_at(call, 2);
    if (failed(call->task)) return 0;
    Frame *outliers = NULL;
    const int count = push_frame(call->L, box_statistics(call->task, y, groups, &outliers));
    return count + push_frame(call->L, outliers);
}

static int roc(Call *call) {
    const Column *events = column_at(call, 1), *scores = column_at(call, 2);
    return failed(call->task) ? 0 : push_frame(call->L, roc_curve(call->task, events, scores));
}

static int calibration(Call *call) {
    const Column *events = column_at(call, 1), *probabilities = column_at(call, 2);
    const size_t bins = (size_t)luaL_checkinteger(call->L, 3);
    if (failed(call->task)) return 0;
    return push_frame(call->L, calibration_curve(call->task, events, probabilities, bins));
}

static const Matrix *matrix_at(Call *call, int slot) {
    const Matrix *matrix = to_object(call->L, slot, &matrix_class);
    luaL_argexpected(call->L, matrix, slot, "matrix");
    return matrix;
}

/* (z, intervals) */
static int contour_levels(Call *call) {
    const Matrix *z = matrix_at(call, 1);
    const size_t intervals = (size_t)luaL_checkinteger(call->L, 2);
    return push_vector(call->L,
                       round_breaks(call->task, z->values, z->rows * z->columns, intervals));
}

/* (x, y, z, level) */
static int contour_points(Call *call) {
    const Column *x = column_at(call, 1), *y = column_at(call, 2);
    const Matrix *z = matrix_at(call, 3);
    if (failed(call->task)) return 0;
    if (x->length != z->rows || y->length != z->columns)
        return fail(call->task,
                    "'z' must have a row for each x and a column for each y: %zu by %zu, not %zu "
                    "by %zu",
                    x->length, y->length, z->rows, z->columns);
    Column *along_x, *along_y;
    if (!contour_lines(call->task, (Surface){x->values, y->values, matrix_view(z)},
                       luaL_checknumber(call->L, 4), &along_x, &along_y))
        return 0;
    push_vector(call->L, along_x);
    return 1 + push_vector(call->L, along_y);
}

#define PAGE_OPTIONS "width: number?, height: number?"
#define OPTIONS                                                                                    \
    "title: string?, xlab: string?, ylab: string?, xlim: numbers?, ylim: numbers?, "               \
    "log: 'x'|'y'|'xy'|'none'?, color: string|vector?, label: string|vector?, "                    \
    "file: string?, " PAGE_OPTIONS

void open_plots(lua_State *L) {
    static const Function functions[] = {
        {"plot",
         "what: formula|string|model|assessment|plot|frame|function|vector?, "
         "with: frame|matrix|string|function|vector?, *, data: frame?, x: string|vector?, "
         "y: vector?, " OPTIONS,
         .module = "plot.dispatch"},
        {"scatter", "x: formula|string|vector, y: frame|vector?, *, data: frame?, " OPTIONS,
         .module = "plot.xy"},
        {"lines",
         "x: formula|string|model|function|vector, y: frame|function|vector?, *, data: frame?, "
         "dashed: boolean = false, " OPTIONS,
         .module = "plot.xy"},
        {"abline",
         "a: number|model?, b: number?, *, h: numbers?, v: numbers?, "
         "dashed: boolean = false, " OPTIONS,
         .module = "plot.xy"},
        {"hist", "x: vector, *, breaks: numbers?, density: boolean = false, " OPTIONS,
         .module = "plot.distribution"},
        {"boxplot", "x: formula|string|frame|vector, by: frame|vector?, *, data: frame?, " OPTIONS,
         .module = "plot.distribution"},
        {"contour",
         "x: matrix|numbers, y: numbers?, z: matrix|function?, *, levels: numbers?, " OPTIONS,
         .module = "plot.contour"},
        {"panels", "..., *, columns: count?, title: string?, file: string?, " PAGE_OPTIONS,
         .module = "plot.arrange"},
        {"save_plot", "p: plot, path: string, *, " PAGE_OPTIONS, .module = "plot.arrange"},
        {0}};
    static const Function core[] = {
        {"figure_cells", .body = figure_cells},     {"figure_svg", .body = figure_svg},
        {"save_figure", .body = save_figure},       {"plot_coordinate", .body = coordinate},
        {"plot_variables", .body = variables},      {"model_variables", .body = model_variables},
        {"histogram_bins", .body = histogram_bins}, {"level_counts", .body = count_levels},
        {"box_statistics", .body = boxes},          {"roc_curve", .body = roc},
        {"calibration_curve", .body = calibration}, {"contour_levels", .body = contour_levels},
        {"contour_points", .body = contour_points}, {0}};
    define_functions(L, functions);
    define_core_functions(L, core);
}
