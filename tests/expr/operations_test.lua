local t = require "support.harness"

local function apply(operator, a, b)
    return load("local a, b = ...; return a " .. operator .. " b")(a, b)
end

t.test("arithmetic has Lua's meaning, for every mix of vector and scalar", function()
    local values = { -7.5, -2.0, 0.0, 0.5, 2.0, 3.0, math.huge }
    for _, operator in ipairs { "+", "-", "*", "/", "^", "%", "//" } do
        for _, b in ipairs(values) do
            local want, reversed = {}, {}
            for i, a in ipairs(values) do
                want[i], reversed[i] = apply(operator, a, b), apply(operator, b, a)
            end
            t.equal(apply(operator, vector(values), b), want, operator)
            t.equal(apply(operator, values, rep(b, #values)), want, operator)
            t.equal(apply(operator, b, vector(values)), reversed, operator)
        end
    end
end)

t.test("long vectors are computed in every block", function()
    local n = 600001
    t.equal(sum(seq(n) * 2 - seq(n)), n * (n + 1) // 2)
    t.close(sum(log(exp(seq(40001) / 1000))), 40001 * 20.001)
end)

t.test("nothing is recycled, and text is refused", function()
    t.fails("different lengths, 4 and 2", apply, "+", seq(4), seq(2))
    t.fails("'*' needs numbers, not text ('a')", apply, "*", vector { "a" }, 2)
    t.fails("a vector and nil", apply, "+", seq(2), nil)
    t.fails("eq(a, b)", apply, "*", seq(2), false)
    t.equal(#(vector {} + 1), 0)
    t.equal(-vector { a = 1 } * 2, { a = -2 })
end)

t.test("comparisons keep NA", function()
    local v = { 1, 2, NA }
    t.equal({ eq(v, 2), ne(v, 2) }, { { false, true, NA }, { true, false, NA } })
    t.equal({ lt(v, 2), le(v, 2) }, { { true, false, NA }, { true, true, NA } })
    t.equal({ gt(v, 1), ge(2, v) }, { { false, true, NA }, { true, true, NA } })
    t.equal(eq({ true, false }, false), { false, true })
    t.equal(which(gt(v, 1)), { 2 })
end)

t.test("Lua's < serves one element only", function()
    t.equal({ vector { 1 } < 2, 2 <= vector { 1 } }, { true, false })
    t.fails("gt(", apply, ">", seq(2), 1)
end)

t.test("text is compared as text", function()
    t.equal(eq({ "b", "c", NA }, { "a", "c", "c" }), { false, true, NA })
    t.equal(ne({ "b" }, "absent"), { true })
    t.equal(ge({ "2019-12-31", "2021-01-01" }, "2020-06-01"), { false, true })
    local grade = factor({ "low", "mid", "high" }, { "low", "mid", "high" })
    t.equal(gt(grade, "low"), { false, true, true })
    t.equal(gt("high", grade), { true, true, false })
    t.equal(eq(factor { 4, 6 }, 6), { false, true })
    t.fails("'top' has no place", lt, grade, "top")
    t.fails("cannot compare text ('no', 'yes') with a number", eq, { "yes", "no" }, 1)
    t.fails("needs numbers", lt, factor { 4, 10 }, 5)
end)

t.test("logic has three values", function()
    local a, b = rep({ true, false, NA }, 3), rep({ true, false, NA }, { each = 3 })
    t.equal(a & b, { true, false, NA, false, false, false, NA, false, NA })
    t.equal(a | b, { true, true, true, true, false, NA, true, NA, NA })
    t.equal(~vector { true, false, NA }, { false, true, NA })
    t.fails("needs true or false, not 2", apply, "&", seq(2), a[{ 1 }])
end)

t.test("is_in and ifelse", function()
    t.equal(is_in({ 1, 5, NA, 9 }, { 9, 1 }), { true, false, false, true })
    t.equal(is_in({ "a", "z", NA }, { NA, "z", "q" }), { false, true, true })
    t.equal(is_in("a", {}), false)
    local test = { true, false, NA }
    t.equal(ifelse(test, { 1, 2, 3 }, 0), { 1, 0, NA })
    t.equal(ifelse(test, "yes", "no"), { "yes", "no", NA })
    t.equal(levels(ifelse(test, "yes", "no")), { "no", "yes" })
    t.equal(ifelse(test, NA, "no"), { NA, "no", NA })
    t.equal(ifelse(test, false, NA), { false, NA, NA })
    t.fails("different lengths", ifelse, test, { 1, 2 }, 0)
end)

t.test("functions return the form that they were given", function()
    t.equal({ sqrt(9), log(8, 2), abs(-1), floor(1.5), ceiling(1.5) }, { 3, 3, 1, 1, 2 })
    t.equal({ is_na(NA), is_na("a"), is_na(true) }, { true, false, false })
    t.equal({ sin { 1 }, cos { 1 } }, { { math.sin(1) }, { math.cos(1) } })
    local m = matrix { { 1, 4 }, { 9, 16 } }
    t.equal(sqrt(m), { { 1, 2 }, { 3, 4 } })
    t.equal(ifelse(gt(m, 4), m, 0), { { 0, 0 }, { 9, 16 } })
    t.fails("different shapes", eq, m, matrix { { 1, 2, 3, 4 } })
end)

t.test("the log of a negative number is reported", function()
    local run = t.run { t.temporary("log.lua", "local y = log{-1, 1, -2}") }
    t.contains(run.err, "log gives NA for 2 negative numbers")
end)
