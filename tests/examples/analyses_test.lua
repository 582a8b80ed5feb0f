-- Runs every examples/*.lua as a user would. The numbers are those of the lectures, of ISLR's labs
-- (confirmed in R), or of the theory that a simulation illustrates.
local t = require "support.harness"

-- Returns the output of the script, and then the value of each expression in its variables.
local function run(name, argument, expressions)
    local input = {}
    for i, expression in ipairs(expressions or {}) do
        input[i] = ('io.write(("\\n@%%.17g\\n"):format(%s)):flush() and nil\n'):format(expression)
    end
    local result = t.run({ "-i", "examples/" .. name, argument }, table.concat(input))
    assert(result.status == 0, result.err)
    for line in result.err:gmatch("[^\n]+") do
        t.contains(line, "warning: ")
    end
    local values = {}
    for number in result.out:gmatch("\n@(%S+)") do
        values[#values + 1] = tonumber(number)
    end
    t.equal(#values, #input)
    return result.out, table.unpack(values)
end

local function contains_all(text, parts)
    for _, part in ipairs(parts) do
        t.contains(text, part)
    end
end

local checks = {}

checks["king_county.lua"] = function(name)
    local out = run(name, t.reference("KingCounty2001_data.txt"))
    contains_all(out, { "127 babies", "cp chooses 10", "bic chooses 7", "adjr2 chooses 11" })
    contains_all(out, { "lambda = 260.52", "lambda = 1102.20", "lambda = 252.53" })
    contains_all(out, { "284974", "286657", "290600", "291265", "292432", "292487" })
    -- The slide's own df, AIC, BIC, CV and .632, and its choice of no shrinkage.
    contains_all(out, { "9.3618", "38513.8", "38568.3", "287170.6", "289148.9" })
    assert(out:find("bic_lambda%s+0%s+0\n"))
end

checks["islr_labs.lua"] = function(name)
    local out = run(name, t.reference(""))
    contains_all(out, { "23.26601", "18.71646", "25.72651", "24.23151", "19.24821", "19.03321" })
    contains_all(out, { "91.512", "109.78730", "105.64874", "7 columns, with error 126849" })
    contains_all(out, { "cross-validation chooses 10", "6.360611", "57.10963" })
    contains_all(out, { "224669.9", "142179.", "139855.", "14357", "142811.8", "151995.3" })
    assert(out:find("adjr2%s+10%s+6%s+11\n"))
end

checks["consulting.lua"] = function(name)
    local path = t.temporary("values.csv")
    local _, rows, lead, cv = run(name, path, {
        "flexible.n",
        "scores.cv_diff[2] / scores.cv_diff_se[2]",
        "honest.cv",
    })
    t.equal(rows, 176)
    assert(lead > 2)
    t.close(cv, 0.11 ^ 2, 0.2) -- the noise that the prices were simulated with
    local values = read_csv(path)
    t.equal(sum(lt(values.low, values.value) & lt(values.value, values.high)), 8)
end

checks["estimators.lua"] = function(name)
    local _, truth, train, cp, cv, noise_truth, frozen, repeated = run(name, "25", {
        "mean(fixed.truth)",
        "mean(fixed.train)",
        "mean(fixed.cp)",
        "mean(fixed.cv)",
        "mean(repeated.truth)",
        "mean(frozen.cv)",
        "mean(repeated.cv)",
    })
    -- Least squares on p normal predictors has error (1 + 1/n)(n − 2)/(n − p − 2).
    local expected = (1 + 1 / 80) * 78 / 63
    t.close({ truth, train, cp, cv }, { expected, 1 - 16 / 80, expected, expected }, 0.1)
    t.close(repeated, noise_truth, 0.15)
    assert(frozen < 1 and repeated > 1)
end

checks["aic_bic.lua"] = function(name)
    local _, aic_size, bic_found, ratio = run(name, "40", {
        "sparse.aic_size[6]",
        "sparse.bic_found[6]",
        "tapering.aic_excess[6] / tapering.bic_excess[6]",
    })
    t.close(aic_size, 3 + 9 * pchisq(2, 1, { lower_tail = false }), 0.1)
    assert(bic_found > 0.8 and ratio < 1)
end

checks["smoothers.lua"] = function(name)
    local out, variance, gap, posterior_gap, found = run(name, nil, {
        "trade.variance[3]",
        "norm(L - hat_matrix(cubic))",
        "norm(diag(belief.cov)[-1] - fit.sigma ^ 2 * diag(inverse))",
        "sum(ne(slopes, 0) & gt(row(response, 1), 0))",
    })
    t.close(variance, 0.3 ^ 2 * 4 / 40, 0.15) -- σ²·df/n
    t.close({ gap, posterior_gap }, { 0, 0 }, 1e-9, 1)
    t.contains(out, "spline: sum 1.000")
    assert(found >= 8)
end

for name in t.shell("cd examples && ls *.lua").out:gmatch("%S+") do
    t.test(name .. " runs, and gives the known answers", function()
        (checks[name] or run)(name)
    end)
end

t.test("an example that lacks its data says where they are published", function()
    t.contains(t.run({ "examples/king_county.lua" }).err, "github.com/isi-buds")
    t.contains(t.run({ "examples/islr_labs.lua" }).err, "statlearning.com")
end)

t.test("the tutorial shows what its code prints", function()
    local page, code = t.read("man/tutorial.md"), {}
    for block in page:gmatch("```lua\n(.-)```") do
        code[#code + 1] = block
    end
    local folder = t.quote(t.temporary("tutorial"))
    local command = "mkdir %s && cd %s && LC_ALL=C.UTF-8 %s -"
    local result = t.shell(command:format(folder, folder, t.quote(t.program)), table.concat(code))
    for block in page:gmatch("```text\n(.-)```") do
        t.contains((result.out:gsub("%s+", " ")), (block:gsub("%s+", " ")))
    end
end)
