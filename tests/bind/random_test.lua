local expected = require "expected.random"
local t = require "support.harness"

local function evaluate(source)
    return assert(load("return " .. source))()
end

local function checksum(values)
    local total = 0
    for _, value in ipairs(values) do
        local a, b, c, d = string.unpack("HHHH", string.pack("d", value))
        total = total + a + b + c + d
    end
    return total
end

for _, group in ipairs { "generators", "rejection", "rounding" } do
    t.test("draws equal R's bit for bit: " .. group, function()
        for _, case in ipairs(expected[group]) do
            set_seed(42, { sampler = case.sampler })
            local x = evaluate(case.lua)
            local want = { case.first, case.last, case.after }
            t.close({ x[1], x[#x], runif(1)[1] }, want, 1e-14, 0, case.lua)
            t.equal(checksum(x), case.checksum, case.lua)
        end
    end)
end

t.test("distribution functions equal R's", function()
    for _, case in ipairs(expected.curves) do
        t.close(evaluate(case.lua), case.value, 1e-13, 0, case.lua)
    end
end)

t.test("sample draws from a vector, even of one element", function()
    set_seed(1)
    t.equal(sample { "a", "b", "c", "d" }, { "a", "c", "d", "b" })
    t.equal(sample({ 10 }, 2, true), { 10, 10 })
    t.equal(sample(0), {})
end)

t.test("unseeded runs differ", function()
    local script = t.temporary("draw.lua", "print(runif(3))")
    assert(t.run({ script }).out ~= t.run({ script }).out)
end)

t.test("a missing argument gives a missing result", function()
    t.equal(pnorm { 0, NA }, { 0.5, NA })
    t.equal(is_na(rnorm(2, { NA, 1 })), { true, false })
    t.equal(is_na(rbinom(2, { 3, NA }, 0.5)), { false, true })
end)

t.test("Rmath prints nothing", function()
    local script = t.temporary("density.lua", "print(dbinom(2.5, 4, 0.5), dbinom(1 / 0, 4, 0.5))")
    t.equal(t.run({ script }).out, "0\t0\n")
end)

t.test("bad arguments are named", function()
    t.fails("'sd' must be finite, and 0 or more, not -1", rnorm, 3, 0, -1)
    t.fails("'mean' has 2 elements, but must have 1 or 3", rnorm, 3, { 1, 2 })
    t.fails("'min' is more than 'max'", runif, 3, 2, 1)
    t.fails("'size' must be a whole number", dbinom, 1, 2.5, 0.5)
    t.fails("'p' must be between 0 and 1, not 95", qnorm, 95)
    t.fails("'df' must be more than 0", qt, 0.5, 0)
    t.fails("cannot draw 4 from 3 without replace=true", sample, 3, 4)
    t.fails("nothing to draw from", sample, 0, 1, true)
    t.fails("whole number, 0 or more, not 2.5", sample, 2.5)
    t.fails("'prob' has 2 elements", sample, 3, { prob = { 1, 2 } })
    t.fails("element 2 of 'prob'", sample, 2, { prob = { 1, NA } })
    t.fails("too few elements of 'prob'", sample, 2, { prob = { 1, 0 } })
    t.fails("'seed' must be between", set_seed, 1 << 31)
end)
