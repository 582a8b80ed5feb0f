local expected = require "expected.vectors"
local t = require "support.harness"

set_seed(7)
local x = rnorm(37, 5, 3)
local y = round(x + rnorm(37, 0, 2))
local gaps = vector(x)
gaps[{ 2, 30 }] = NA
local both = matrix(vector(x, y, gaps), { ncol = 3 })
local scope = setmetatable({ x = x, y = y, gaps = gaps, both = both }, { __index = _G })

for _, group in ipairs { "summaries", "associations", "ordering", "sequences", "cuts" } do
    t.test(group .. " equal R's", function()
        for _, case in ipairs(expected[group]) do
            local got = assert(load("return " .. case.lua, "case", "t", scope))()
            t.close(got, case.value, 1e-13, 0, case.lua)
        end
    end)
end

t.test("sums lose nothing to rounding", function()
    t.equal(sum { 1e100, 1, -1e100 }, 1)
    t.equal(sum(rep({ 1e17, 1, -1e17 }, 1000)), 1000)
    t.equal(cumsum { 1e17, 1, -1e17 }, { 1e17, 1e17, 1 })
    t.equal(var(1e12 + vector { 1, 2, 3 }), 1)
    for n = 2, 70 do
        t.equal({ mean(rep(0.1, n)), sd(rep(0.1, n)) }, { 0.1, 0 })
    end
end)

t.test("summaries hold at extreme scales", function()
    t.equal(mean { 1e308, 1e308 }, 1e308)
    t.equal({ sum { 1, math.huge }, median { 1, math.huge, math.huge } }, { math.huge, math.huge })
    for _, unit in ipairs { 1e200, 1e-200 } do
        t.close(sd(x * unit), sd(x) * unit)
        t.close(cor(x * unit, y * unit), cor(x, y))
        t.close(cor(frame { x = x * unit, y = y * unit })[1][2], cor(x, y))
        t.close(scale(x * unit), scale(x))
    end
end)

t.test("too few values give NA", function()
    t.equal({ sum {}, mean {}, min {}, median {}, var { 1 } }, { 0, NA, NA, NA, NA })
    t.equal(mean({ NA }, { skip_na = true }), NA)
    t.equal(quantile(gaps, 0.5), NA)
    t.equal(cumsum({ 1, NA, 2 }, { skip_na = true }), { 1, NA, 3 })
    t.fails("no values but NA", which_min, { NA })
end)

t.test("frames are summarised by column, without their text", function()
    local d = frame { a = { 1, 2, 6 }, g = { "u", "v", "u" }, z = { true, false, true } }
    t.equal(names(mean(d)), { "a", "z" })
    t.equal(sum(d), { 9, 2 })
    t.equal(names(cor(d)), { "a", "z" })
    t.close(scale(d).a, vector { -2, -1, 3 } / sqrt(7))
    t.equal(scale(d).g, d.g)
    t.equal(round(d, -1).a, { 0, 0, 10 })
    t.fails("no column of numbers", mean, frame { g = { "u" } })
end)

t.test("a constant is reported by cor and scale", function()
    local run =
        t.run { t.temporary("flat.lua", "print(cor({1, 1}, {1, 2}), scale{0.1, 0.1, 0.1})") }
    t.contains(run.out:lower(), "nan\t0  0  0")
    t.contains(run.err, "cor: a constant has no correlation")
    t.contains(run.err, "scale: 'x' is constant")
end)

t.test("bad arguments are named", function()
    t.fails("mean needs numbers, not text ('a')", mean, { "a" })
    t.fails("between 0 and 1, not 50", quantile, x, 50)
    t.fails("'x' has 37 observations, but 'y' has 2", cor, x, { 1, 2 })
    t.fails("'y' is needed", cov, x)
    t.fails("'scale' cannot be 0", scale, x, { scale = 0 })
    t.fails("steps of -1 do not lead from 1 to 5", seq, 1, 5, -1)
    t.fails("steps of 0", seq, 1, 5, 0)
    t.fails("not both", seq, 1, 5, 1, { length = 3 })
    t.fails("at most", seq, 1, 1e15)
    t.fails("at most", rep, { 1, 2 }, 2e9)
    t.fails("'times' must be whole", rep, 1, -1)
    t.fails("nothing to repeat", rep, {}, { length = 2 })
end)

t.test("summary describes vectors and frames", function()
    t.equal(summary { 1, 2, 3, 10, NA }, { 1, 1.75, 2.5, 4, 4.75, 10, 1 })
    t.equal(summary { "b", "a", "b" }, { a = 1, b = 2 })
    t.equal(summary { true, NA }, { ["false"] = 0, ["true"] = 1, NA = 1 })
    local result = summary(frame { a = { 1, 3, NA }, b = { 2, 2, 2 }, rows = { "u", "v", "u" } })
    t.equal(result.a.mean, 2)
    t.equal(
        tostring(result),
        "3 rows\n\n"
            .. "   min   q1  median  mean   q3  max  NA\n"
            .. "a    1  1.5       2     2  2.5    3   1\n"
            .. "b    2    2       2     2    2    2   0\n\n"
            .. "rows  u: 2, v: 1"
    )
    t.contains(summary(frame { id = factor(vector(seq(50), 7)) }), "id  7: 2, 1: 1")
    t.equal(summary(both).V1.max, max(x))
    t.fails("no summary of", summary, print)
end)
