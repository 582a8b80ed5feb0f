/* The elastic net with more non-zero slopes than rows, which only a ridge penalty allows.
 *
 * Let A = √W·X and t = target/√W. The residual ρ = t − Aβ gives each penalised slope, as
 * βⱼ = S(aⱼᵀρ, l1ⱼ)/l2ⱼ with S the soft threshold, so ρ is the unknown. It minimises the convex
 *
 *     ‖ρ‖²/2 − tᵀρ + Σ l2ⱼβⱼ²/2,   with aⱼᵀρ = 0 for the unpenalised columns,
 *
 * which is quadratic for as long as the signs hold. Newton's method on it has order n. */
#pragma once

#include "models/net_penalty.h"
#include "models/row_quadratic.h"

typedef struct NetDual NetDual;

NetDual *net_dual_new(Task *task, RowQuadratic *rows, const NetPenalty *penalty);

/* The weights have changed. */
void net_dual_invalidate(NetDual *dual);

/* Over the quadratic's candidates, from the signs of `beta` and into it. It leaves the residual and
 * the gradient up to date. */
bool net_dual_minimise(Task *task, NetDual *dual, const NetPenalty *penalty, double *beta);

/* The trace of the smoother on the non-zero columns. */
bool net_dual_trace(Task *task, NetDual *dual, const NetPenalty *penalty, double *trace);
