local t = require "support.harness"

local x, sigma = seq(0, 1, { length = 25 }), 0.4

local function truth(at)
    return sin(6 * at)
end

local function neighbours(train, k)
    return knn("y ~ x", train, { k = k })
end

local function study(fn, options)
    local all = { truth = truth, x = x, sigma = sigma, values = { 9, 3 } }
    for name, value in pairs(options) do
        all[name] = value
    end
    set_seed(1)
    return bias_variance(fn, all)
end

local function random_x()
    return runif(25)
end

t.test("the exact parts are those of the hat matrix", function()
    local averaged, points = study(neighbours, { exact = true, values = { 3 } })
    local hat = hat_matrix(neighbours(frame { x = x, y = x }, 3))
    local bias2, left = (hat * truth(x) - truth(x)) ^ 2, eye(25) - hat
    local variance = sigma ^ 2 * diag(hat * transpose(hat))
    local train = bias2 + sigma ^ 2 * diag(left * transpose(left))
    t.close(points, {
        x = x,
        truth = truth(x),
        mean = hat * truth(x),
        bias2 = bias2,
        variance = variance,
        train = train,
    }, 1e-12, 1)
    t.equal(
        names(averaged),
        { "value", "df", "bias2", "variance", "mse", "noise", "risk", "train" }
    )
    t.close(
        { averaged.df[1], averaged.bias2[1], averaged.variance[1], averaged.train[1] },
        { trace(hat), mean(bias2), mean(variance), mean(train) }
    )
end)

t.test("the simulation equals a plain loop on the same draws", function()
    local at = frame { x = { 0.2, 0.9 } }
    local averaged, points = study(neighbours, { x = random_x, at = at.x, reps = 20 })
    set_seed(1)
    local draws = replicate(20, function()
        local train = frame { x = random_x() }
        train.y = truth(train.x) + sigma * rnorm(25)
        local fit = neighbours(train, 3)
        return { fit = predict(fit, at)[2], train = fit.rss / 25 }
    end)
    t.close(
        { points.value[4], points.x[4], points.mean[4], points.variance[4], points.mse[4] },
        { 3, 0.9, mean(draws.fit), var(draws.fit) * 19 / 20, mean((draws.fit - math.sin(5.4)) ^ 2) }
    )
    t.close(averaged.train[2], mean(draws.train))
end)

for name, fn in pairs {
    knn = neighbours,
    spline = function(train, df)
        return smooth_spline("y ~ x", train, { df = df })
    end,
    local_poly = function(train, value)
        return local_poly("y ~ x", train, { bandwidth = value / 40 })
    end,
    ["weighted ols"] = function(train, degree)
        return ols(("y ~ poly(x, %d)"):format(degree // 3), train, { weights = 0.1 + train.x })
    end,
} do
    t.test(name .. ": simulated agrees with exact, and risk = noise + bias² + variance", function()
        for _, design in ipairs { x, random_x } do
            local options = { x = design, at = seq(0.2, 0.8, { length = 9 }), reps = 600 }
            local simulated = study(fn, options)
            options.exact = true
            local exact = study(fn, options)
            t.close(
                simulated,
                { df = exact.df, variance = exact.variance, mse = exact.mse, train = exact.train },
                0.12
            )
            t.close(simulated.bias2, exact.bias2, 0.2, 0.02)
            t.close(simulated.risk, sigma ^ 2 + simulated.bias2 + simulated.variance, 1e-14)
        end
    end)
end

t.test("truth may take one point or all, and x may be a frame", function()
    local want = study(neighbours, { reps = 3 }).mse
    local function one_point(at)
        return math.sin(6 * at)
    end
    t.close(study(neighbours, { reps = 3, truth = one_point }).mse, want)
    for _, f in ipairs { truth, one_point } do
        local got = study(function(train, k)
            return knn("y ~ a", train, { k = k })
        end, {
            reps = 3,
            x = frame { a = x },
            truth = function(row)
                return f(row.a)
            end,
        })
        t.close(got.mse, want)
    end
end)

t.test("the procedure may return a function, and values may be anything or absent", function()
    local function constant(_, value)
        return function()
            return value and #value or 0
        end
    end
    local got = study(constant, { values = { "a", "bb" }, reps = 2 })
    t.close(got, { value = { "a", "bb" }, df = { NA, NA }, variance = { 0, 0 } })
    t.close(got.bias2[2], mean((2 - truth(x)) ^ 2))
    t.close(
        bias_variance(constant, { truth = truth, x = x, sigma = 1 }).mse,
        { mean(truth(x) ^ 2) }
    )
end)

t.test("a warning comes from the first repetition alone", function()
    local result = t.run {
        "-e",
        [[
        local _ = bias_variance(function(d) return knn(y ~ x, d, k={19, 20}) end,
            truth=sin, x=seq(1, 20), sigma=1, reps=50)]],
    }
    t.equal({ result.status, select(2, result.err:gsub("at the edge", "")) }, { 0, 1 })
end)

t.test("exact refuses what is not a fixed linear smoother of y", function()
    for message, fn in pairs {
        ["needs a fixed 'k'"] = function(train)
            return knn("y ~ x", train)
        end,
        ["this lasso model is not one"] = function(train)
            return lasso("y ~ x", train, { lambda = 0.1 })
        end,
        ["a model of y itself"] = function(train)
            return ols("exp(y) ~ x", train)
        end,
        ["return a model"] = function()
            return function(new)
                return new.x
            end
        end,
    } do
        t.fails(message, study, fn, { exact = true })
    end
end)

t.test("it names what is wrong with its arguments", function()
    t.fails("'sigma' must be", study, neighbours, { sigma = -1 })
    t.fails("'reps' must be at least 2", study, neighbours, { reps = 1 })
    t.fails("at least one value", study, neighbours, { values = {} })
    t.fails("point 2 of 'at' is missing", study, neighbours, { at = { 1, NA } })
    t.fails("'at' has no column 'x'", study, neighbours, { at = frame { a = x } })
    t.fails("has a column 'y'", study, neighbours, { x = frame { x = x, y = x } })
    t.fails("at point 1 of 'x' it gave infinity", study, neighbours, { truth = log })
    t.fails("must give numbers or a frame, not nil", study, neighbours, { x = function() end })
    t.fails("must return a model", study, function() end, {})
    t.fails("my own error", study, function()
        error "my own error"
    end, {})
end)
