local expected = require "expected.smoothers"
local smoothers = require "support.smoothers"
local t = require "support.harness"

local mcycle = dataset "mcycle"

-- The spline is Σ αᵢ|x − xᵢ|³/12 + a line, where (K + λI)α + Tβ = y and Tᵀα = 0.
local function dense_weights(data, lambda, x)
    local low, range, n = min(data.x), max(data.x) - min(data.x), #data
    local unit = (data.x - low) / range
    local function basis(at)
        local values = totable(abs(unit - at) ^ 3 / 12)
        values[n + 1], values[n + 2] = 1, at
        return values
    end
    local system = { [n + 1] = totable(rep(1, n)), [n + 2] = totable(unit) }
    for i = 1, n do
        system[i] = basis(unit[i])
        system[i][i] = lambda
    end
    for j = n + 1, n + 2 do
        system[n + 1][j], system[n + 2][j] = 0, 0
    end
    return solve(matrix(system), vector(basis((x - low) / range)))[seq(1, n)]
end

t.test("it equals its dense definition, inside and outside the range", function()
    for name, data in pairs(smoothers.data(40)) do
        local new = smoothers.points(data)
        for _, lambda in ipairs { 1e-6, 1e-3, 10 } do
            smoothers.check(smooth_spline("y ~ x", data, { lambda = lambda }), new, function(i)
                return dense_weights(data, lambda, new.x[i])
            end, 1e-8, name)
        end
    end
end)

-- R integrates the penalty with 0.333 for a third, which limits the agreement.
t.test("it equals smooth.spline with all knots, on R's scale of lambda", function()
    local new = frame { times = expected.at }
    for _, want in ipairs(expected.splines) do
        local fit = smooth_spline("accel ~ times", mcycle, { lambda = want.lambda })
        t.close(fit.df, want.df, 3e-4)
        t.close(predict(fit, new), want.fit, 1e-3, 50)
        t.close(assess(fit, { cv = false }).gcv, want.gcv, 2e-4)
    end
    t.close(smooth_spline("accel ~ times", mcycle).df, expected.spline_by_gcv.df, 5e-3)
end)

t.test("on 100,000 points it equals a solve in quadruple precision", function()
    local state, x, y = 1, {}, {}
    local function uniform()
        state = state * 48271 % 2147483647
        return state / 2147483647
    end
    for i = 1, 100000 do
        x[i] = uniform()
        y[i] = 20 * x[i] * (x[i] - 0.4) * (x[i] - 1) + uniform()
    end
    local data = frame { x = x, y = y }
    local by_rank = order(data.x)
    for _, want in ipairs(require "expected.long_spline") do
        local fit = smooth_spline("y ~ x", data, { lambda = want.lambda })
        t.close({ fit.df, fit.rss }, { want.df, want.rss }, 1e-9)
        local f, h, variance = fitted(fit), leverage(fit), smoothers.variance(fit)
        for _, one in ipairs(want.rows) do
            local i = by_rank[one.rank]
            t.close({ f[i], h[i], variance[i] }, { one.fit, one.leverage, one.variance }, 1e-9)
        end
    end
end)

t.test("df is solved for, and both df and lambda are fields", function()
    for _, df in ipairs { 2.0001, 2.5, 12, 60, 93.99 } do
        local fit = smooth_spline("accel ~ times", mcycle, { df = df })
        t.close(trace(hat_matrix(fit)), df, 1e-10)
        t.close(smooth_spline("accel ~ times", mcycle, { lambda = fit.lambda }).df, df, 1e-10)
    end
    t.close(smooth_spline("accel ~ times", mcycle, { df = { 5, 12, 30 } }).df, 12)
end)

t.test("its limits are the least-squares line and interpolation", function()
    local new = frame { times = expected.at }
    local line = predict(ols("accel ~ times", mcycle), new, { interval = "confidence" })
    for _, options in ipairs { { df = 2 }, { lambda = 1e300 } } do
        local got = predict(
            smooth_spline("accel ~ times", mcycle, options),
            new,
            { interval = "confidence" }
        )
        t.close({ got.fit, got.upper }, { line.fit, line.upper }, 1e-10)
    end
    local data = smoothers.data(12).uniform
    for _, options in ipairs { { df = 12 }, { lambda = 0 } } do
        local fit = smooth_spline("y ~ x", data, options)
        t.close(fitted(fit), data.y, 1e-12, 1)
        t.close(
            row(smoother_weights(fit, frame { x = { 0.45 } }), 1),
            dense_weights(data, 0, 0.45),
            1e-7,
            1
        )
        t.close(assess(fit, { cv = false }).loocv, assess(fit, { cv = "loo" }).cv)
    end
end)

t.test("nearly tied x give what tied x give", function()
    local tied = smoothers.data(40).tied
    local near = frame { x = tied.x + 1e-12 * runif(40), y = tied.y }
    local new = smoothers.points(tied)
    for _, lambda in ipairs { 1e-7, 1e-2, 1e6 } do
        smoothers.check(smooth_spline("y ~ x", near, { lambda = lambda }), new, function(i)
            return row(smoother_weights(smooth_spline("y ~ x", tied, { lambda = lambda }), new), i)
        end, 1e-7, "lambda " .. lambda)
    end
end)

t.test("GCV finds the curve when one x lies far from the rest", function()
    local data = smoothers.data(200).uniform
    local alone = smooth_spline("y ~ x", data)
    local fit = smooth_spline("y ~ x", rbind(data, frame { x = { 1e5 }, y = { 0 } }))
    t.close(predict(fit, data), fitted(alone), 0.01, 1)
end)

t.test("it says what is wrong with its data", function()
    t.fails("takes one predictor, not 2", smooth_spline, "mpg ~ wt + hp", dataset "mtcars")
    t.fails("needs one predictor", smooth_spline, "accel ~ 1", mcycle)
    t.fails(
        "3 distinct values of 'am', but there are only 2",
        smooth_spline,
        "mpg ~ am",
        dataset "mtcars"
    )
    t.fails("at most 94", smooth_spline, "accel ~ times", mcycle, { df = 95 })
    t.fails("'df'", smooth_spline, "accel ~ times", mcycle, { df = 1.5 })
    t.fails("perfect fit", smooth_spline, "accel ~ times", mcycle, { by = "aic" })
end)
