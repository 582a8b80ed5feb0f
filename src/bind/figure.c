#include "bind/figure.h"

#include <string.h>

#include "bind/convert.h"

static const char *const kind_names[] = {
    [MARK_POINTS] = "points", [MARK_LINES] = "lines",       [MARK_BARS] = "bars",
    [MARK_BOXES] = "boxes",   [MARK_SEGMENTS] = "segments", [MARK_ERROR_BARS] = "error_bars",
    [MARK_BAND] = "band",     [MARK_RULES] = "rules",       [MARK_TEXT] = "text"};
static const char *const shape_names[] = {"disc", "triangle", "square", "diamond", "ring"};
static const char *const place_names[] = {"legend", "left", "right", "line"};

/* Each of these reads a field of the table on top of the stack, and leaves the stack as it was. */

static const char *text_field(Task *task, lua_State *L, const char *name) {
    const char *text = lua_getfield(L, -1, name) == LUA_TSTRING ? lua_tostring(L, -1) : "";
    text = *text ? NEW_COPY(task, char, text, strlen(text) + 1) : NULL;
    lua_pop(L, 1);
    return text;
}

static double number_field(lua_State *L, const char *name, double otherwise) {
    const double number =
        lua_getfield(L, -1, name) == LUA_TNUMBER ? lua_tonumber(L, -1) : otherwise;
    lua_pop(L, 1);
    return number;
}

static bool boolean_field(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    const bool truth = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return truth;
}

/* The index of the field's text among the words; 0 if it is none of them. */
static size_t word_field(Task *task, lua_State *L, const char *name, const char *const *words,
                         size_t count) {
    const char *word = text_field(task, L, name);
    for (size_t i = 0; word && i < count; i++)
        if (strcmp(word, words[i]) == 0) return i;
    return 0;
}

static const Column *column_field(Task *task, lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    const Column *column = to_object(L, -1, &vector_class);
    column = column ? column_snapshot(task, column) : NULL;
    lua_pop(L, 1);
    return column;
}

typedef void ItemReader(Task *task, lua_State *L, void *item);

/* Reads a list of tables into an array of items of that size. */
static void *list_field(Task *task, lua_State *L, const char *name, ItemReader *read, size_t size,
                        size_t *count) {
    *count = lua_getfield(L, -1, name) == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
    char *items = allocate(task, *count, size);
    for (size_t i = 0; i < *count && !failed(task); i++) {
        if (lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TTABLE)
            read(task, L, items + i * size);
        else
            fail(task, "the plot's %s are damaged", name);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return items;
}

static void read_mark(Task *task, lua_State *L, void *item) {
    Mark *mark = item;
    *mark = (Mark){
        .kind = word_field(task, L, "kind", kind_names, COUNT_OF(kind_names)),
        .x = column_field(task, L, "x"),
        .y = column_field(task, L, "y"),
        .x2 = column_field(task, L, "x2"),
        .y2 = column_field(task, L, "y2"),
        .text = column_field(task, L, "text"),
        .breadth = number_field(L, "breadth", 0),
        .shift = number_field(L, "shift", 0),
        .slope = number_field(L, "slope", 0),
        .colour = (Colour)fmax(0, fmin(number_field(L, "color", INK), WHITE)),
        .shape = word_field(task, L, "shape", shape_names, COUNT_OF(shape_names)),
        .dashed = boolean_field(L, "dashed"),
        .label = text_field(task, L, "label"),
        .label_place = word_field(task, L, "label_at", place_names, COUNT_OF(place_names)),
    };
    const char *fault = mark_fault(mark);
    if (fault) fail(task, "a mark of the plot %s", fault);
}

static Axis axis_field(Task *task, lua_State *L, const char *name) {
    Axis axis = {.from = NAN, .to = NAN};
    if (lua_getfield(L, -1, name) == LUA_TTABLE)
        axis = (Axis){text_field(task, L, "label"), number_field(L, "from", NAN),
                      number_field(L, "to", NAN), boolean_field(L, "log")};
    lua_pop(L, 1);
    return axis;
}

static void read_panel(Task *task, lua_State *L, void *item) {
    Panel *panel = item;
    panel->title = text_field(task, L, "title");
    panel->x = axis_field(task, L, "x");
    panel->y = axis_field(task, L, "y");
    panel->marks = list_field(task, L, "marks", read_mark, sizeof(Mark), &panel->mark_count);
}

bool read_figure(Task *task, lua_State *L, int slot, Figure *figure) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushvalue(L, slot);
    figure->title = text_field(task, L, "title");
    figure->panels = list_field(task, L, "panels", read_panel, sizeof(Panel), &figure->panel_count);
    figure->columns =
        (size_t)fmax(1, fmin(number_field(L, "columns", 1), (double)figure->panel_count));
    lua_pop(L, 1);
    return !failed(task);
}
