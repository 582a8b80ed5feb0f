/* Reading and writing tables, and the bundled data. */
#include <string.h>

#include "base/embedded.h"
#include "base/output_file.h"
#include "bind/convert.h"
#include "bind/library.h"
#include "expr/factors.h"
#include "frame/read_table.h"
#include "frame/write_csv.h"

/* types={id="text"}: the keys and values of a table that is not a list. */
static bool take_named_types(Call *call, ReadOptions *options) {
    lua_State *L = call->L;
    const int slot = arg_slot(call, "types");
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, slot); lua_pop(L, 1)) count++;
    const char **columns = NEW(call->task, const char *, count);
    const char **types = NEW(call->task, const char *, count);
    if (failed(call->task)) return false;
    lua_pushnil(L);
    for (size_t i = 0; lua_next(L, slot); lua_pop(L, 1), i++) {
        if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING)
            return fail(call->task, "'types' must pair column names with types: {id=\"text\"}");
        columns[i] = lua_tostring(L, -2);
        types[i] = lua_tostring(L, -1);
    }
    options->typed = names_new(call->task, columns, count);
    options->types = names_new(call->task, types, count);
    return !failed(call->task);
}

static bool take_types(Call *call, ReadOptions *options) {
    if (!arg_given(call, "types")) return true;
    const int slot = arg_slot(call, "types");
    if (lua_istable(call->L, slot) && !lua_rawlen(call->L, slot))
        return take_named_types(call, options);
    options->types = to_names(call->task, call->L, slot);
    return options->types || fail(call->task, "'types' must hold strings, such as \"text\"");
}

/* A list may mix words and numbers, which no vector does: na={"refused", -99}. */
static const Names *listed_marks(const Call *call) {
    lua_State *L = call->L;
    const int slot = arg_slot(call, "na");
    const size_t count = lua_rawlen(L, slot);
    const char **marks = NEW(call->task, const char *, count);
    for (size_t i = 0; i < count && !failed(call->task); i++, lua_pop(L, 1)) {
        const int type = lua_rawgeti(L, slot, (lua_Integer)i + 1);
        if (type == LUA_TSTRING)
            marks[i] = lua_tostring(L, -1);
        else if (type == LUA_TNUMBER && !isnan(lua_tonumber(L, -1)))
            marks[i] = value_label(call->task, COLUMN_NUMBER, lua_tonumber(L, -1));
        else
            fail(call->task, "element %zu of 'na' must be a string or a number", i + 1);
    }
    return failed(call->task) ? NULL : names_new(call->task, marks, count);
}

static const Names *missing_marks(const Call *call) {
    if (arg_is(call, "na", "table")) return listed_marks(call);
    void *marks = arg_object(call, "na");
    return arg_is(call, "na", "vector") ? column_labels(call->task, marks) : marks;
}

static int read_file(Call *call) {
    ReadOptions options = {
        .separator = arg_text(call, "sep"),
        .decimal = arg_text(call, "dec"),
        .missing = missing_marks(call),
        .skip_given = arg_given(call, "skip"),
        .skip = arg_count(call, "skip"),
        .names = arg_object(call, "names"),
        .encoding = arg_text(call, "encoding"),
    };
    if (arg_given(call, "header"))
        options.header = arg_boolean(call, "header") ? HEADER_PRESENT : HEADER_ABSENT;
    if (failed(call->task) || !take_types(call, &options)) return 0;
    return push_frame(call->L, read_table(call->task, arg_text(call, "path"), &options));
}

static Frame *read_bundled(Task *task, const char *name) {
    const char *path = text_format(task, "lib/data/%s.csv", name);
    const EmbeddedFile *file = path ? embedded_file(path) : NULL;
    return file ? read_table_from(task, file->text, file->size, &(ReadOptions){0}) : NULL;
}

static int dataset(Call *call) {
    Task *task = call->task;
    const char *name = arg_text(call, "name");
    const Frame *catalogue = read_bundled(task, "catalogue");
    if (!catalogue || !name) return push_frame(call->L, catalogue);
    const Names *known = frame_find(catalogue, "name")->levels;
    if (names_find(known, name) != NOT_FOUND) return push_frame(call->L, read_bundled(task, name));
    return fail(task, "no data set '%s'%s; dataset() lists them, and read_table reads a file", name,
                did_you_mean(task, name, known->items, known->count));
}

static int write_frame(Call *call) {
    write_csv(call->task, arg_object(call, "frame"), arg_text(call, "path"));
    return 0;
}

/* core.csv_cell(text) */
static int quote_cell(Call *call) {
    lua_pushstring(call->L, csv_cell(call->task, luaL_checkstring(call->L, 1)));
    return 1;
}

/* core.write_file(path, text) */
static int write_file(Call *call) {
    size_t size;
    const char *text = luaL_checklstring(call->L, 2, &size);
    write_whole_file(call->task, luaL_checkstring(call->L, 1), text, size);
    return 0;
}

#define READ_SIGNATURE                                                                             \
    "path: string, *, sep: string?, header: boolean?, dec: string?, na: table|strings|vector?, "   \
    "skip: "                                                                                       \
    "count?, "                                                                                     \
    "names: strings?, types: table|strings?, encoding: string?"

void open_files(lua_State *L) {
    static const Function functions[] = {
        {"read_table", READ_SIGNATURE, .body = read_file},
        {"read_csv", READ_SIGNATURE, .body = read_file},
        {"write_csv", "frame: frame, path: string", .body = write_frame},
        {"dataset", "name: string?", .body = dataset},
        {0}};
    static const Function core[] = {
        {"csv_cell", .body = quote_cell}, {"write_file", .body = write_file}, {0}};
    define_functions(L, functions);
    define_core_functions(L, core);
}
