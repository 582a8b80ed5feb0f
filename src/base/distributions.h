/* The distributions that tests and intervals need. Any thread may call these. */
#pragma once

double normal_quantile(double probability);
double t_quantile(double probability, double df);

/* P-values: two-sided for z and t, and the upper tail for F and χ². */
double normal_p_value(double z);
double t_p_value(double t, double df);
double f_p_value(double f, double df1, double df2);
double chisq_p_value(double statistic, double df);
