-- Designs, fits and predictions equal R's.
local t = require "support.harness"
local expected = require "expected.formulas"

local function frame_of(values)
    return columns(frame(values), expected.order)
end

local data, new = frame_of(expected.data), frame_of(expected.new)
_G.degree = 3
function _G.cube(v)
    return v ^ 3
end

local function fingerprints(design)
    return totable(transpose(design) * sqrt(seq(1, nrow(design))))
end

for _, case in ipairs(expected.cases) do
    t.test("design of " .. case.formula, function()
        local design = model_matrix(case.formula, data)
        t.equal(names(design), case.names)
        t.close(fingerprints(design), case.sums, 1e-9, 1)
    end)
end

for _, case in ipairs(expected.cases) do
    t.test("fit of " .. case.formula, function()
        local fit = ols(case.formula, data)
        local coefficients = summary(fit).coefficients
        t.equal(names(coef(fit)), case.names)
        t.equal(coefficients.term, case.names)
        t.close(coefficients.estimate, case.estimate, 1e-8, 1e-2)
        t.close(coefficients.se, case.se, 1e-8)
        t.close(predict(fit, new), case.predictions, 1e-8, 1)
        t.close(predict(fit, rows(new, { 4 })), { case.predictions[4] }, 1e-8, 1)
        t.close(fitted(update(fit, ". ~ .")), fitted(fit), 1e-9, 1)
    end)
end

t.test("update edits a formula", function()
    for _, case in ipairs(expected.updates) do
        t.equal(tostring(update(formula(case[1]), case[2])), case[3])
    end
end)
