/* The elastic net for one response, moved from one λ to the next. It minimises
 *
 *     RSS/2n + λ Σ wⱼ(α|βⱼ| + (1 − α)βⱼ²/2),   with the deviance for the RSS if it is binomial.
 *
 * λ may rise only if α is 0. */
#pragma once

#include "models/net_newton.h"

/* It must not be moved once it has begun. */
typedef struct Net {
    NetSolver solver;
    size_t response;
    GramQuadratic gram;
    RowQuadratic rows;
    NetNewton *newton; /* NULL unless the response is binomial */

    double threshold; /* the least λ·α at which every penalised slope is 0 */
    double null_rss;  /* of the intercept alone */
    double rss;
    bool separated;
} Net;

/* At the fit of the unpenalised columns. */
bool net_begin(Task *task, Net *net, const NetColumns *columns, size_t response);

bool net_solve(Task *task, Net *net, double lambda);

/* The intercept and the slopes, on the original scale. */
void net_coefficients(const Net *net, double *out);

bool net_df(Task *task, Net *net, double *df);
