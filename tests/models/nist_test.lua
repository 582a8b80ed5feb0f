local t = require "support.harness"

local function polynomial(degree)
    return ("y ~ poly(x, %d, raw=true)"):format(degree)
end

-- The digits are the fewest that R's QR gets right among the coefficients.
local SETS = {
    { "Norris", "y ~ x", 12.3 },
    { "Pontius", polynomial(2), 12.0 },
    { "NoInt1", "y ~ x - 1", 14.7 },
    { "NoInt2", "y ~ x - 1", 15.4 },
    { "Filip", polynomial(10), 8.4 },
    { "Longley", "y ~ .", 12.9, { "y", "x1", "x2", "x3", "x4", "x5", "x6" } },
    { "Wampler1", polynomial(5), 9.3 },
    { "Wampler2", polynomial(5), 13.8 },
    { "Wampler3", polynomial(5), 9.5 },
    { "Wampler4", polynomial(5), 8.1 },
    { "Wampler5", polynomial(5), 6.1 },
}

local function certified(path)
    local estimates, errors = {}, {}
    for estimate, se in t.read(path):gmatch("\n%s+B%d+%s+(%S+)%s+(%S+)") do
        estimates[#estimates + 1], errors[#errors + 1] = tonumber(estimate), tonumber(se)
    end
    return estimates, errors
end

for _, set in ipairs(SETS) do
    local name, model, digits_in_r, columns = table.unpack(set)
    t.test(name .. " has the certified coefficients and standard errors", function()
        local path = t.reference("nist/" .. name .. ".dat")
        local data = read_table(path, { skip = 60, names = columns or { "y", "x" } })
        local table = summary(ols(model, data)).coefficients
        local estimates, errors = certified(path)
        t.close(table.estimate, estimates, 10 ^ -math.max(7, digits_in_r - 1))
        -- An exact fit has standard errors of 0, which are judged on an absolute scale.
        t.close(table.se, errors, name == "Filip" and 1e-7 or 1e-10, errors[1] == 0 and 1 or 0)
    end)
end
