/* The vector class: indexing, assignment and operators. */
#include "bind/vector.h"

#include <string.h>

#include "bind/messages.h"
#include "expr/operations.h"
#include "expr/subscripts.h"

Column *to_elements(Task *task, lua_State *L, int slot) {
    if (!lua_isboolean(L, slot)) return to_column(task, L, slot);
    Column *column = column_new(task, COLUMN_BOOLEAN, 1);
    if (column) column->values[0] = lua_toboolean(L, slot);
    return column;
}

static Column *self(Call *call) {
    return operand_of_class(call, &vector_class);
}

static bool select_by_key(Call *call, const Column *column, Selection *selection) {
    const Column *index = to_column(call->task, call->L, 2);
    if (index) return select_elements(call->task, index, column->length, column->names, selection);
    return fail(call->task, "a vector cannot be indexed by %s%s",
                describe_value(call->task, call->L, 2),
                lua_isboolean(call->L, 2) ? LONE_BOOLEAN_HINT : "");
}

static int get_selected(Call *call) {
    const Column *column = self(call);
    Selection selection = {0};
    if (!column || !select_by_key(call, column, &selection)) return 0;
    return push_vector(call->L, column_rows(call->task, column, selection.rows, selection.count));
}

static int set_selected(Call *call) {
    lua_State *L = call->L;
    Column *column = self(call);
    Selection selection = {0};
    if (!column || !select_by_key(call, column, &selection)) return 0;
    const Column *value = to_elements(call->task, L, 3);
    if (!value)
        return fail(call->task, "cannot put %s in a vector%s", describe_value(call->task, L, 3),
                    lua_isnil(L, 3) ? " (write NA for a missing value)" : "");
    assign_elements(call->task, column, selection, value);
    return 0;
}

static size_t find_text(lua_State *L, int slot, const Names *names) {
    size_t length;
    const char *text = lua_tolstring(L, slot, &length);
    return strlen(text) == length ? names_find(names, text) : NOT_FOUND;
}

/* The index, from 0, that a lone position or name stands for. It may be out of range. */
static size_t key_index(lua_State *L, const Column *column) {
    const int type = lua_type(L, 2);
    if (type == LUA_TNUMBER) return (size_t)lua_tointeger(L, 2) - 1;
    return type == LUA_TSTRING ? find_text(L, 2, column->names) : NOT_FOUND;
}

static int get_element(lua_State *L) {
    static const Function slow_path = {.body = get_selected};
    const Column *column = to_object(L, 1, &vector_class);
    const size_t index = column ? key_index(L, column) : NOT_FOUND;
    if (column && index < column->length) return push_element(L, column, index);
    /* The nil after the last element ends ipairs. */
    return column && index == column->length ? 0 : run_function(L, &slow_path);
}

/* How the column would store the value being assigned, if it can as it stands. */
static bool stored_form(lua_State *L, const Column *column, double *stored) {
    const int type = lua_type(L, 3);
    if (type == LUA_TNUMBER) {
        *stored = lua_tonumber(L, 3);
        return column->kind == COLUMN_NUMBER || isnan(*stored);
    }
    if (type == LUA_TBOOLEAN) {
        *stored = lua_toboolean(L, 3);
        return column->kind == COLUMN_BOOLEAN;
    }
    const size_t level = type == LUA_TSTRING ? find_text(L, 3, column->levels) : NOT_FOUND;
    *stored = (double)level;
    return level != NOT_FOUND;
}

static int set_element(lua_State *L) {
    static const Function slow_path = {.body = set_selected};
    const Column *column = to_object(L, 1, &vector_class);
    const size_t index = column ? key_index(L, column) : NOT_FOUND;
    double stored;
    if (!column || index >= column->length || !stored_form(L, column, &stored) ||
        is_shared(column->values))
        return run_function(L, &slow_path);
    column->values[index] = stored;
    return 0;
}

static const Column *check_vector(lua_State *L) {
    const Column *column = to_object(L, 1, &vector_class);
    if (!column) luaL_typeerror(L, 1, "vector");
    return column;
}

static int count_elements(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)check_vector(L)->length);
    return 1;
}

/* Names may repeat, so the place is kept in an upvalue and not found from the key. */
static int next_element(lua_State *L) {
    const Column *column = check_vector(L);
    const size_t index = (size_t)lua_tointeger(L, lua_upvalueindex(1));
    if (index >= column->length) return 0;
    lua_pushinteger(L, (lua_Integer)index + 1);
    lua_copy(L, -1, lua_upvalueindex(1));
    if (column->names && *column->names->items[index])
        lua_pushstring(L, column->names->items[index]);
    return 1 + push_element(L, column, index);
}

static int iterate_elements(lua_State *L) {
    check_vector(L);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_element, 1);
    lua_pushvalue(L, 1);
    return 2;
}

/* As Lua does for strings: an operand that is no vector, such as a matrix, gets its own say. */
static int defer_to_operand(Call *call, int slot) {
    lua_State *L = call->L;
    if (failed(call->task)) return 0;
    if (slot == 1 || luaL_getmetafield(L, slot, call->function->name) == LUA_TNIL)
        return fail(call->task, "cannot do arithmetic on a vector and %s%s",
                    describe_value(call->task, L, slot),
                    lua_isboolean(L, slot) ? LONE_BOOLEAN_HINT : "");
    lua_insert(L, 1);
    lua_call(L, 2, 1);
    return 1;
}

/* A number as an operand, with no allocation: operations keep no reference to operands. */
typedef struct Scalar {
    Column column;
    double value;
} Scalar;

static const Column *to_operand(Task *task, lua_State *L, int slot, Scalar *scalar) {
    const int type = lua_type(L, slot);
    if (type == LUA_TNUMBER) {
        *scalar = (Scalar){{.length = 1, .values = &scalar->value}, lua_tonumber(L, slot)};
        return &scalar->column;
    }
    const Column *column = to_object(L, slot, &vector_class);
    if (column) return column;
    if (type != LUA_TTABLE || !lua_getmetatable(L, slot)) return to_column(task, L, slot);
    lua_pop(L, 1);
    return NULL;
}

static int binary_operator(Call *call) {
    lua_settop(call->L, 2);
    Scalar scalars[2];
    const Column *operands[2];
    for (int i = 0; i < 2; i++)
        if (!(operands[i] = to_operand(call->task, call->L, i + 1, &scalars[i])))
            return defer_to_operand(call, i + 1);
    const Binary operation = *(const Binary *)call->function->data;
    return push_vector(call->L, apply_binary(call->task, operation, operands[0], operands[1]));
}

static int unary_operator(Call *call) {
    const Column *column = self(call);
    const Unary operation = *(const Unary *)call->function->data;
    return column ? push_vector(call->L, apply_unary(call->task, operation, column)) : 0;
}

/* Lua makes a boolean of whatever `<` gives, which suits only one element: runif(1) < 0.5. */
static int order_operator(Call *call) {
    const Column *a = to_column(call->task, call->L, 1), *b = to_column(call->task, call->L, 2);
    if (!a || !b || a->length != 1 || b->length != 1)
        return fail(call->task,
                    "attempt to compare a whole vector (Lua's < and > give one boolean; "
                    "use lt, le, gt or ge, as in gt(d.age, 30))");
    const Column *result = apply_binary(call->task, *(const Binary *)call->function->data, a, b);
    lua_pushboolean(call->L, result && result->values[0] == 1);
    return 1;
}

/* There is no __bxor, which leaves `y ~ x` on vectors to be a formula. */
static const Function operators[] = {
    {"__add", .body = binary_operator, .data = &(const Binary){BINARY_ADD}},
    {"__sub", .body = binary_operator, .data = &(const Binary){BINARY_SUBTRACT}},
    {"__mul", .body = binary_operator, .data = &(const Binary){BINARY_MULTIPLY}},
    {"__div", .body = binary_operator, .data = &(const Binary){BINARY_DIVIDE}},
    {"__pow", .body = binary_operator, .data = &(const Binary){BINARY_POWER}},
    {"__mod", .body = binary_operator, .data = &(const Binary){BINARY_MODULO}},
    {"__idiv", .body = binary_operator, .data = &(const Binary){BINARY_FLOOR_DIVIDE}},
    {"__band", .body = binary_operator, .data = &(const Binary){BINARY_AND}},
    {"__bor", .body = binary_operator, .data = &(const Binary){BINARY_OR}},
    {"__lt", .body = order_operator, .data = &(const Binary){BINARY_LT}},
    {"__le", .body = order_operator, .data = &(const Binary){BINARY_LE}},
    {"__unm", .body = unary_operator, .data = &(const Unary){UNARY_NEGATE}},
    {"__bnot", .body = unary_operator, .data = &(const Unary){UNARY_NOT}},
    {0},
};

const Class vector_class = {
    .name = "vector",
    .printer = "print.vector",
    .metamethods = operators,
    .fast_metamethods = (const luaL_Reg[]){{"__index", get_element},
                                           {"__newindex", set_element},
                                           {"__len", count_elements},
                                           {"__pairs", iterate_elements},
                                           {0}},
};
