local t = require "support.harness"

local function warning_of(source)
    return t.run({ t.temporary("warn.lua", "local _ = " .. source) }).err
end

t.test("factor orders numbers by value, and drops unused levels", function()
    local f = factor { 10, 9, NA, 0.1 + 0.2, 0.3 }
    t.equal({ f, levels(f) }, { { "10", "9", NA, "0.3", "0.3" }, { "0.3", "9", "10" } })
    t.equal(levels(factor(f[{ 1, 4 }])), { "0.3", "10" })
    t.equal(levels(factor { true, false }), { "false", "true" })
    t.equal(#levels(factor { 1e15 + 1, 1e15 + 2 }), 2)
    t.fails("only text has levels", levels, { 1 })
end)

t.test("factor takes levels and labels", function()
    local f = factor({ 1, 3, 2 }, { 3, 2, 1 }, { "old", "young", "young" })
    t.equal({ f, levels(f) }, { { "young", "old", "young" }, { "old", "young" } })
    t.contains(warning_of "factor({'a', 'b'}, {'a'})", "1 value is not among the levels")
    t.fails("given twice", factor, { "a" }, { "a", "a" })
    t.fails("2 levels ('0', '1'), but 1 labels", factor, { 0, 1 }, { labels = "no" })
end)

t.test("relevel moves one level to the front", function()
    local f = relevel({ "a", "b", "c" }, "c")
    t.equal({ f, levels(f) }, { { "a", "b", "c" }, { "c", "a", "b" } })
    t.equal(levels(relevel({ 4, 6 }, 6)), { "6", "4" })
    t.fails("did you mean 'white'", relevel, { "white" }, "whit")
end)

t.test("recode replaces some values and keeps the others", function()
    t.equal(recode({ "x", "y", "z", NA }, { x = "y", z = NA }), { "y", "y", NA, NA })
    t.equal(recode({ "a", "b" }, { a = "b", b = "a" }), { "b", "a" })
    t.equal(recode({ 2, 1 }, { "white", "black" }), { "black", "white" })
    t.equal(recode({ "no", "yes" }, { no = 0, yes = 1 }), { 0, 1 })
    t.equal(recode({ 1 / 3, -99 }, { [-99] = NA }), { 1 / 3, NA })
    t.equal(recode({ true, false }, { [true] = "T", [false] = "F" }), { "T", "F" })
    t.contains(warning_of "recode({'white'}, {whit = 'w'})", "did you mean 'white'")
    t.fails("old=new", recode, { "a" })
end)

t.test("as_number reads text, never codes", function()
    t.equal(as_number { "10", " 2.5", NA }, { 10, 2.5, NA })
    t.equal({ as_number "1e3", as_number(true) }, { 1000, 1 })
    t.contains(warning_of "as_number{'1', '3 kg', '0x10'}", "became NA: '0x10', '3 kg'")
end)

t.test("as_number reads amounts, and never guesses their decimal mark", function()
    t.equal(
        as_number({ "1.250,50 €", "291.000€", "7" }, { unit = "€", dec = "," }),
        { 1250.5, 291000, 7 }
    )
    t.equal(as_number({ "$1,250", "-$0.5", "$ -3" }, { unit = "$" }), { 1250, -0.5, -3 })
    t.fails("'291.000 €' can be read in two ways", as_number, "291.000 €", { unit = "€" })
    t.fails("'dec' must be", as_number, "1", { dec = "" })
    t.contains(warning_of "as_number({'3 kg', '7 lb', 'kg'}, unit='kg')", "became NA: '7 lb', 'kg'")
end)

t.test("as_number counts days as R's dates do", function()
    t.equal(as_number({ "29.02.2024", "31.12.1969", NA }, { date = "%d.%m.%Y" }), { 19782, -1, NA })
    t.equal(as_number(20240229, { date = "%Y%m%d" }), 19782)
    t.equal(as_number("Jan 1971", { date = "%b %Y" }), 365)
    t.equal(as_number("1970-01-02 13:00 +0100", { date = "%F %R %z" }), 1.5)
    t.contains(
        warning_of "as_number({'29.02.2023', '1.1.24', '1.1.2024x'}, date='%d.%m.%Y')",
        "became NA: '1.1.2024x', '1.1.24', '29.02.2023'"
    )
end)

t.test("cut takes labels, and reports what falls outside", function()
    t.equal(cut({ 1, 5, NA }, { 0, 1, 9 }, { "low", "high" }), { "low", "high", NA })
    t.contains(warning_of "cut({0, 1}, {0, 1})", "1 value is in none of the intervals")
    t.fails("2 intervals, but 1 labels", cut, { 1, 2 }, 2, { "a" })
    t.fails("must all differ", cut, { 1 }, { 0, 1, 1 })
    t.fails("number of intervals", cut, { 1, 2 }, 1)
    t.fails("finite values", cut, { 1, math.huge }, 2)
end)
