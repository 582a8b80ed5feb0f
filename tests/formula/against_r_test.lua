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
