-- Data for the tests of best subsets and stepwise. scripts/expected/subsets.R makes the same.
local subsets = {}

subsets.king_county = "bwt ~ gender + age + race + parity + married + smokeN + drinkN + firstep"
    .. " + welfare + smoker + drinker + wpre + educ"

-- Correlated numbers and two factors, with a copy, a near copy, a sum and a constant.
function subsets.mixed(seed, n)
    set_seed(seed)
    local d = frame({ x1 = rnorm(n) })
    for j = 2, 6 do
        d["x" .. j] = 0.6 * d["x" .. j - 1] + rnorm(n)
    end
    local f = sample(3, n, { replace = true })
    local g = sample(4, n, { replace = true })
    d.near = d.x1 + 1e-4 * rnorm(n)
    d.y = 0.5 * d.x1 - 0.4 * d.x3 + 0.3 * d.x2 * f + 0.3 * g + rnorm(n)
    d.event = gt(d.y + 1.5 * rnorm(n), 0.7)
    d.f, d.g, d.copy, d.sum, d.constant = factor(f), factor(g), d.x2, d.x3 + d.x4, rep(7, n)
    return d
end

-- x1 to xp, of which every second one matters.
function subsets.correlated(seed, n, p)
    set_seed(seed)
    local d, signal = frame({ x1 = rnorm(n) }), 0
    for j = 2, p do
        d["x" .. j] = 0.5 * d["x" .. j - 1] + rnorm(n)
        if j % 2 == 0 then signal = signal + d["x" .. j] end
    end
    d.y = signal + 5 * rnorm(n)
    return d
end

return subsets
