local simulated = require "support.simulated"
local t = require "support.harness"

local data = simulated.frame(1, 60, 12)
local GRID = { 0.01, 300, 1, 30, 10, 100, 3 }

t.test("the one-SE rule takes the simplest candidate within one standard error", function()
    set_seed(1)
    local fit = ridge("y ~ .", data, { lambda = GRID, rule = "1se" })
    local path = fit.path
    local best = which_min(path.cv)
    t.equal(
        { fit.by, fit.lambda },
        { "cv", max(path.lambda[le(path.cv, path.cv[best] + path.cv_se[best])]) }
    )
    assert(fit.lambda > path.lambda[best])
    t.equal(at(fit, { rule = "min" }).lambda, path.lambda[best])
    t.equal(at(fit, { by = "cv" }).path.cv, path.cv)
end)

t.test("tuning draws its folds as assess does", function()
    set_seed(2)
    local path = ridge("y ~ .", data, { lambda = GRID, cv = 4, loss = "absolute" }).path
    set_seed(2)
    local result = assess(ridge("y ~ .", data, { lambda = 30 }), { cv = 4, loss = "absolute" })
    t.close({ path.cv[4], path.cv_se[4] }, { result.cv, result.cv_se }, 1e-11)
end)

t.test("ties go to the simplest", function()
    local flat = frame { y = rep(2, 20), x = seq(1, 20) }
    t.equal(ridge("y ~ x", flat, { lambda = { 1, 100, 10 } }).lambda, 100)
    t.equal(pcr("y ~ x", flat).components, 0)
end)

t.test("a choice at the edge of the user's grid gives a warning", function()
    local function warnings(grid)
        return t.run({ "-e", "ridge(bwt ~ ., dataset('birthwt'), lambda=" .. grid .. ")" }).err
    end
    t.contains(warnings("{1, 2}"), ":1: warning: ridge: the chosen lambda is at the edge")
    t.equal(warnings("{1, 30, 1000}"), "")
end)

t.test("a criterion that cannot work is refused, naming one that can", function()
    local wide = simulated.frame(2, 10, 20)
    for _, by in ipairs { "aic", "bic", "cp" } do
        t.fails('choose with by="cv", or give sigma2=', ridge, "y ~ .", wide, { by = by })
        assert(ridge("y ~ .", wide, { by = by, sigma2 = 1 }).df > 1)
    end
    t.fails("needs a standard error", ridge, "y ~ .", data, { by = "gcv", rule = "1se" })
    t.fails("among subsets", ridge, "y ~ .", data, { by = "adjr2" })
    t.fails("'cv' has no effect", ridge, "y ~ .", data, { by = "aic", cv = 5 })
    t.fails("'lambda' must be at least 0, not -1", ridge, "y ~ .", data, { lambda = -1 })
    t.fails("must be a whole number", pcr, "y ~ .", data, { components = 1.5 })
end)

t.test("update keeps what at() changed, and replaces what it is given", function()
    local fit = ridge("y ~ .", data, { lambda = GRID, standardize = false })
    t.equal(
        coef(update(at(fit, 3), ". ~ . - x2")),
        coef(ridge("y ~ . - x2", data, { lambda = 3, standardize = false }))
    )
    t.equal(update(at(fit, { by = "bic" })).by, "bic")
    t.close(update(fit, { df = 4 }).df, 4)
    t.equal(update(fit, { data = head(data, 30), lambda = 1 }).n, 30)
end)

t.test("at() takes a value under the name of any tuning option", function()
    local cars = dataset("mtcars")
    local fit, curve = ridge("mpg ~ .", cars), smooth_spline("mpg ~ wt", cars)
    t.equal(coef(at(fit, { lambda = 3 })), coef(ridge("mpg ~ .", cars, { lambda = 3 })))
    t.close(update(at(fit, { df = 4 }), ". ~ . - hp").df, 4, 1e-8)
    t.close(
        fitted(at(curve, { df = 5 })),
        fitted(smooth_spline("mpg ~ wt", cars, { df = 5 })),
        1e-9
    )
    t.fails("unknown option 'size'", at, fit, { size = 2 })
    t.fails("one value, not two", at, fit, 2, { df = 2 })
end)

t.test("new folds replace a model's old ones, however either was given", function()
    local cars = dataset("mtcars")
    local fit, want =
        ridge("mpg ~ wt", cars, { cv = 4 }), ridge("mpg ~ wt", cars, { folds = "cyl" })
    t.equal(update(fit, { folds = "cyl" }).path.cv, want.path.cv)
    t.equal(update(at(fit, { folds = "cyl" }), ". ~ .").path.cv, want.path.cv)
end)
