/* A smoothing spline on 100,000 points, by Reinsch's banded equations in quadruple precision:
 *
 *     cc -O2 scripts/expected/long_spline.c -o long_spline
 *     ./long_spline >tests/expected/long_spline.lua
 *
 * With Q the second divided differences and R the Gram matrix of the hat functions,
 * (R + λQᵀQ)γ = Qᵀy and f = y − λQγ. tests/models/smooth_spline_test.lua makes the same data. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef __float128 Quad;

enum { N = 100000, PAD = 2 };

typedef struct Row {
    double x, y;
} Row;

static Row rows[N];
/* Unknown j, from 1 to N − 2, is at j + PAD, so that the bands can run past both ends. */
static Quad q[N + 2 * PAD][3], r[N + 2 * PAD][2], pivot[N + 2 * PAD], lower[N + 2 * PAD][3];

static double uniform(void) {
    static int64_t state = 1;
    state = state * 48271 % 2147483647;
    return (double)state / 2147483647;
}

static int by_x(const void *a, const void *b) {
    const double x = ((const Row *)a)->x, other = ((const Row *)b)->x;
    return (x > other) - (x < other);
}

static void make_problem(void) {
    for (int i = 0; i < N; i++) {
        const double x = uniform();
        rows[i] = (Row){x, 20 * x * (x - 0.4) * (x - 1) + uniform()};
    }
    qsort(rows, N, sizeof *rows, by_x);
    const Quad range = (Quad)rows[N - 1].x - rows[0].x;
    for (int j = 1; j < N - 1; j++) {
        const Quad left = ((Quad)rows[j].x - rows[j - 1].x) / range;
        const Quad right = ((Quad)rows[j + 1].x - rows[j].x) / range;
        q[j + PAD][0] = 1 / left;
        q[j + PAD][1] = -1 / left - 1 / right;
        q[j + PAD][2] = 1 / right;
        r[j + PAD][0] = (left + right) / 3;
        r[j + PAD][1] = j < N - 2 ? right / 6 : 0;
    }
}

/* R + λQᵀQ = LDLᵀ, where lower[j][k] is L(j + k, j). */
static void factor(Quad lambda) {
    for (int j = 1 + PAD; j < N - 1 + PAD; j++) {
        const Quad *c = q[j];
        pivot[j] = r[j][0] + lambda * (c[0] * c[0] + c[1] * c[1] + c[2] * c[2]) -
                   lower[j - 1][1] * lower[j - 1][1] * pivot[j - 1] -
                   lower[j - 2][2] * lower[j - 2][2] * pivot[j - 2];
        lower[j][1] = (r[j][1] + lambda * (c[1] * q[j + 1][0] + c[2] * q[j + 1][1]) -
                       lower[j - 1][1] * lower[j - 1][2] * pivot[j - 1]) /
                      pivot[j];
        lower[j][2] = lambda * c[2] * q[j + 2][0] / pivot[j];
    }
}

static void smooth(Quad lambda, Quad *y) {
    static Quad g[N + 2 * PAD];
    for (int j = 1 + PAD; j < N - 1 + PAD; j++)
        g[j] = q[j][0] * y[j - PAD - 1] + q[j][1] * y[j - PAD] + q[j][2] * y[j - PAD + 1] -
               lower[j - 1][1] * g[j - 1] - lower[j - 2][2] * g[j - 2];
    for (int j = N - 2 + PAD; j > PAD; j--) {
        g[j] = g[j] / pivot[j] - lower[j][1] * g[j + 1] - lower[j][2] * g[j + 2];
        for (int k = 0; k < 3; k++) y[j - PAD - 1 + k] -= lambda * q[j][k] * g[j];
    }
}

/* 2 + trace((R + λQᵀQ)⁻¹R), from the central bands of the inverse. */
static double degrees_of_freedom(void) {
    Quad trace = 2, next = 0, after = 0, between = 0;
    for (int j = N - 2 + PAD; j > PAD; j--) {
        const Quad first = -lower[j][1] * next - lower[j][2] * between;
        const Quad second = -lower[j][1] * between - lower[j][2] * after;
        after = next;
        between = first;
        next = 1 / pivot[j] - lower[j][1] * first - lower[j][2] * second;
        trace += next * r[j][0] + 2 * first * r[j][1];
    }
    return (double)trace;
}

static void print_case(double lambda) {
    static const int shown[] = {0, 1, 777, 31415, 50000, 86420, N - 1};
    static Quad fit[N], weights[N];
    factor(lambda);
    Quad rss = 0;
    for (int i = 0; i < N; i++) fit[i] = rows[i].y;
    smooth(lambda, fit);
    for (int i = 0; i < N; i++) rss += (rows[i].y - fit[i]) * (rows[i].y - fit[i]);
    printf("    { lambda = %g, df = %.15g, rss = %.15g, rows = {\n", lambda, degrees_of_freedom(),
           (double)rss);
    for (size_t k = 0; k < sizeof shown / sizeof *shown; k++) {
        const int row = shown[k];
        Quad variance = 0;
        for (int i = 0; i < N; i++) weights[i] = i == row;
        smooth(lambda, weights);
        for (int i = 0; i < N; i++) variance += weights[i] * weights[i];
        printf("        { rank = %d, fit = %.15g, leverage = %.15g, variance = %.15g },\n", row + 1,
               (double)fit[row], (double)weights[row], (double)variance);
    }
    puts("    } },");
}

int main(void) {
    make_problem();
    puts("-- Made by scripts/expected/long_spline.c.\n-- stylua: ignore\nreturn {");
    print_case(10);
    print_case(1e-3);
    print_case(1e-13);
    puts("}");
    return 0;
}
