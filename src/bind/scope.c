#include "bind/scope.h"

#include "bind/reference.h"
#include "bind/vector.h"
#include "bind/written_order.h"
#include "frame/matrices.h"

typedef struct LuaScope {
    Scope scope;
    Reference *table;
    bool with_globals;
} LuaScope;

/* The columns keep the matrix's names, or are numbered. */
static const Frame *block_of_matrix(Task *task, const Matrix *matrix) {
    const char **names = NEW(task, const char *, matrix->columns);
    Column **columns = NEW(task, Column *, matrix->columns);
    for (size_t j = 0; j < matrix->columns && !failed(task); j++) {
        const char *own = matrix->column_names ? matrix->column_names->items[j] : "";
        names[j] = *own ? own : text_format(task, "%zu", j + 1);
        columns[j] = matrix_column(task, matrix, j);
    }
    if (failed(task)) return NULL;
    return frame_new(task, matrix->rows, names_new(task, names, matrix->columns), columns);
}

static bool is_scalar_type(int type) {
    return type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN;
}

/* Other tables, such as lists of lists, are only handed on to functions. */
static bool may_be_vector(lua_State *L, int slot) {
    if (!lua_istable(L, slot)) return true;
    const int first = lua_rawgeti(L, slot, 1);
    lua_pop(L, 1);
    return is_scalar_type(first);
}

static const Column *column_of_value(Task *task, lua_State *L, int slot) {
    const Column *column = may_be_vector(L, slot) ? to_elements(task, L, slot) : NULL;
    return column ? column_snapshot(task, column) : NULL;
}

/* Describes the value on top of the stack. */
static bool describe(Task *task, lua_State *L, Found *found) {
    const int slot = lua_gettop(L), type = lua_type(L, slot);
    *found = (Found){0};
    if (type == LUA_TNIL) return true;
    if (type == LUA_TFUNCTION) {
        const Function *ours = to_function(L, slot);
        found->kind = lua_iscfunction(L, slot) ? FOUND_OTHER_FUNCTION : FOUND_USER_FUNCTION;
        found->own_name = ours ? ours->name : NULL;
    } else {
        const Matrix *matrix = to_object(L, slot, &matrix_class);
        found->kind = is_scalar_type(type) ? FOUND_SCALAR : FOUND_DATA;
        if (matrix && matrix->columns) found->value.block = block_of_matrix(task, matrix);
        if (!matrix) found->value.column = column_of_value(task, L, slot);
    }
    /* A list or vector is handed on as a snapshot, so that later changes to it play no part. */
    if (!value_width(found->value)) found->value.handle = reference_new(task, L, slot);
    return !failed(task);
}

typedef struct Search {
    const LuaScope *scope;
    const Key *path;
    size_t count;
    Found *found;
} Search;

static bool search_scope(lua_State *L, Task *task, void *context) {
    const Search *search = context;
    push_reference(L, search->scope->table);
    lua_pushstring(L, search->path[0].text);
    if (lua_rawget(L, -2) == LUA_TNIL && search->scope->with_globals) {
        lua_pushglobaltable(L);
        lua_pushstring(L, search->path[0].text);
        lua_rawget(L, -2);
    }
    for (size_t i = 1; i < search->count; i++) {
        if (!lua_istable(L, -1) && !lua_isuserdata(L, -1)) return true;
        if (search->path[i].text)
            lua_pushstring(L, search->path[i].text);
        else
            push_number(L, search->path[i].number);
        lua_gettable(L, -2);
        lua_remove(L, -2);
    }
    return describe(task, L, search->found) || fail_within(task, "'%s'", search->path[0].text);
}

static bool find_in_lua(Task *task, const Scope *scope, const Key *path, size_t count,
                        Found *found) {
    *found = (Found){0};
    return call_back(task, search_scope, &(Search){(const LuaScope *)scope, path, count, found});
}

static bool push_value(Task *task, lua_State *L, Value value) {
    if (value.block) return push_matrix(L, frame_as_matrix(task, value.block));
    if (value.column && (value.per_row || value.column->length != 1))
        return push_vector(L, column_snapshot(task, value.column));
    if (value.column)
        push_element(L, value.column, 0);
    else
        push_reference(L, value.handle);
    return true;
}

static bool push_named_arguments(Task *task, lua_State *L, const Invocation *invocation,
                                 size_t first) {
    const Names *labels = names_new(task, invocation->labels + first, invocation->count - first);
    if (!labels) return false;
    lua_newtable(L);
    for (size_t i = first; i < invocation->count; i++) {
        if (!push_value(task, L, invocation->arguments[i])) return false;
        lua_setfield(L, -2, invocation->labels[i]);
    }
    push_string_list(L, labels);
    remember_written_order(L, -2, -1);
    lua_pop(L, 1);
    return true;
}

typedef struct Request {
    const Invocation *invocation;
    Found *result;
} Request;

static bool invoke(lua_State *L, Task *task, void *context) {
    const Request *request = context;
    const Invocation *invocation = request->invocation;
    push_reference(L, invocation->function);
    size_t i = 0;
    for (; i < invocation->count && !invocation->labels[i]; i++) {
        luaL_checkstack(L, LUA_MINSTACK, "too many arguments");
        if (!push_value(task, L, invocation->arguments[i])) return false;
    }
    if (i < invocation->count && !push_named_arguments(task, L, invocation, i)) return false;
    lua_call(L, lua_gettop(L) - 1, 1);
    return describe(task, L, request->result);
}

static bool call_in_lua(Task *task, const Invocation *invocation, Found *result) {
    return call_back(task, invoke, &(Request){invocation, result});
}

static void scope_finalize(void *object) {
    release(((const LuaScope *)object)->table);
}

const Scope *lua_scope_new(Task *task, lua_State *L, int slot, bool with_globals) {
    const Reference *table = reference_new(task, L, slot);
    LuaScope *scope = table ? object_new(task, 1, sizeof *scope, scope_finalize) : NULL;
    if (!scope) return NULL;
    *scope = (LuaScope){{find_in_lua, call_in_lua}, retain(table), with_globals};
    return &scope->scope;
}

void push_scope_table(lua_State *L, const Scope *scope) {
    push_reference(L, ((const LuaScope *)scope)->table);
}

bool scope_has_globals(const Scope *scope) {
    return ((const LuaScope *)scope)->with_globals;
}
