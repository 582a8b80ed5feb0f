local cars = dataset("mtcars")
local chosen = lasso(mpg ~ ., cars, folds=seq(1, #cars) % 8 + 1, rule="1se")

check("soft threshold", function()
    return {soft_threshold(3, 1), soft_threshold(-3, 0.5), soft_threshold(0.4, 1)}
end, {2, -2.5, 0}, points=2, hint="a negative slope shrinks upwards, and none crosses 0")
check("coefficients", beta, coef(lasso(mpg ~ ., cars, lambda=1)), tol=1e-4,
    hint="one number for lambda fixes it")
check("chosen lambda", function() return fit.lambda end, chosen.lambda,
    points=2, hint="see rule and folds in help('tuning')")
check("slopes kept", kept, #chosen.selected, hint="the intercept is not a slope")
