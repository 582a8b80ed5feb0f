-- What must hold for every linear smoother.
local smoothers = require "support.smoothers"
local t = require "support.harness"

local mcycle = dataset "mcycle"
local data = frame { x = mcycle.times, y = mcycle.accel, z = round(mcycle.times) % 4 }

local CASES = {
    ols = { ols, "y ~ poly(x, 5)" },
    ridge = { ridge, "y ~ x + z", { lambda = 50, standardize = false } },
    ["knn on a line"] = { knn, "y ~ x", { k = 7 } },
    ["knn in a plane"] = { knn, "y ~ x + z", { k = 5, standardize = false } },
    spline = { smooth_spline, "y ~ x", { lambda = 1e-4 } },
}
for degree, kernel in ipairs { "box", "gaussian", "tricube", "epanechnikov" } do
    for _, bandwidth in ipairs { 0.3, 4 } do
        CASES[kernel .. " " .. bandwidth] =
            { local_poly, "y ~ x", { kernel = kernel, degree = degree - 1, bandwidth = bandwidth } }
    end
end

-- The spline's λ is for the range of x, so deleting a row must not change that.
local ends = rows(data, { 1, #data })
ends.y = ends.y + 1
data = rbind(data, ends)

for name, case in pairs(CASES) do
    local fit = case[1](case[2], data, case[3] or {})

    t.test(
        name .. ": rows of the hat matrix sum to 1, and it gives the fit, leverage and df",
        function()
            local hat, ones = hat_matrix(fit), rep(1, #data)
            t.close(hat * ones, ones, 1e-10)
            t.close(hat * data.y, fitted(fit), 1e-10, 50)
            t.close(leverage(fit), diag(hat), 1e-10)
            t.close({ fit.df, fit.rss }, { trace(hat), sum(residuals(fit) ^ 2) }, 1e-10)
            t.close(
                smoother_weights(fit, frame { x = { -3, 30, 65 }, z = { 0, 1, 9 } }) * ones,
                { 1, 1, 1 }
            )
        end
    )

    t.test(name .. ": the leave-one-out formula equals deleting the row", function()
        local press = 0
        for i = 1, #data do
            local without = case[1](case[2], rows(data, { -i }), case[3] or {})
            press = press + (data.y[i] - predict(without, rows(data, { i }))[1]) ^ 2
        end
        t.close(assess(fit, { cv = false }).press, press, 1e-9)
    end)
end

for name, method in pairs { knn = knn, local_poly = local_poly, smooth_spline = smooth_spline } do
    t.test(
        name .. ": the path's leave-one-out errors are those of any other route to them",
        function()
            local function squared(y, predicted)
                return (y - predicted) ^ 2
            end
            local resampled = {}
            for i, loss in ipairs { "squared", squared } do
                local fit = method("y ~ x", data, { by = "loocv", loss = loss })
                set_seed(1)
                resampled[i] = {
                    fit.path.loocv,
                    fit.path.loocv_se,
                    assess(fit, { cv = false, boot = 3 }).boot,
                }
            end
            t.close(resampled[1], resampled[2], 1e-6)
        end
    )

    t.test(name .. ": a constant response gets the simplest fit", function()
        local fit = method("y ~ x", frame { x = data.x, y = rep(0.1, #data) })
        t.equal({ fit.rss, fit.chosen, fitted(fit)[5] }, { 0, 1, 0.1 })
    end)

    t.test(name .. ": resamples with too few distinct x are fitted too", function()
        set_seed(1)
        local result = assess(
            method("y ~ x", frame { x = { 1, 2, 4, 1, 1, 1, 1, 1 }, y = rnorm(8) }),
            { cv = "loo", boot = 40 }
        )
        t.equal(result.cv < 100 and result.boot632plus < 100, true)
    end)

    t.test(name .. ": a resample too small to tune on takes the simplest fit", function()
        local fit = method("y ~ x", frame { x = { 1, 2, 4 }, y = { 1, 3, 2 } })
        set_seed(1)
        local result = assess(fit, { cv = 3, boot = 50 })
        t.close(result.predictions, name == "knn" and { 3, 1, 3 } or { 3.5, 4 / 3, 7 })
    end)

    t.test(name .. ": the units of x and y do not matter, however extreme", function()
        local plain = smoothers.data(50).uniform
        for _, unit in ipairs { 1e-100, 1e100 } do
            local fit = method("y ~ x", frame { x = plain.x * unit, y = plain.y / unit })
            t.close(fitted(fit) * unit, fitted(method("y ~ x", plain)), 1e-5, 1)
        end
    end)

    t.test(name .. ": missing x are dropped, and predicted as NA", function()
        local holed = rbind(data, frame { x = { NA }, y = { 1 }, z = { 1 } })
        local fit, new = method("y ~ x", holed), frame { x = { NA, 20 } }
        t.equal(predict(fit, new), { NA, predict(method("y ~ x", data), new)[2] })
        t.equal(predict(fit, head(new, 1), { interval = "prediction" }).lower, { NA })
    end)
end

t.test("in a resample, the user's own function also gets the nearest fit", function()
    local function loose(train)
        return smooth_spline("y ~ x", train, { df = 90 })
    end
    local results = {}
    for i, fit in ipairs { loose(data), learner("y ~ x", data, loose) } do
        set_seed(1)
        results[i] = assess(fit, { cv = 2, boot = 2 }).boot
    end
    t.close(results[2], results[1])
end)

t.test("x that would overflow or vanish is refused", function()
    local cubic = local_poly("y ~ x", data, { degree = 3, bandwidth = 5 })
    t.fails("at x = 1e+300 overflows", predict, cubic, frame { x = { 1e300 } })
    t.fails("too small", smooth_spline, "y ~ x", frame { x = data.x * 1e-310, y = data.y })
    t.fails("too large", local_poly, "y ~ x", frame { x = data.x * 1e305, y = data.y })
end)

t.test("one row is its own prediction", function()
    local one = frame { x = { 2 }, z = { 1 }, y = { 7 } }
    t.equal(predict(knn("y ~ x", one, { k = 1 }), ends), { 7, 7 })
    t.equal(predict(knn("y ~ x + z", one, { k = 1 }), ends), { 7, 7 })
    t.equal(predict(local_poly("y ~ x", one, { degree = 0, bandwidth = 1 }), ends), { 7, 7 })
    t.fails("two rows", knn, "y ~ x", one)
end)

t.test("one call of tune gives ISLR's leave-one-out errors for Auto", function()
    local fit = tune(
        function(train, degree)
            return ols(("mpg ~ poly(horsepower, %d)"):format(degree), train)
        end,
        read_table(t.reference "Auto.csv"),
        {
            values = { 1, 2, 3, 4, 5, 6, 7, 8 },
            by = "loocv",
        }
    )
    t.close(
        head(fit.path, 5).loocv,
        { 24.23151352, 19.24821312, 19.33498406, 19.42443031, 19.03321385 },
        1e-9
    )
end)
