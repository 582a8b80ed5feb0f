--- # Least squares by hand
---
--- Fuel use against weight and power, for 32 cars. Use matrices, and not `ols`.
cars = dataset("mtcars")
X = model_matrix(mpg ~ wt + hp, cars)
y = cars.mpg

--- **1.** Solve the normal equations for the coefficients, `beta`.
beta = nil

--- **2.** Form the hat matrix `H`, which turns `y` into the fitted values.
H = nil

--- **3.** Find the unbiased estimate of the noise variance, `sigma2`.
sigma2 = nil

--- **4.** Find the coefficients' standard errors, `se`.
se = nil
