/* The element-wise operations on bare numbers. */
#include <float.h>

#include "expr/operations.h"

/* One loop for each operation, so that each is vectorised. */
#define FOR_EACH(expression)                                                                       \
    for (size_t i = 0; i < count; i++) {                                                           \
        const double x = values[i];                                                                \
        out[i] = (expression);                                                                     \
    }                                                                                              \
    return

#define PAIR_LOOP(left, right, expression)                                                         \
    for (size_t i = 0; i < count; i++) {                                                           \
        const double x = (left), y = (right);                                                      \
        out[i] = (expression);                                                                     \
    }

#define FOR_EACH_PAIR(expression)                                                                  \
    if (b.is_scalar)                                                                               \
        PAIR_LOOP(a.values[i], first_b, expression)                                                \
    else if (a.is_scalar)                                                                          \
        PAIR_LOOP(first_a, b.values[i], expression)                                                \
    else                                                                                           \
        PAIR_LOOP(a.values[i], b.values[i], expression)                                            \
    return

/* The remainder has the sign of the divisor, as in Lua and R. */
static double modulo(double x, double y) {
    const double remainder = fmod(x, y);
    return remainder != 0 && (remainder < 0) != (y < 0) ? remainder + y : remainder;
}

static double logarithm(double x, double base) {
    if (base == 10) return log10(x);
    return base == 2 ? log2(x) : log(x) / log(base);
}

/* As in R 4: the nearer of the two candidates as they are stored, and in a tie the even one. */
static double round_to(double x, double digits) {
    digits = floor(digits + 0.5);
    if (digits < -DBL_MAX_10_EXP) return 0 * x;
    const double unit = pow(10, fabs(digits)), scaled = digits < 0 ? x / unit : x * unit;
    if (!(fabs(scaled) < 1e15)) return isnan(digits) ? NAN : x;
    const double low = floor(scaled), high = ceil(scaled);
    const double below = digits < 0 ? low * unit : low / unit;
    const double above = digits < 0 ? high * unit : high / unit;
    const double excess = (x - below) - (above - x);
    return excess < 0 || (excess == 0 && fmod(low, 2) == 0) ? below : above;
}

ALWAYS_INLINE double unless_missing(double x, double y, bool truth) {
    const double known = truth ? 1 : 0;
    return isunordered(x, y) ? NAN : known;
}

VECTORISED_EXACT static void map_one(Unary operation, const double *values, double *out,
                                     size_t count) {
    /* clang-format off */
    switch (operation) {
    case UNARY_NEGATE: FOR_EACH(-x);
    case UNARY_NOT: FOR_EACH(unless_missing(x, x, x == 0));
    case UNARY_IS_NA: FOR_EACH(isnan(x) ? 1 : 0);
    case UNARY_LOG: FOR_EACH(log(x));
    case UNARY_EXP: FOR_EACH(exp(x));
    case UNARY_SQRT: FOR_EACH(sqrt(x));
    case UNARY_ABS: FOR_EACH(fabs(x));
    case UNARY_SIN: FOR_EACH(sin(x));
    case UNARY_COS: FOR_EACH(cos(x));
    case UNARY_ROUND: FOR_EACH(nearbyint(x));
    case UNARY_FLOOR: FOR_EACH(floor(x));
    case UNARY_CEILING: FOR_EACH(ceil(x));
    case UNARY_NONE: return;
    }
    /* clang-format on */
}

VECTORISED_EXACT static void map_two(Binary operation, Operand a, Operand b, double *out,
                                     size_t count) {
    const double first_a = a.values[0], first_b = b.values[0];
    /* clang-format off */
    switch (operation) {
    case BINARY_ADD: FOR_EACH_PAIR(x + y);
    case BINARY_SUBTRACT: FOR_EACH_PAIR(x - y);
    case BINARY_MULTIPLY: FOR_EACH_PAIR(x * y);
    case BINARY_DIVIDE: FOR_EACH_PAIR(x / y);
    case BINARY_POWER: FOR_EACH_PAIR(y == 2 ? x * x : pow(x, y));
    case BINARY_MODULO: FOR_EACH_PAIR(modulo(x, y));
    case BINARY_FLOOR_DIVIDE: FOR_EACH_PAIR(floor(x / y));
    case BINARY_LOG: FOR_EACH_PAIR(logarithm(x, y));
    case BINARY_ROUND: FOR_EACH_PAIR(round_to(x, y));
    case BINARY_EQ: FOR_EACH_PAIR(unless_missing(x, y, x == y));
    case BINARY_NE: FOR_EACH_PAIR(unless_missing(x, y, x != y));
    case BINARY_LT: FOR_EACH_PAIR(unless_missing(x, y, x < y));
    case BINARY_LE: FOR_EACH_PAIR(unless_missing(x, y, x <= y));
    case BINARY_GT: FOR_EACH_PAIR(unless_missing(x, y, x > y));
    case BINARY_GE: FOR_EACH_PAIR(unless_missing(x, y, x >= y));
    case BINARY_AND: FOR_EACH_PAIR((x == 0) | (y == 0) ? 0 : unless_missing(x, y, true));
    case BINARY_OR: FOR_EACH_PAIR((fabs(x) > 0) | (fabs(y) > 0) ? 1 : unless_missing(x, y, false));
    case BINARY_NONE: return;
    }
    /* clang-format on */
}

void unary_numbers(Unary operation, const double *x, double *out, size_t count) {
    map_one(operation, x, out, count);
}

void binary_numbers(Binary operation, Operand a, Operand b, double *out, size_t count) {
    if (count == 0) return;
    if (operation == BINARY_POWER && b.is_scalar && b.values[0] == 2) {
        operation = BINARY_MULTIPLY;
        b = a;
    }
    const bool is_constant = a.is_scalar && b.is_scalar;
    map_two(operation, a, b, out, is_constant ? 1 : count);
    for (size_t i = 1; is_constant && i < count; i++) out[i] = out[0];
}
