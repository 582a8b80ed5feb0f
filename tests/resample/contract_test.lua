-- What must hold for every registered method.
local methods = require "support.methods"
local refitting = require "support.refitting"
local t = require "support.harness"

local data = methods.data(1)

local function reversed_terms(predictors)
    local terms = {}
    for term in predictors:gmatch("%w+") do
        table.insert(terms, 1, term)
    end
    return table.concat(terms, " + ")
end

local function check(case)
    set_seed(1)
    local tuned = case.method(case.formula, data)
    local y = data[case.response] + 0
    local binomial = tuned.family == "gaussian" and "squared" or "brier"
    local fixed = tuned.tuning and { [tuned.tuning] = tuned[tuned.tuning] } or {}
    -- Folds of its own would tie the choice to the order of the rows.
    local reproducible = tuned.by == "cv" and { by = "loocv" } or {}
    local function fitter(options)
        return function(train)
            return case.method(case.formula, train, options)
        end
    end
    local function test(property, body)
        t.test(case.name .. ": " .. property, body)
    end

    test("the fast path equals plain refitting, and counts equal repeated rows", function()
        set_seed(2)
        local got = assess(fitter(fixed)(data), { cv = 4, boot = 5, loss = binomial })
        t.close(got, refitting.assess(fitter(fixed), data, y, 2, 4, 5), 1e-6, 1)
    end)

    test("nested assessment equals a loop that repeats the choice", function()
        local fit = fitter(reproducible)(data)
        set_seed(3)
        local got = assess(fit, { cv = 3, loss = binomial })
        t.close(got, refitting.assess(fitter(reproducible), data, y, 3, 3, 0), 1e-5, 1)
    end)

    test("inside a learner, it is assessed as it is on its own", function()
        local results = {}
        for i, fit in ipairs { tuned, learner(case.formula, data, fitter {}) } do
            set_seed(4)
            local result = assess(fit, { cv = 3, boot = 4 })
            results[i] = { result.cv, result.boot, result.boot_loo }
        end
        t.close(results[2], results[1], 1e-5)
    end)

    test("the order of rows and columns does not matter", function()
        set_seed(5)
        local model = case.response .. " ~ " .. reversed_terms(case.predictors)
        local shuffled = case.method(model, rows(data, sample(#data)), reproducible)
        t.close(predict(shuffled, data), fitted(fitter(reproducible)(data)), 1e-5, 1)
    end)

    test("units and offsets change nothing", function()
        local changed = transform(
            data,
            { x1 = "x1 * 1e6 + 1e9", x2 = "x2 / 1e9", x3 = "1e4 - x3", y = "y * 1e3 + 1e6" }
        )
        local got = fitted(fitter(reproducible)(changed))
        t.close(
            case.response == "y" and (got - 1e6) / 1e3 or got,
            fitted(fitter(reproducible)(data)),
            1e-5,
            1
        )
    end)

    test("it predicts its own rows, prints, and can be compared", function()
        t.close(predict(tuned, data), fitted(tuned), 1e-9, 1)
        t.close(fitted(tuned) + residuals(tuned), y, 1e-12, 1)
        t.contains(tuned, tuned.title)
        t.contains(summary(tuned), "70 rows")
        t.contains(assess(tuned, { retune = false }), "10-fold cross-validation")
        t.equal(compare(tuned, fitter(fixed)(data), { cv = 2 }).n, { 70, 70 })
        if tuned.tuning then
            t.close(fitted(at(tuned, tuned[tuned.tuning])), fitted(tuned), 1e-7, 1)
            t.equal(tuned.path[tuned.tuning][tuned.chosen], tuned[tuned.tuning])
        end
    end)
end

for _, case in ipairs(methods.cases()) do
    check(case)
end

t.test("one thread equals two, to the last bit", function()
    local script = [[
        local methods = require "support.methods"
        local data = methods.data(2, 9000)
        for _, case in ipairs(methods.cases()) do
            set_seed(1)
            local result = assess(case.method(case.formula, data), cv=2, boot=2)
            print(("%s %a %a %a"):format(case.name, result.train, result.cv, result.boot632plus))
        end]]
    local one = t.run { "--threads", "1", "-e", script }
    t.contains(one.out, "ridge 0x")
    t.equal(t.run { "--threads", "2", "-e", script }, one)
end)
