--- # Least squares by hand
---
--- Fuel use against weight and power, for 32 cars. Use matrices, and not `ols`.
cars = dataset("mtcars")
X = model_matrix(mpg ~ wt + hp, cars)
y = cars.mpg

--- **1.** Solve the normal equations for the coefficients, `beta`.
beta = solve(crossprod(X), transpose(X) * y)

--- **2.** Form the hat matrix `H`, which turns `y` into the fitted values.
H = X * inv(crossprod(X)) * transpose(X)

--- **3.** Find the unbiased estimate of the noise variance, `sigma2`.
sigma2 = sum((y - H * y) ^ 2) / (nrow(X) - ncol(X))

--- **4.** Find the coefficients' standard errors, `se`.
se = sqrt(sigma2 * diag(inv(crossprod(X))))
