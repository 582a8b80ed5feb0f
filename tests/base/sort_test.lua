local t = require "support.harness"

local shapes = {
    normal = rnorm,
    ties = function(n)
        return rpois(n, 3) - 3
    end,
    clustered = function(n)
        return 1e9 * rbinom(n, 1, 0.5) + runif(n) * 1e-6
    end,
    wide = function(n)
        return 10 ^ runif(n, -320, 320) * sample({ -1, 0, 1, NA }, n, true)
    end,
    rising = seq,
}

local function check_order(x, decreasing)
    local rows, sorted = order(x, { decreasing = decreasing }), sort(x, decreasing)
    t.equal({ #rows, #unique(rows), #sorted }, { #x, #x, #x })
    local sign, before, row_before = decreasing and -1 or 1, -math.huge, 0
    for i, row in ipairs(rows) do
        local value = sign * x[row]
        local ties = value == before or (value ~= value and before ~= before)
        assert(ties and row > row_before or not ties and (value > before or value ~= value))
        assert(sign * sorted[i] == value or value ~= value and is_na(sorted[i]))
        before, row_before = value, row
    end
end

for name, draw in pairs(shapes) do
    t.test("sorting is stable, with NA last: " .. name, function()
        set_seed(1)
        for _, n in ipairs { 0, 1, 2, 24, 25, 1000, 70000 } do
            local x = draw(n)
            check_order(x, n % 2 == 0)
            if n < 70000 then check_order(x, n % 2 == 1) end
        end
    end)

    t.test("selection agrees with sorting: " .. name, function()
        set_seed(2)
        local x = draw(4097)
        x = x[~is_na(x)][seq(2049)]
        local ranks = vector { 2048, 0, 1, 1024, 1024, 77 }
        t.equal(quantile(x, ranks / 2048), sort(x)[ranks + 1])
    end)
end

t.test("text sorts by level, and names follow", function()
    t.equal(sort { "b", "C", "a" }, { "a", "b", "C" })
    t.equal(sort(factor({ "high", "low" }, { "low", "high" })), { "low", "high" })
    t.equal(names(sort(vector { a = 2, b = 1 })), { "b", "a" })
    t.equal(unique { 0, NA, -0.0, 2, -NA }, { 0, NA, 2 })
end)
