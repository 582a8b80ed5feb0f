local simulated = require "support.simulated"
local smoothers = require "support.smoothers"
local t = require "support.harness"

local function dense_weights(data, predictors, options, point)
    local squares = rep(0, #data)
    for _, name in ipairs(predictors) do
        local unit = options.standardize == false and 1 or sd(data[name])
        squares = squares + ((data[name] - point[name][1]) / unit) ^ 2
    end
    local near = ifelse(le(squares, sort(squares)[options.k] * (1 + 1e-12)), 1, 0)
    return near / sum(near)
end

local function check(data, predictors, options, new, label)
    local fit = knn("y ~ " .. table.concat(predictors, " + "), data, options)
    smoothers.check(fit, new, function(i)
        return dense_weights(data, predictors, options, rows(new, { i }))
    end, 1e-12, label .. ", k = " .. options.k)
end

t.test("on a line it equals its dense definition, with every tie", function()
    for name, data in pairs(smoothers.data(60)) do
        for _, k in ipairs { 2, 3, 6, #data } do
            check(data, { "x" }, { k = k }, smoothers.points(data), name)
        end
    end
end)

t.test("with several predictors it equals its dense definition, with every tie", function()
    local data, new = simulated.frame(1, 700, 3), simulated.frame(2, 10, 3)
    data.x2 = data.x2 * 3
    local grid = { x1 = "round(x1 * 2)", x2 = "round(x2)", x3 = "round(x3)" }
    for _, k in ipairs { 2, 9, 100, 700 } do
        for _, standardize in ipairs { true, false } do
            local options = { k = k, standardize = standardize }
            check(data, { "x1", "x2", "x3" }, options, new, "scattered")
            check(
                transform(data, grid),
                { "x1", "x2", "x3" },
                options,
                transform(new, grid),
                "grid"
            )
        end
    end
end)

t.test("ties survive a change of units", function()
    set_seed(3)
    local data = frame { a = round(runif(90) * 20), b = round(runif(90) * 5), y = rnorm(90) }
    local changed = transform(data, { a = "a * 2.54 / 7 + 1e6", b = "(b - 32) / 1.8" })
    for _, model in ipairs { "y ~ a", "y ~ b", "y ~ a + b" } do
        local want, got = knn(model, data).path, knn(model, changed).path
        t.close({ got.df, got.loocv }, { want.df, want.loocv }, 1e-12)
    end
end)

t.test("leave-one-out is the true one, which the leverage formula is not", function()
    local data = transform(simulated.frame(4, 40, 2), { x1 = "round(x1 * 3)", x2 = "round(x2)" })
    for _, model in ipairs { "y ~ x1", "y ~ x1 + x2" } do
        local path = knn(model, data, { k = seq(40, 1, { by = -3 }), standardize = false }).path
        for i, k in ipairs(path.k) do
            local fit = knn(model, data, { k = k, standardize = false })
            local result = assess(fit, { cv = "loo" })
            t.close({ path.loocv[i], result.loocv }, { result.cv, result.cv }, 1e-12)
        end
    end
end)

t.test("the default path runs from the mean to one neighbour", function()
    local fit = knn("y ~ x", smoothers.data(30).uniform)
    t.equal(fit.path.k, seq(29, 1))
    t.close({ fit.path.df[29], fit.path.rss[29] }, { 30, 0 }, 1e-12, 1)
    t.equal(fit.chosen, which_min(fit.path.loocv))
end)

t.test("a constant column is left out and named", function()
    local data = simulated.frame(5, 30, 2)
    data.x2 = rep(0.1, 30)
    local fit = knn("y ~ x1 + x2", data, { k = 4 })
    t.equal({ fit.constant, knn("y ~ x2", data).constant }, { { "x2" }, { "x2" } })
    t.close(fitted(fit), fitted(knn("y ~ x1", data, { k = 4 })), 1e-12, 1)
end)

t.test("a huge response spoils only its own neighbourhood", function()
    local data = frame { x = seq(1, 9), y = { 1e15, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8 } }
    t.close(fitted(knn("y ~ x", data, { k = 3 }))[7], 0.6, 1e-14)
end)

t.test("it says what is wrong with k", function()
    local cars = dataset "cars"
    t.fails("at most the number of rows, 50, not 51", knn, "dist ~ speed", cars, { k = 51 })
    t.fails("'k'", knn, "dist ~ speed", cars, { k = 2.5 })
    t.fails("'k'", knn, "dist ~ speed", cars, { k = 0 })
    t.fails("needs a predictor", knn, "dist ~ 1", cars)
end)
