--- # The lasso
---
--- Fuel use against ten features of 32 cars. Use these folds.
cars = dataset("mtcars")
folds = seq(1, #cars) % 8 + 1

--- **1.** For one standardised predictor, the lasso moves the least-squares slope `z` towards 0 by λ,
--- and stops at 0. Write that function of two numbers.
function soft_threshold(z, lambda)
    return math.max(z - lambda, 0) + math.min(z + lambda, 0)
end

--- **2.** Fit the lasso with λ = 1, and keep its coefficients.
beta = coef(lasso(mpg ~ ., cars, lambda=1))

--- **3.** Choose λ by cross-validation with the one-standard-error rule.
fit = lasso(mpg ~ ., cars, folds=folds, rule="1se")

--- **4.** How many of that model's slopes are not zero?
kept = #fit.selected
