local fit = ols(mpg ~ wt + hp, dataset("mtcars"))

check("coefficients", beta, coef(fit), points=2, hint="solve X'X beta = X'y")
check("hat matrix", H, hat_matrix(fit), points=2, hint="H is X (X'X)^-1 X'")
check("noise variance", sigma2, fit.sigma ^ 2, hint="divide the RSS by n - 3, and not by n")
check("standard errors", se, summary(fit).coefficients.se,
    hint="the covariance of beta is sigma2 (X'X)^-1")
