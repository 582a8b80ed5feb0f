-- Data for smoothers, and their check against a dense definition.
local t = require "support.harness"

local smoothers = {}

local function with_response(x)
    local unit = (x - min(x)) / (max(x) - min(x))
    return frame { x = x, y = sin(6 * unit) + 0.3 * rnorm(#x) }
end

-- Frames of x and y, by name.
function smoothers.data(n)
    set_seed(1)
    return {
        uniform = with_response(runif(n)),
        tied = with_response(round(runif(n) * 16)),
        billions = with_response(3e9 + round(runif(n) * 1e4)),
        three = with_response(vector { 1, 2, 2, 5, 1, 5, 5 }),
    }
end

-- Some of the data's own x, some between, and one beyond each end.
function smoothers.points(data)
    local low, range = min(data.x), max(data.x) - min(data.x)
    local x = totable(low + range * vector { 0.513, -0.125, 0, 0.031, 0.77, 1, 1.125 })
    table.move(totable(data.x), 1, 4, #x + 1, x)
    return frame { x = x }
end

-- Var f(x)/σ², from the standard error that one interval implies.
function smoothers.variance(fit, new)
    local band = predict(fit, new, { interval = "confidence" })
    return ((band.upper - band.fit) / qt(0.975, fit.n - fit.df) / fit.sigma) ^ 2
end

-- `weights(i)` gives ℓ(x) at row i of `new`.
function smoothers.check(fit, new, weights, tolerance, label)
    local got = smoother_weights(fit, new)
    local predicted, variance = predict(fit, new), smoothers.variance(fit, new)
    for i = 1, #new do
        local want, place = weights(i), ("%s, point %d"):format(label, i)
        t.close(row(got, i), want, tolerance, 1, place .. ", weights")
        t.close(predicted[i], sum(want * fit.y), tolerance, 1, place .. ", fit")
        t.close(variance[i], sum(want ^ 2), tolerance, 0, place .. ", variance")
    end
end

return smoothers
