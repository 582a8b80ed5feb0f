/* Arithmetic in which an operand is a matrix. */
#pragma once

#include "bind/call.h"
#include "linalg/matrix.h"

/* The bodies of the metamethods. The function's data is its operator, such as "+". */
int matrix_operator(Call *call);
int negate_matrix(Call *call);

/* A matrix itself, or a vector of numbers as one column. NULL after a failure. */
const Matrix *to_operand(Call *call, int slot);
/* Pushes a matrix of one column as a vector, named by its rows. */
int push_as_vector(Call *call, const Matrix *matrix);
