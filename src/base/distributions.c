#include "base/distributions.h"

#define MATHLIB_STANDALONE
#include <Rmath.h>
#include <stdbool.h>

#include "base/random.h"

/* Takes the place of Rmath's own source of uniforms, which it can do only if it is exported. */
__attribute__((visibility("default"))) double unif_rand(void) {
    return random_uniform(main_stream());
}

/* Rmath prints to stdout when an argument is out of range, so none is passed on. */
static bool is_probability(double value) {
    return value >= 0 && value <= 1;
}

static double normal_cdf(double z) {
    return pnorm(z, 0, 1, true, false);
}

double normal_quantile(double probability) {
    return is_probability(probability) ? qnorm(probability, 0, 1, true, false) : NAN;
}

double t_quantile(double probability, double df) {
    return is_probability(probability) && df > 0 ? qt(probability, df, true, false) : NAN;
}

double normal_p_value(double z) {
    return 2 * normal_cdf(-fabs(z));
}

double t_p_value(double t, double df) {
    return df > 0 ? 2 * pt(-fabs(t), df, true, false) : NAN;
}

double f_p_value(double f, double df1, double df2) {
    return df1 > 0 && df2 > 0 ? pf(f, df1, df2, false, false) : NAN;
}

double chisq_p_value(double statistic, double df) {
    return df >= 0 ? pchisq(statistic, df, false, false) : NAN;
}
