--- # Cross-validation by hand
---
--- How far does a car take to stop? Estimate a model's error without `assess`.
cars = dataset("cars")

--- **1.** Write a function that returns the mean squared error of the held-out predictions, over all
--- the rows. `folds` has a fold number for each row, from 1 up. The response is `dist`.
function cv_error(model, data, folds)
    local total = 0
    for k = 1, max(folds) do
        local train, test = rows(data, ne(folds, k)), rows(data, eq(folds, k))
        total = total + sum((test.dist - predict(ols(model, train), test)) ^ 2)
    end
    return total / #data
end

--- **2.** Write one that returns the leave-one-out error of a least-squares fit without refitting it.
function loocv_error(fit)
    return mean((residuals(fit) / (1 - leverage(fit))) ^ 2)
end

--- **3.** Which polynomial degree, from 1 to 4, has the least leave-one-out error?
best_degree = which_min(replicate(4, function(degree)
    return loocv_error(ols(dist ~ poly(speed, degree), cars))
end))
