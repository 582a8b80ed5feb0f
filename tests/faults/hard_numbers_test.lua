-- Hard problems, for every registered method and through every verb.
local methods = require "support.methods"
local t = require "support.harness"

local ROWS = 20

local function usual(rows)
    local d = methods.data(3, math.max(ROWS, rows or 0))
    d.high = rep({ true, false, false, true, true }, #d // 5)
    return head(d, rows or ROWS)
end

local function with(changes)
    local d = usual()
    for name, change in pairs(changes) do
        d[name] = change(d)
    end
    return d
end

local function first_is(value, others)
    local values = totable(others)
    values[1] = value
    return vector(values)
end

local function wide()
    local d = usual(6)
    for j = 5, 16 do
        d["x" .. j] = rnorm(6)
    end
    return d
end

local function nearly(value, d)
    return value + ((d.x4 + 1) - d.x4 - 1) * value
end

-- Each is { data, options, predictors }. `refused` is part of the error that it must give.
-- stylua: ignore
local PROBLEMS = {
    ["one row"] = { usual(1) },
    ["two rows"] = { usual(2) },
    ["as many rows as coefficients"] = { usual(3), nil, "x1 + x2" },
    ["far more columns than rows"] = { wide(), nil, ". - y - high" },
    ["a constant response"] = { with { y = function() return 0.1 end, high = function() return rep(true, ROWS) end } },
    ["a response of zeros"] = { with { y = function() return 0 end } },
    ["a response that is constant up to rounding"] = { with { y = function(d) return nearly(0.3, d) end } },
    ["a perfect fit"] = { with { y = function(d) return 1 + d.x1 / 3 end, high = function(d) return gt(d.x1, 0) end } },
    ["a level with one row"] = { with { g = function(d) return first_is("z", d.g) end } },
    ["one row of a class"] = { with { high = function() return first_is(true, rep(false, ROWS)) end } },
    ["some zero weights"] = { usual(), { weights = rep({ 0, 1 }, ROWS // 2) } },
    ["one weight"] = { usual(), { weights = first_is(1, rep(0, ROWS)) } },
    ["no weight"] = { usual(), { weights = rep(0, ROWS) }, refused = "weight" },
    ["huge weights"] = { usual(), { weights = first_is(1e300, rep(1, ROWS)) } },
    ["tiny weights"] = { usual(), { weights = rep(1e-300, ROWS) } },
    ["an infinite predictor"] = { with { x1 = function(d) return first_is(1 / 0, d.x1) end }, refused = "infinite in row 1" },
    ["the log of zero"] = { with { x1 = function(d) return first_is(0, abs(d.x1)) end }, nil, "log(x1)", refused = "row 1" },
    ["lambda of 0"] = { usual(), { lambda = 0 } },
    ["lambda of 0 on wide data"] = { wide(), { lambda = 0 }, ". - y - high" },
    ["lambda of 1e300"] = { usual(), { lambda = 1e300 } },
    ["lambda from 0 to infinity"] = { usual(), { lambda = { 0, 1e-300, 1, 1e300, 1 / 0 } } },
    ["more folds than rows"] = { usual(), { cv = ROWS + 1 }, refused = "cv" },
    ["a constant predictor"] = { with { x1 = function() return 7 end } },
    ["a predictor that is constant in one fold"] = { with { x1 = function(d) return first_is(1, nearly(0.3, d)) end } },
    ["two values of a predictor"] = { with { x1 = function() return rep({ 0, 1 }, ROWS // 2) end } },
    ["a predictor twice"] = { with { x2 = function(d) return d.x1 end } },
    ["a wild value"] = { with { x1 = function(d) return first_is(1e30, d.x1) end } },
    ["a predictor near overflow"] = { with { x1 = function(d) return d.x1 * 1e300 end } },
    ["a predictor near underflow"] = { with { x1 = function(d) return d.x1 * 1e-300 end } },
    ["a response near overflow"] = { with { y = function(d) return d.y * 1e300 end } },
    ["a response whose fourth power overflows"] = { with { y = function(d) return d.y * 1e100 end } },
    ["a response near underflow"] = { with { y = function(d) return d.y * 1e-300 end } },
    ["no predictors"] = { usual(), nil, "1" },
    ["no terms at all"] = { usual(), nil, "0" },
    ["no intercept"] = { usual(), nil, "x1 - 1" },
}

local function check_error(message)
    assert(message:find("^[^\n]*hard_numbers_test.lua:%d+: [%w_]+: [^\n]*$"), message)
    assert(not message:find("%f[%a]nan%f[%A]"), message)
end

local function check_finite(values, label)
    for i = 1, #values do
        assert(math.abs(values[i]) < math.huge, ("%s has %s"):format(label, values[i]))
    end
end

local REASONS = { "Left out as", "perfect fit", "separated" }

local function check_text(value)
    local text = tostring(value)
    assert(
        not text:find("%f[%a]nan%f[%A]") and not text:find("%f[%a][Ii]nf%f[%A].*%f[%a][Ii]nf%f[%A]"),
        text
    )
    for _, reason in ipairs(REASONS) do
        if text:gsub("%s+", " "):find(reason) then return end
    end
    assert(not text:find("%f[%a]NA%f[%A]"), text)
end

local function check_assessment(fit, result)
    check_text(result)
    local wanted = fit.n > 1 and { "train", "cv", "cv_se", "boot", "boot_optimism" } or { "train" }
    for _, field in ipairs(wanted) do
        check_finite({ result[field] or NA }, field)
    end
end

local function check_model(fit)
    check_text(fit)
    check_text(summary(fit))
    check_finite(fitted(fit), "fitted")
    check_finite({ fit.rss or NA }, "rss")
    local assessed, result = pcall(assess, fit, { cv = fit.n > 1 and 2, boot = 3 })
    -- Half of two rows is too few to tune on.
    assert(assessed or fit.n <= 3, result)
    if assessed then
        check_assessment(fit, result)
    else
        check_error(result)
    end
    t.lacks(plot(fit), "nan")
end

local problem_names = {}
for name in pairs(PROBLEMS) do
    problem_names[#problem_names + 1] = name
end
table.sort(problem_names)

for _, case in ipairs(methods.cases()) do
    for _, name in ipairs(problem_names) do
        t.test(case.name .. ": " .. name, function()
            local problem = PROBLEMS[name]
            local predictors = problem[3] or case.predictors:gsub(" %+ x3.*", "")
            set_seed(1)
            local fitted, fit = pcall(
                case.method,
                case.response .. " ~ " .. predictors,
                problem[1],
                problem[2] or {}
            )
            if fitted then
                assert(not problem.refused, "no error")
                return check_model(fit)
            end
            check_error(fit)
            t.contains(fit, problem.refused or "")
        end)
    end

    local function outcome(d)
        set_seed(1)
        local fit = case.method(case.response .. " ~ " .. case.predictors:gsub(" %+ x3.*", ""), d)
        local result = assess(fit, { cv = 3, boot = 2 })
        return fitted(fit), { result.cv, result.boot }
    end

    t.test(case.name .. ": units and offsets change nothing", function()
        local d = methods.data(1, 40)
        d.x1, d.y = round(d.x1 * 1024) / 1024, round(d.y * 1024) / 1024
        local values, errors = outcome(d)
        for _, change in ipairs { { 2 ^ 300, 0 }, { 2 ^ -300, 0 }, { 1, 2 ^ 30 } } do
            local unit, offset = table.unpack(change)
            local moved, moved_errors = outcome(transform(d, { x1 = d.x1 * unit + offset }))
            t.close({ moved, moved_errors }, { values, errors }, 1e-4, 1, "x1 in units of " .. unit)
            if case.response == "y" then
                moved, moved_errors = outcome(transform(d, { y = d.y * unit + offset }))
                local restored = { (moved - offset) / unit, vector(moved_errors) / unit ^ 2 }
                t.close(restored, { values, errors }, 1e-4, 1, "y in units of " .. unit)
            end
        end
    end)

    t.test(
        case.name .. ": a column that is constant up to rounding is constant in every fold",
        function()
            local d = methods.data(1, 40)
            local function held_out(column)
                set_seed(1)
                local fits, fit = pcall(
                    case.method,
                    case.response .. " ~ " .. case.predictors:gsub(" %+ x3.*", ""),
                    transform(d, { x1 = column })
                )
                return fits and { fitted(fit), assess(fit, { cv = 4 }).predictions }
                    or { fit:match(".*: (.*)") }
            end
            t.close(held_out(nearly(0.3, d)), held_out(rep(0.3, #d)), 1e-6, 1)
            t.close(
                held_out(first_is(1, nearly(0.3, d))),
                held_out(first_is(1, rep(0.3, #d))),
                1e-6,
                1
            )
        end
    )
end

t.test("a perfect fit says so, and has no tests or criteria", function()
    local d = usual()
    d.revenue, d.cost = round(1e6 + 100 * d.x1, 2), round(1e6 + 100 * d.x2, 2)
    d.profit, d.line = round(d.revenue - d.cost, 2), 1 + d.x1 / 3
    for _, formula in ipairs { "line ~ x1 + x3", "profit ~ revenue + cost + x3" } do
        local fit = ols(formula, d)
        t.equal({ fit.rss, fit.sigma, fit.r2 }, { 0, 0, 1 })
        t.equal(sum(is_na(summary(fit).coefficients.p)), #coef(fit))
        t.equal(sum(is_na(anova(fit).p)), #coef(fit))
        assert(not assess(fit).aic and not summary(fit).f)
        for _, shown in ipairs { fit, summary(fit), assess(fit) } do
            t.contains(shown, "The residuals are zero, up to rounding")
        end
    end
    local both = ols("cbind(line, y) ~ x1", d)
    t.equal(is_na(summary(both).coefficients.p), { true, true, false, false })
end)

t.test("a response too small to square is refused, and does not pass for a perfect fit", function()
    local d = PROBLEMS["a response near underflow"][1]
    for _, method in ipairs { ols, local_poly, smooth_spline } do
        t.fails("'y' are too small to square", method, "y ~ x1", d)
    end
end)

t.test("a little real noise is not taken for rounding", function()
    local d = usual()
    d.line = 1 + d.x1 / 3 + 1e-12 * d.y
    t.close(ols("line ~ x1", d).sigma, 1e-12 * ols("y ~ x1", d).sigma, 1e-3)
end)

t.test("a response that is constant up to rounding has no R²", function()
    local fit = ols("y ~ x1", PROBLEMS["a response that is constant up to rounding"][1])
    assert(not fit.r2)
    t.contains(fit, "The response is constant")
end)

t.test("with no residual degrees of freedom, intervals are refused", function()
    local fit = ols("y ~ x1", usual(2))
    t.fails("no degrees of freedom", confint, fit)
    t.fails("no degrees of freedom", vcov, fit)
end)

t.test("a df far out of reach is refused with the true limit", function()
    for _, df in ipairs { 1e300, 1 / 0 } do
        t.fails("at most 2 for these data", ridge, "high ~ x1", usual(), { df = df })
    end
end)
