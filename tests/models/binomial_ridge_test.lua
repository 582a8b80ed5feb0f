local expected = require "expected.penalised"
local penalised = require "support.penalised"
local t = require "support.harness"

for name, shape in pairs { tall = { 2, 120, 8 }, wide = { 3, 30, 50 } } do
    local numeric, weights = penalised.frame(table.unpack(shape))
    local data, want = penalised.binary(numeric), expected.ridge[name]
    local function fit_with(options)
        options.weights, options.penalty = weights, { x1 = 0, x2 = 2 }
        return ridge("y ~ .", data, options)
    end

    t.test("binomial ridge equals its dense definition: " .. name, function()
        local fit = fit_with { lambda = 7 }
        t.close(coef(fit), want.coef, 1e-7, 0.1)
        t.close({ fit.df, fit.deviance }, { want.df, want.deviance }, 1e-7)
    end)

    t.test("binomial ridge solves for a df: " .. name, function()
        t.close(fit_with({ df = want.df }).lambda, 7, 1e-6)
        local path = fit_with({ df = { 6, 2, 9.5, 3 }, by = "none" }).path
        t.close(path.df, { 6, 2, 9.5, 3 }, 1e-6)
        t.close(fit_with({ lambda = path.lambda[3] }).df, 9.5, 1e-6)
        t.fails("'df' must be at least 2", fit_with, { df = 1.5 })
        t.fails("'df' must be at most", fit_with, { df = 100 })
    end)

    t.test("binomial ridge is chosen by cross-validation from a full grid: " .. name, function()
        set_seed(1)
        local fit = ridge("y ~ .", data)
        t.equal(fit.by, "cv")
        assert(fit.path.df[1] < 1.05 and max(fit.path.df) > 10.9)
        assert(fit.chosen > 1)
    end)
end

t.test("binomial ridge runs from logistic regression to the intercept alone", function()
    local data = dataset("Pima")
    t.close(coef(ridge("type ~ .", data, { lambda = 0 })), coef(logistic("type ~ .", data)))
    t.close(coef(ridge("type ~ .", data, { df = 8 })), coef(logistic("type ~ .", data)), 1e-6)
    t.close(fitted(ridge("type ~ .", data, { lambda = 1e300 })), rep(177 / 532, 532))
end)

t.test("a small penalty holds separated classes at a finite fit", function()
    local data = frame { x = { -1, -1, 1, 1 }, y = { false, false, true, true } }
    for _, lambda in ipairs { 1, 1e-4, 1e-10 } do
        local slope = coef(ridge("y ~ x", data, { lambda = lambda })).x
        t.close(4 / (1 + math.exp(slope)), lambda * slope, 1e-6)
    end
end)
