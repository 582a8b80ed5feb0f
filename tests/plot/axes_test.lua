local picture = require "support.picture"
local t = require "support.harness"

local INF = math.huge

local function x_ticks(x, options)
    return (picture.ticks(scatter(x, rep(1, #x), options)))
end

t.test("ticks are round", function()
    t.equal(x_ticks { 3, 137 }, "0 20 40 60 80 100 120 140")
    t.equal(x_ticks { -0.31, 0.29 }, "-0.3 -0.2 -0.1 0.0 0.1 0.2 0.3")
    t.equal(x_ticks { 1.2e7, 5.1e7 }, "1.5e7 2e7 2.5e7 3e7 3.5e7 4e7 4.5e7 5e7")
    t.equal(x_ticks { 1e9, 1e9 + 2 }, "1000000000 1000000001 1000000002")
end)

t.test("whole numbers get whole ticks", function()
    t.equal(x_ticks { 1, 2, 3 }, "1 2 3")
end)

t.test("log axes are marked in decades, or within one", function()
    t.equal(x_ticks({ 0.001, 1000 }, { log = "x" }), "0.001 0.01 0.1 1 10 100 1000")
    t.equal(x_ticks({ 1, 100 }, { log = "x" }), "1 2 5 10 20 50 100")
    t.equal(x_ticks({ 2, 6 }, { log = "x" }), "2.0 2.5 3.0 3.5 4.0 4.5 5.0 5.5 6.0")
    t.equal(x_ticks({ 1e-300, 1e300 }, { log = "x" }), "1e-300 1e-200 1e-100 1 1e100 1e200 1e300")
end)

t.test("a log axis says what it leaves out", function()
    local _, warnings = picture.printed 'print(scatter({0, -1, 5}, {1, 2, 3}, {log = "x"}))'
    t.contains(warnings, "leaves out 2 values at or below zero")
    t.fails("above zero", scatter, { 1 }, { 1 }, { log = "x", xlim = { 0, 1 } })
    t.fails("categories", tostring, scatter({ "a" }, { 1 }, { log = "x" }))
end)

t.test("limits fix, reverse or half fix an axis", function()
    t.equal(x_ticks({ 3, 4 }, { xlim = { 0, 5 } }), "0 1 2 3 4 5")
    t.equal(x_ticks({ 3, 4 }, { xlim = { 0, NA } }), "0 1 2 3 4")
    local texts = picture.texts(scatter({ 30, 40 }, { 1, 2 }, { xlim = { 50, 0 } }))
    assert(picture.find(texts, "50").x < picture.find(texts, "10").x)
    t.fails("two different numbers", scatter, { 1 }, { 1 }, { ylim = { 1, 2, 3 } })
end)

t.test("the y axis fits the rows within xlim, and the others are not drawn", function()
    local plot = scatter({ 1, 2, 50 }, { 1, 3, 1000 }, { xlim = { 0, 3 } })
    t.equal(select(2, picture.ticks(plot)), "1 2 3")
    t.equal(picture.count(picture.svg(plot), "<circle"), 2)
end)

t.test("tick labels never touch, at any width or size of number", function()
    set_seed(1)
    for _ = 1, 40 do
        local low = rnorm(1)[1] * 10 ^ runif(1, -8, 12)[1]
        local high = low + math.abs(low) * 10 ^ runif(1, -8, 2)[1]
        local plot = scatter({ low, high }, { 1, 2 })
        local previous
        for _, item in ipairs(picture.texts(plot, { width = runif(1, 2.5, 8)[1] })) do
            if item.anchor == "middle" then
                local digit_width = 4.5
                local needed = previous and digit_width * (#item.text + #previous.text) / 2
                assert(not previous or item.x - previous.x > needed, item.text)
                previous = item
            end
        end
        assert(previous, "no ticks")
    end
end)

t.test("overlaid categories are matched by name", function()
    local plot = scatter({ "b", "c" }, { 1, 2 }) + scatter({ "a", "c" }, { 1, 2 })
    t.equal((picture.ticks(plot)), "b c a")
end)

t.test("categories keep their order when a group lacks one", function()
    local plot = boxplot({ 1, 2, 3 }, { 2, 10, 1 }, { color = { "u", "u", "v" } })
    t.equal((picture.ticks(plot)), "1 2 10")
end)

t.test("long category names are slanted", function()
    local long = {}
    for i = 1, 12 do
        long[i] = ("treatment group %02d"):format(i)
    end
    assert(picture.find(picture.texts(scatter(long, seq(1, 12))), long[1]).turned)
    assert(not picture.find(picture.texts(scatter({ "a", "b" }, { 1, 2 })), "a").turned)
end)

t.test("missing and infinite values are left out, and break a line", function()
    local x, y = { 1, 2, 3, 4, 5, 6 }, { 1, 2, NA, 3, 4, INF }
    t.equal(picture.count(picture.svg(scatter(x, y)), "<circle"), 4)
    t.equal(picture.count(picture.svg(lines(x, y)), 'stroke="#0072b2"'), 2)
    t.equal(picture.count(picture.svg(lines({ 1, 2, 3 }, { NA, 1, NA })), "<circle"), 1)
end)

t.test("constant data is centred, even when rounding disturbs it", function()
    t.equal(x_ticks { 5, 5 }, "4 5 6")
    t.contains(x_ticks { 0.1 + 0.2, 0.3 }, "0.29 0.30 0.31")
end)

t.test("nothing to draw is said in the plot", function()
    for _, empty in ipairs { scatter { NA }, scatter(vector {}), hist { NA, INF }, boxplot { NA } } do
        t.contains(empty, "no data")
    end
end)

t.test("extreme numbers give a plot with finite coordinates", function()
    for _, x in ipairs { { -1.7e308, 1.7e308 }, { 1.7e308, 1.7e308 }, { 1e-320, 2e-320 } } do
        local plot = scatter(x, x) + lines(x, x) + abline(1e308, 1e308)
        t.equal(picture.count(picture.svg(plot), "<circle"), 2)
        for _, drawn in ipairs { plot, hist(x), boxplot(x), lines(x, x, { xlim = { 0, 1 } }) } do
            assert(not picture.svg(drawn):find '[ "M]%-?%d%d%d%d%d%d[ "]')
            assert(#tostring(drawn) > 0)
        end
    end
end)
