/* Four numbers that vector instructions work on at once. */
#pragma once

enum { LANES = 4 };

/* It may overlay any array of doubles. Pass it by pointer: by value, its calling convention depends
 * on the instruction set. */
typedef double Lanes __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));
