/* What the functions on vectors share. */
#pragma once

#include "bind/convert.h"

/* As to_column(), but a lone boolean is a vector too. */
Column *to_elements(Task *task, lua_State *L, int slot);

/* The elements of an argument that is a vector, a matrix or a lone boolean. One that was not given
 * is its default number. */
Column *arg_elements(Call *call, const Argument *argument);

/* Pushes a result that was computed element by element from `count` arguments: as a matrix if one
 * of them is, as a plain value if all of them are, and else as a vector. */
int push_like_arguments(Call *call, const Column *result, const Argument *arguments, size_t count);

/* Everything that `...` took, end to end. */
Column *join_rest(Call *call, const Column *first, const Column *last);
