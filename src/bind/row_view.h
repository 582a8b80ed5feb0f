/* A[i]: a view of one row of a matrix. It reads as a vector does, and writes through. */
#pragma once

#include <lua.h>

#include "frame/column.h"

/* Pushes the view of a row, from 0, of the matrix at slot 1, which has `rows` rows. */
int push_row_view(lua_State *L, size_t row, size_t rows);

/* A new column with the row's present values, or NULL if the value is not such a view. */
Column *row_view_values(Task *task, lua_State *L, int slot);
