-- Other data than the exercise's, so that only a general function passes.
local cars = dataset("mtcars")
local Z = scale(model_matrix(mpg ~ . - 1, cars)) * math.sqrt(#cars / (#cars - 1))
local y = cars.mpg - mean(cars.mpg)

for _, lambda in ipairs({0.5, 20}) do
    local fit = ridge(mpg ~ ., cars, lambda=lambda)
    check("slopes at " .. lambda, function() return ridge_slopes(Z, y, lambda) end,
        coef(fit, standardized=true)[{-1}], hint="add lambda to the diagonal of Z'Z")
    check("df at " .. lambda, function() return ridge_df(Z, lambda) end, fit.df,
        hint="take the trace of the hat matrix, and add 1")
end

local chosen = ridge(Fertility ~ ., dataset("swiss"), lambda={0.1, 1, 3, 10, 100}, by="gcv")
check("choice by GCV", best_lambda, chosen.lambda, hint="give lambda a list, and read fit.lambda")
