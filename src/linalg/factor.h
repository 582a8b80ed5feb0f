/* Factorisations, on the calling thread. Each overwrites `a`, whose entries must be finite. */
#pragma once

#include "linalg/matrix.h"

/* a = RᵀR, from and into the upper triangle; the lower is zeroed. False if a is not positive
 * definite, which is not a failure of the task. */
bool cholesky(Dense a);
/* b ← (RᵀR)⁻¹·b */
void cholesky_solve(Dense r, Dense b);
/* r ← r⁻¹, for an upper triangle with no zero on its diagonal. */
void invert_triangle(Dense r);

/* a = QR. R is left in the top rows of a, with zeros below its diagonal. `q`, if not NULL, gets the
 * first min(rows, columns) columns of Q. */
bool qr(Task *task, Dense a, Dense *q);

/* Eigenvalues, ascending, of the symmetric matrix whose upper triangle is in a. The eigenvectors
 * replace a. */
bool symmetric_eigen(Task *task, Dense a, double *values);

/* The thin a = U·diag(values)·Vᵀ, with the values descending. */
bool svd(Task *task, Dense a, Dense u, double *values, Dense v_transposed);
