/* Products and triangular solves, on the calling thread. Shapes are the caller's to check. */
#pragma once

#include "linalg/matrix.h"

typedef enum { AS_IS, TRANSPOSED } Orientation;

/* Call once at start-up. BLAS's own threads fight ours, and their number changes the last bits. */
void blas_start(void);

/* OpenBLAS takes a buffer for each thread that is inside it, keeps it, and waits for ever if there
 * is no room for one. This has it take them now. False if they do not fit. */
enum { BLAS_BUFFER_BYTES = 129 << 20 };
bool blas_reserve(size_t threads);

double dot(const double *x, const double *y, size_t count);
/* y += factor·x */
void add_scaled(double *y, double factor, const double *x, size_t count);

/* c = alpha·op(a)·op(b) + keep·c */
void multiply_add(Dense c, double keep, double alpha, Dense a, Orientation a_as, Dense b,
                  Orientation b_as);
/* c = op(a)·op(b) */
void multiply(Dense c, Dense a, Orientation a_as, Dense b, Orientation b_as);
/* y = op(a)·x */
void multiply_vector(double *y, Dense a, Orientation a_as, const double *x);
/* The upper triangle of c = op(a)·op(a)ᵀ + keep·c */
void add_outer_products(Dense c, double keep, Dense a, Orientation a_as);

/* For upper triangular r: b ← op(r)⁻¹·b, and b ← b·r. */
void triangular_solve(Dense r, Orientation r_as, Dense b);
void multiply_by_triangle(Dense b, Dense r);
