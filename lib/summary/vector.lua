-- The summary of a vector: quartiles and mean for numbers, and counts for anything else.
local core = require "core"
local tenfold = require "tenfold"

local summary = {}

local SKIP_NA = { skip_na = true }

---@param x any
---@return any
local function describe_numbers(x)
    local q = tenfold.quantile(x, SKIP_NA)
    return tenfold.vector(
        tenfold.vector { min = q[1] },
        tenfold.vector { q1 = q[2] },
        tenfold.vector { median = q[3] },
        tenfold.vector { mean = tenfold.mean(x, SKIP_NA) },
        tenfold.vector { q3 = q[4] },
        tenfold.vector { max = q[5] }
    )
end

---@param x any a vector
---@return any named a named vector, which ends with the count `NA` if any value is missing
function summary.summarize(x)
    local kind = core.vector_kind(x)
    local levels = kind == "boolean" and tenfold.factor(x, { false, true }) or x
    local result = kind == "number" and describe_numbers(x) or core.level_sizes(levels)
    local missing = tenfold.sum(tenfold.is_na(x))
    return missing > 0 and tenfold.vector(result, { NA = missing }) or result
end

return summary
