/* Between Lua's values and our vectors, matrices and frames. */
#pragma once

#include "bind/object.h"
#include "frame/frame.h"
#include "linalg/matrix.h"

extern const Class vector_class, matrix_class, frame_class;

/* Ends a message that refuses true or false where a vector belongs. */
#define LONE_BOOLEAN_HINT                                                                          \
    " (Lua's == and ~= give one boolean; use eq(a, b) or ne(a, b) to compare element by element)"

/* A vector itself, or a new one from a list, a lone number or a lone string. NULL for anything
 * else, which fails the task only if it is a list with the wrong things in it. */
Column *to_column(Task *task, lua_State *L, int slot);
/* The table's fields of these names, as a vector that has the names. */
Column *to_named_column(Task *task, lua_State *L, int table, const Names *names);
/* From a string, a list of strings or a text vector. NULL otherwise. */
Names *to_names(Task *task, lua_State *L, int slot);

static inline int push_vector(lua_State *L, const Column *column) {
    return push_object(L, &vector_class, column);
}

static inline int push_matrix(lua_State *L, const Matrix *matrix) {
    return push_object(L, &matrix_class, matrix);
}

static inline int push_frame(lua_State *L, const Frame *frame) {
    return push_object(L, &frame_class, frame);
}

/* A whole number becomes a Lua integer, so that it prints as 10 and not 10.0. */
int push_number(lua_State *L, double number);
/* A number, boolean or string; NA, whatever the kind, if it is missing. */
int push_element(lua_State *L, const Column *column, size_t index);
/* If the value on top is a vector of one element, such as rnorm(1), puts that element in its place.
 * Returns the type of what is then on top. */
int unwrap_element(lua_State *L);
/* A Lua list, which print() shows in full and not as an address. */
int push_string_list(lua_State *L, const Names *names);
