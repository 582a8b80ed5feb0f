#include "bind/row_view.h"

#include "bind/builtin.h"
#include "bind/convert.h"
#include "frame/matrices.h"

/* One is made for every A[i] in a loop, so it has no finaliser: its user value keeps the matrix. */
typedef struct RowView {
    const void *mark; /* &view_mark */
    size_t row;
    size_t requests; /* in the latest view: how many rows the matrix has been asked for */
} RowView;

enum { FEW_REQUESTS = 64, MOST_LISTED = 100000 };

static const char view_mark = 0;

static RowView *to_view(lua_State *L, int slot) {
    RowView *view = lua_touserdata(L, slot);
    return view && lua_rawlen(L, slot) == sizeof *view && view->mark == &view_mark ? view : NULL;
}

/* The matrix under the view, which is left on the stack; NULL if the value is not a view. */
ALWAYS_INLINE Matrix *viewed_matrix(lua_State *L, int slot, size_t *row) {
    const RowView *view = to_view(L, slot);
    if (!view) return NULL;
    lua_getiuservalue(L, slot, 1);
    Matrix *matrix = to_object(L, -1, &matrix_class);
    *row = view->row;
    return matrix && view->row < matrix->rows ? matrix : NULL;
}

Column *row_view_values(Task *task, lua_State *L, int slot) {
    const int top = lua_gettop(L);
    size_t row;
    const Matrix *matrix = viewed_matrix(L, slot, &row);
    lua_settop(L, top);
    return matrix ? matrix_row(task, matrix, row) : NULL;
}

/* The slow paths do to a vector of the row's values what was asked of the view. */
static Column *push_values(Call *call) {
    Column *values = row_view_values(call->task, call->L, 1);
    if (!push_vector(call->L, values)) fail(call->task, "a row of a matrix is needed");
    return values;
}

static int get_by_vector(Call *call) {
    lua_settop(call->L, 2);
    if (!push_values(call)) return 0;
    lua_pushvalue(call->L, 2);
    lua_gettable(call->L, -2);
    return 1;
}

static int set_by_vector(Call *call) {
    lua_State *L = call->L;
    lua_settop(L, 3);
    const Column *values = push_values(call);
    if (!values) return 0;
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
    lua_settable(L, -3);
    if (values->kind == COLUMN_FACTOR) return fail(call->task, "a matrix holds numbers, not text");
    size_t row;
    Matrix *matrix = viewed_matrix(L, 1, &row);
    if (!matrix || !matrix_writable(call->task, matrix)) return 0;
    for (size_t j = 0; j < min_size(matrix->columns, values->length); j++)
        AT(matrix_view(matrix), row, j) = values->values[j];
    return 0;
}

/* The cell that view[key] stands for, if the key is a plain position. */
ALWAYS_INLINE double *find_cell(lua_State *L, Matrix **matrix) {
    size_t row;
    if (lua_type(L, 2) != LUA_TNUMBER || !(*matrix = viewed_matrix(L, 1, &row))) return NULL;
    const size_t j = (size_t)lua_tointeger(L, 2) - 1;
    return j < (*matrix)->columns ? &AT(matrix_view(*matrix), row, j) : NULL;
}

static int get_cell(lua_State *L) {
    static const Function slow_path = {.body = get_by_vector};
    Matrix *matrix;
    const double *cell = find_cell(L, &matrix);
    return cell ? push_number(L, *cell) : run_function(L, &slow_path);
}

static int set_cell(lua_State *L) {
    static const Function slow_path = {.body = set_by_vector};
    Matrix *matrix;
    double *cell = lua_type(L, 3) == LUA_TNUMBER ? find_cell(L, &matrix) : NULL;
    if (!cell || is_shared(matrix->values)) return run_function(L, &slow_path);
    *cell = lua_tonumber(L, 3);
    return 0;
}

static int count_cells(lua_State *L) {
    size_t row;
    const Matrix *matrix = viewed_matrix(L, 1, &row);
    luaL_argexpected(L, matrix, 1, "row of a matrix");
    lua_pushinteger(L, (lua_Integer)matrix->columns);
    return 1;
}

/* Calls the vector's metamethod of the same name, with vectors in place of views. */
static int forward(Call *call) {
    lua_State *L = call->L;
    const int count = lua_gettop(L);
    int vector = 0;
    for (int slot = 1; slot <= count; slot++)
        if (push_vector(L, row_view_values(call->task, L, slot))) lua_replace(L, vector = slot);
    if (!vector || luaL_getmetafield(L, vector, call->function->name) == LUA_TNIL)
        return fail(call->task, "a row of a matrix does not allow this operation");
    lua_insert(L, 1);
    lua_call(L, count, LUA_MULTRET);
    return lua_gettop(L);
}

static void push_view_metatable(lua_State *L) {
    static const luaL_Reg fast[] = {
        {"__index", get_cell}, {"__newindex", set_cell}, {"__len", count_cells}, {0}};
    static const Function forwarded[] = {
        {"__add", .body = forward},  {"__sub", .body = forward},      {"__mul", .body = forward},
        {"__div", .body = forward},  {"__pow", .body = forward},      {"__mod", .body = forward},
        {"__idiv", .body = forward}, {"__unm", .body = forward},      {"__lt", .body = forward},
        {"__le", .body = forward},   {"__tostring", .body = forward}, {"__pairs", .body = forward}};
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &view_mark) == LUA_TTABLE) return;
    lua_pop(L, 1);
    luaL_newlib(L, fast);
    for (size_t i = 0; i < COUNT_OF(forwarded); i++) {
        push_function(L, &forwarded[i]);
        lua_setfield(L, -2, forwarded[i].name);
    }
    lua_pushliteral(L, "vector");
    lua_setfield(L, -2, "__name");
    lua_pushliteral(L, "vector");
    lua_setfield(L, -2, "__metatable");
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &view_mark);
}

/* Pushes a new view of the matrix at slot 1. */
static RowView *new_view(lua_State *L, size_t row) {
    RowView *view = lua_newuserdatauv(L, sizeof *view, 1);
    *view = (RowView){&view_mark, row, 0};
    push_view_metatable(L);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return view;
}

/* Serves the keys that the list of views lacks, through the class's own __index. */
static int index_as_usual(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_pushvalue(L, 2);
    lua_call(L, 2, 1);
    return 1;
}

/* Gives the matrix at slot 1 a metatable of its own, whose __index is a list of all its views. Lua
 * then finds A[i] without calling C, which halves the cost of A[i][j]. */
static void list_views(lua_State *L, size_t rows) {
    const int top = lua_gettop(L);
    if (!lua_getmetatable(L, 1)) return;
    push_table_copy(L, -1);
    lua_createtable(L, (int)rows, 0);
    for (size_t row = 0; row < rows; row++) {
        new_view(L, row);
        lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
    lua_createtable(L, 0, 1);
    lua_getfield(L, top + 1, "__index");
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, index_as_usual, 2);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, 1);
    lua_settop(L, top);
}

/* The matrix's user value is its latest view, which a loop along a row asks for again and again.
 * The list of views is made once it would have paid for itself. */
int push_row_view(lua_State *L, size_t row, size_t rows) {
    lua_getiuservalue(L, 1, 1);
    RowView *view = to_view(L, -1);
    const size_t requests = view ? view->requests + 1 : 1;
    if (!view || view->row != row) {
        view = new_view(L, row);
        lua_pushvalue(L, -1);
        lua_setiuservalue(L, 1, 1);
    }
    view->requests = requests;
    if (requests == 2 * rows + FEW_REQUESTS && rows <= MOST_LISTED) list_views(L, rows);
    return 1;
}
