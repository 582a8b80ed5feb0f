/* Products of a tall table with a small matrix. */
#pragma once

#include "linalg/cross_products.h"

/* out += (those rows of the table, about its centre)·bᵀ, on the calling thread. It reads the
 * columns where they are, fetching ahead as it multiplies; BLAS would wait for a copy, and then
 * pack that. */
void add_table_product(Dense out, const Table *table, Rows rows, Dense b);
