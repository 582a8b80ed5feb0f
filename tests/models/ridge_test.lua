local expected = require "expected.linear"
local simulated = require "support.simulated"
local t = require "support.harness"

local FULL = "mpg ~ cyl + disp + hp + wt + qsec"
local cars = dataset("mtcars")

local function check(fit, want)
    t.close(coef(fit), want.coef, 1e-9)
    t.close(fit.df, want.df, 1e-11)
    t.close(leverage(fit), want.leverage, 1e-10)
    t.close(assess(fit, { cv = false }).loocv, want.loocv, 1e-10)
end

t.test("a path equals lm.ridge, in the user's order", function()
    local fit = ridge(FULL, cars, { lambda = { 0, 0.5, 10, 1000 }, by = "none" })
    t.close(coef_path(fit), expected.ridge.coef, 1e-10)
    t.equal(fit.path.lambda, { 0, 0.5, 10, 1000 })
    t.close(
        tail(coef(at(fit, 10), { standardized = true }), -1),
        expected.ridge.standardized,
        1e-10
    )
    t.fails("at(fit, value)", coef, fit)
end)

t.test("weights and unequal penalties equal the normal equations", function()
    local fit = ridge(
        FULL,
        cars,
        { lambda = 7, weights = "carb", penalty = { disp = 0, hp = 2.5, wt = 0 } }
    )
    check(fit, expected.unequal)
    t.close(vcov(fit) / fit.sigma ^ 2, expected.unequal.sandwich, 1e-8)
    t.close(posterior(fit, { sigma2 = 1 }).cov, expected.unequal.posterior, 1e-8)
    check(ridge(FULL, cars, { lambda = 50, standardize = false }), expected.raw)
end)

t.test("with more columns than rows too", function()
    set_seed(4)
    local x, y = matrix(rnorm(360), { nrow = 12 }), rnorm(12)
    local fit = ridge(x, y, { lambda = 3, weights = runif(12) + 0.5, penalty = { x1 = 0, x2 = 0 } })
    check(fit, expected.wide)
    t.close(hat_matrix(fit) * y, fitted(fit), 1e-10)
    t.equal(ridge(x, y).by, "cv")
end)

t.test("leave-one-out stays exact as a wide fit comes to interpolate", function()
    local data = simulated.frame(1, 15, 40)
    for _, lambda in ipairs { 1, 1e-6, 0 } do
        local result =
            assess(ridge("y ~ .", data, { lambda = lambda, standardize = false }), { cv = "loo" })
        t.close(result.loocv, result.cv, 1e-7)
    end
end)

t.test("df= solves for lambda", function()
    local fit = ridge(FULL, cars, { df = 3.5 })
    t.close(trace(hat_matrix(ridge(FULL, cars, { lambda = fit.lambda }))), 3.5, 1e-11)
    t.close(
        ridge(FULL, cars, { df = { 1, 6, 2 }, by = "none" }).path.lambda[{ 1, 2 }],
        { math.huge, 0 }
    )
    t.fails("'df' must be between 1 and 6", ridge, FULL, cars, { df = 7 })
    t.fails("'lambda' or 'df', but not both", ridge, FULL, cars, { df = 2, lambda = 1 })
end)

t.test("the extremes of lambda give least squares and the mean", function()
    t.close(coef(ridge(FULL, cars, { lambda = 0 })), coef(ols(FULL, cars)), 1e-10)
    for _, lambda in ipairs { 1e300, math.huge } do
        local fit = ridge(FULL, cars, { lambda = lambda })
        t.close(fitted(fit), rep(mean(cars.mpg), 32), 1e-14)
        t.close(assess(fit, { cv = "loo" }).cv, assess(ols("mpg ~ 1", cars)).loocv, 1e-12)
    end
end)

t.test("aliased columns are kept, and share their slope", function()
    local data = transform(cars, { copy = "wt * 1000" })
    for _, lambda in ipairs { 0, 1e-12, 5 } do
        local slopes = coef(ridge("mpg ~ wt + hp + copy", data, { lambda = lambda }))
        t.close(slopes.copy * 1000, slopes.wt, 1e-9)
    end
end)

t.test("without a grid, the choice is the criterion's minimum", function()
    for _, by in ipairs { "gcv", "loocv", "aic", "bic", "cp" } do
        local fit = ridge(FULL, cars, { by = by })
        local near =
            ridge(FULL, cars, { lambda = fit.lambda * vector { 0.9999, 1, 1.0001 }, by = by })
        t.equal(near.chosen, 2)
        t.equal(
            { fit.path.lambda[fit.chosen], which_min(fit.path[by]) },
            { fit.lambda, fit.chosen }
        )
        t.close(column(coef_path(fit), fit.chosen), coef(fit), 1e-12)
    end
end)

t.test("several responses share one lambda", function()
    local fit = ridge("cbind(mpg, qsec) ~ wt + hp + disp", cars, { by = "cv" })
    t.close(
        column(coef(fit), 2),
        coef(ridge("qsec ~ wt + hp + disp", cars, { lambda = fit.lambda })),
        1e-10
    )
    local each = {}
    for i, model in ipairs { "cbind(mpg, qsec) ~ wt + hp", "mpg ~ wt + hp", "qsec ~ wt + hp" } do
        set_seed(1)
        each[i] = assess(ridge(model, cars, { lambda = 2 }), { boot = 20 })
    end
    for _, field in ipairs { "train", "loocv", "gcv", "cp", "cv", "boot", "boot_loo" } do
        t.close(each[1][field], (each[2][field] + each[3][field]) / 2, 1e-10, 0, field)
    end
end)

t.test("posterior draws have the posterior's moments", function()
    set_seed(1)
    local result = posterior(ridge("mpg ~ wt + hp", cars, { lambda = 3 }), { draws = 20000 })
    t.close(diag(cov(result.draws)), diag(result.cov), 0.04)
    t.close(
        cor(result.draws)[2][3],
        result.cov[2][3] / math.sqrt(result.cov[2][2] * result.cov[3][3]),
        0.04
    )
    t.close(mean(column(result.draws, "wt")), result.mean.wt, 0.01)
    t.contains(result, "95% credible intervals")
    t.fails("needs a ridge model", posterior, ols("mpg ~ wt", cars))
end)

t.test("no p-value is printed for a penalised model", function()
    local result = summary(ridge(FULL, cars))
    t.equal(sum(is_na(result.coefficients.p)), 6)
    t.contains(result, "No p-values")
    t.fails("no textbook tests", confint, ridge(FULL, cars))
end)

t.test("a new row with a missing value gets NA, whether or not its column has a slope", function()
    local new = head(cars, 3)
    new.wt[1], new.hp[2] = NA, NA
    for _, lambda in ipairs { 1, math.huge } do
        local fit = ridge("mpg ~ wt + hp", cars, { lambda = lambda })
        t.equal(is_na(predict(fit, new)), { true, true, false })
        t.equal(is_na(predict(fit, new, { interval = "prediction" }).upper), { true, true, false })
    end
end)
