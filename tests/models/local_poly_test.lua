local expected = require "expected.smoothers"
local smoothers = require "support.smoothers"
local t = require "support.harness"

local mcycle = dataset "mcycle"

local KERNELS = {
    gaussian = function(u)
        return exp(-u ^ 2 / 2)
    end,
    epanechnikov = function(u)
        return ifelse(lt(u, 1), 1 - u ^ 2, 0)
    end,
    tricube = function(u)
        return ifelse(lt(u, 1), (1 - u ^ 3) ^ 3, 0)
    end,
    box = function(u)
        return ifelse(le(u, 1), 1, 0)
    end,
}

-- The intercept's row of weighted least squares on powers of the distance, by QR.
local function dense_weights(data, options, x)
    local distance = abs(data.x - x)
    local h = options.bandwidth or sort(distance)[math.floor(options.span * #data)]
    local w = KERNELS[options.kernel](distance / h)
    local design = matrix(sqrt(w), { ncol = 1 })
    for power = 1, options.degree do
        design = cbind(design, sqrt(w) * ((data.x - x) / h) ^ power)
    end
    local factors = qr(design)
    return factors.q * row(inv(factors.r), 1) * sqrt(w)
end

local function check(data, options, label)
    local new = smoothers.points(data)
    smoothers.check(local_poly("y ~ x", data, options), new, function(i)
        return dense_weights(data, options, new.x[i])
    end, 1e-8, ("%s, %s, degree %d"):format(label, options.kernel, options.degree))
end

local function each_shape(body)
    for kernel in pairs(KERNELS) do
        for degree = 0, 3 do
            body(kernel, degree)
        end
    end
end

t.test("every kernel and degree equals its dense definition", function()
    for name, data in pairs(smoothers.data(60)) do
        local range = max(data.x) - min(data.x)
        each_shape(function(kernel, degree)
            local width = name == "three" and 1.3 or kernel == "gaussian" and 0.1 or 0.375
            if name == "three" and degree == 3 then return end
            check(data, { kernel = kernel, degree = degree, bandwidth = width * range }, name)
            if name ~= "three" then
                check(data, { kernel = kernel, degree = degree, span = 0.6 }, name)
            end
        end)
    end
end)

t.test("shared sums equal direct fits on many points, however they are spread", function()
    set_seed(2)
    local n = 1000
    for name, x in pairs {
        even = runif(n),
        skewed = exp(2 * rnorm(n)),
        clusters = rnorm(n) + 60 * rbinom(n, 1, 0.1),
        outlier = ifelse(eq(seq(1, n), 1), 1000, runif(n)),
        bursts = runif(n) + 1000 * rbinom(n, 1, 0.5),
    } do
        local data, some =
            frame { x = x, y = sin(x) + rnorm(n) }, order(x)[round(seq(1, n, { length = 40 }))]
        each_shape(function(kernel, degree)
            for option, value in pairs { bandwidth = sd(x) / 4, span = 0.7 } do
                local fit = local_poly(
                    "y ~ x",
                    data,
                    { kernel = kernel, degree = degree, [option] = value }
                )
                local weights = smoother_weights(fit, rows(data, some))
                local label = ("%s, %s, degree %d, %s"):format(name, kernel, degree, option)
                t.close(fitted(fit)[some], weights * data.y, 1e-9, 1, label)
                t.close(
                    smoothers.variance(fit)[some],
                    diag(weights * transpose(weights)),
                    1e-8,
                    0,
                    label
                )
            end
        end)
    end
end)

t.test("with the tricube and a span it equals loess", function()
    local new = frame { times = expected.at }
    for _, want in ipairs(expected.loess) do
        local fit = local_poly(
            "accel ~ times",
            mcycle,
            { kernel = "tricube", span = want.span, degree = want.degree }
        )
        t.close(
            { df = fit.df, fit = predict(fit, new), variance = smoothers.variance(fit, new) },
            { df = want.df, fit = want.fit, variance = want.variance }
        )
    end
end)

t.test("a window too narrow widens to the nearest degree + 1 distinct x", function()
    local data = frame { x = { 0, 1, 1, 3, 7, 12 }, y = { 5, 1, 3, 8, 0, 10 } }
    local new = frame { x = { -2, 0.9, 2.2, 3, 20 } }
    for kernel in pairs(KERNELS) do
        for _, options in ipairs {
            { bandwidth = 1e-3 },
            { bandwidth = 1e-300 },
            {
                span = kernel ~= "gaussian" and 0.01 or nil,
                bandwidth = kernel == "gaussian" and 0.05 or nil,
            },
        } do
            options.kernel, options.degree = kernel, 0
            t.close(predict(local_poly("y ~ x", data, options), new), { 5, 2, 8, 8, 10 })
            options.degree = 1
            t.close(predict(local_poly("y ~ x", data, options), new), { 11, 2.3, 5.6, 8, 26 })
        end
    end
end)

t.test("it reproduces polynomials of its degree, even far from the data", function()
    local x, far = smoothers.data(50).uniform.x, vector { -1e6, -30, 0.5, 4, 1e3 }
    each_shape(function(kernel, degree)
        for _, bandwidth in ipairs { 0.002, 0.2, 1e300 } do
            local data = frame { x = x, y = (x + 1) ^ degree }
            local fit = local_poly(
                "y ~ x",
                data,
                { kernel = kernel, degree = degree, bandwidth = bandwidth }
            )
            t.close(predict(fit, frame { x = far }), (far + 1) ^ degree, 1e-7)
        end
    end)
end)

t.test("a huge bandwidth gives the global polynomial", function()
    local fit = local_poly("accel ~ times", mcycle, { degree = 3, bandwidth = 1e300 })
    t.close(fitted(fit), fitted(ols("accel ~ poly(times, 3)", mcycle)), 1e-10, 1)
end)

t.test("sites on the edge of a box stay in it under a change of units", function()
    local data = smoothers.data(60).tied
    local scaled = frame { x = data.x * 0.1 + 1000, y = data.y }
    t.close(
        fitted(local_poly("y ~ x", scaled, { kernel = "box", bandwidth = 0.3 })),
        fitted(local_poly("y ~ x", data, { kernel = "box", bandwidth = 3 })),
        1e-9,
        1
    )
end)

t.test("the chosen bandwidth minimises the leave-one-out error", function()
    local fit = local_poly("accel ~ times", mcycle)
    local around = local_poly(
        "accel ~ times",
        mcycle,
        { bandwidth = fit.bandwidth * vector { 0.99, 1, 1.01 } }
    )
    t.equal(around.chosen, 2)
    t.close(around.path.loocv[2], assess(at(fit, fit.bandwidth), { cv = "loo" }).cv)
end)

t.test("it says what is wrong with its data and options", function()
    local cars = dataset "mtcars"
    t.fails("takes one predictor, not 2", local_poly, "mpg ~ wt + hp", cars)
    t.fails(
        "4 distinct values of 'cyl', but there are only 3",
        local_poly,
        "mpg ~ cyl",
        cars,
        { degree = 3 }
    )
    t.fails("must be 0, 1, 2 or 3", local_poly, "mpg ~ wt", cars, { degree = 4 })
    t.fails("'bandwidth'", local_poly, "mpg ~ wt", cars, { bandwidth = 0 })
    t.fails("not both", local_poly, "mpg ~ wt", cars, { bandwidth = 1, span = 0.5 })
end)
