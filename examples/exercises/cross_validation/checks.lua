local cars = dataset("cars")
local line, curve = dist ~ speed, dist ~ poly(speed, 2)
local even, uneven = seq(1, 50) % 5 + 1, seq(1, 50) % 7 + 1

check("five folds", function() return cv_error(line, cars, even) end,
    assess(ols(line, cars), folds=even).cv,
    points=2, hint="fit to the rows outside a fold, and predict those in it")
check("folds of unequal size", function() return cv_error(curve, cars, uneven) end,
    assess(ols(curve, cars), folds=uneven).cv,
    hint="average over the rows, and not over the folds")

local fit = ols(line, head(cars, 30))
check("leave-one-out", function() return loocv_error(fit) end, assess(fit, cv="loo").cv,
    points=2, hint="a deleted residual is the residual over 1 - leverage")
check("best degree", best_degree, 2, hint="try loocv_error on ols(dist ~ poly(speed, degree), cars)")
